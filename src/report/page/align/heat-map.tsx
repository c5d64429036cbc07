import { axisX, axisY, frame, type PlotOptions, type RenderFunction } from "@observablehq/plot";
import type { ComponentChildren, VNode } from "preact";
import { type Matrix, picksOf } from "../../../align/alignment.ts";
import { clipped } from "../format.ts";
import { Chart, widthOf } from "../parts/chart.tsx";
import { type Look, markers } from "../parts/markers.ts";
import { svgElement } from "../parts/svg.ts";

const CELL = { least: 13, most: 28 };
const SHADES = 20;
const PICK: Look = { label: "the row's pick", colour: "var(--ink)", shape: "circle" };
const WORD_STEP: Look = { label: "weight at a word (full is 1)", colour: "var(--sky)", shape: "square" };
const LATER_STEP: Look = { label: "after the summary's end", colour: "var(--orange)", shape: "square" };

interface HeatMapProps {
  title: string;
  help: ComponentChildren;
  controls?: ComponentChildren;
  matrix: Matrix;
}

/** A row for each step of the decoder, and a column for each source word. */
export function HeatMap({ matrix, ...panel }: HeatMapProps): VNode {
  const { columns, rows } = matrix;
  const picks = rows.map(({ label, pick }) => `${label} to ${pick === null ? "nothing" : columns[pick]}`);
  return (
    <Chart
      {...panel}
      description={`A heat map that links ${picks.slice(0, 40).join(", ")}.`}
      inputs={[matrix]}
      pinsAxes
      legend={rows.some(({ kind }) => kind !== "word") ? [WORD_STEP, LATER_STEP, PICK] : [WORD_STEP, PICK]}
      csv={() => [["step", ...columns], ...rows.map(({ label, weights }) => [label, ...weights])]}
      draw={(width) => drawHeatMap(matrix, width)}
    />
  );
}

function drawHeatMap(matrix: Matrix, available: number): PlotOptions {
  const [across, down] = [matrix.columns, matrix.rows.map(({ label }) => label)].map((labels) =>
    labels.map((label) => clipped(label, 18)),
  );
  const margins = {
    marginLeft: widthOf(down) + 12,
    marginTop: 0.87 * widthOf(across) + 18,
    marginRight: 30,
    marginBottom: 4,
  };
  const fitting = Math.floor((available - margins.marginLeft - margins.marginRight) / across.length);
  const cell = Math.max(CELL.least, Math.min(CELL.most, fitting));
  const picks = matrix.rows.flatMap((row, y) => picksOf(row).map((x) => ({ x, y, radius: cell / 7 })));
  const axis = { tickSize: 0, label: null, fontSize: cell < 15 ? 11 : 12 };
  return {
    ...margins,
    width: margins.marginLeft + cell * across.length + margins.marginRight,
    height: margins.marginTop + cell * down.length + margins.marginBottom,
    x: { domain: [-0.5, across.length - 0.5] },
    y: { domain: [down.length - 0.5, -0.5] },
    marks: [
      axisX([...across.keys()], {
        ...axis,
        anchor: "top",
        tickRotate: -60,
        tickPadding: 2,
        tickFormat: (i: number) => across[i],
      }),
      axisY([...down.keys()], { ...axis, tickPadding: 6, tickFormat: (i: number) => down[i] }),
      cells(matrix, cell),
      frame({ stroke: "var(--edge)" }),
      markers(picks, PICK),
    ],
  };
}

/** One path for each shade, since a long source has many thousands of cells. */
function cells({ columns, rows }: Matrix, size: number): RenderFunction {
  return (_, { x, y }) => {
    const [left, top] = [x?.(-0.5), y?.(-0.5)];
    const shades = [WORD_STEP, LATER_STEP].map(() => Array<string>(SHADES + 1).fill(""));
    for (const [row, { kind, weights }] of rows.entries()) {
      for (const [column, weight] of weights.entries()) {
        const shade = Math.min(SHADES, Math.round(weight * SHADES));
        if (shade > 0)
          shades[kind === "word" ? 0 : 1][shade] +=
            `M${left + column * size} ${top + row * size}h${size}v${size}h${-size}z`;
      }
    }
    const paths = [WORD_STEP, LATER_STEP].flatMap(({ colour }, i) =>
      shades[i].flatMap((d, shade) =>
        d ? svgElement("path", { d, fill: colour, "fill-opacity": shade / SHADES }) : [],
      ),
    );
    const lines = [
      ...rows.map((_, row) => `M${left} ${top + row * size}h${columns.length * size}`),
      ...columns.map((_, column) => `M${left + column * size} ${top}v${rows.length * size}`),
    ];
    const end = rows.findIndex(({ kind }) => kind !== "word");
    return svgElement(
      "g",
      {},
      svgElement("path", { d: lines.join(""), stroke: "var(--line)", "stroke-width": 0.5 }),
      ...paths,
      svgElement("path", { d: lines[end] ?? "", stroke: "currentColor", "stroke-dasharray": "4 3" }),
    );
  };
}
