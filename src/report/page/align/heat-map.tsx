// The weights behind an alignment: a row for each step of the decoder, and a column for each source word.
import { axisX, axisY, frame, type Markish, type PlotOptions, ruleX, ruleY } from "@observablehq/plot";
import type { VNode } from "preact";
import { type AlignMethod, type Alignment, type Matrix, picksOf } from "../../../align/alignment.ts";
import { groupBy } from "../../../stats/describe.ts";
import { choiceAt } from "../address.ts";
import { clipped } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { Chart, widthOf } from "../parts/chart.tsx";
import { Select } from "../parts/controls.tsx";
import { type Area, boxes, type Look, markers } from "../parts/markers.ts";

/** The first two that a run has are shown side by side. */
const ALIGN_METHODS: Record<AlignMethod, { title: string; help: string }> = {
  uam: { title: "UAM", help: "Which source word the alignment module accounts for at each step." },
  attention: { title: "Attention", help: "Where the decoder looked while it chose each word." },
  "shifted-attention": {
    title: "Shifted attention",
    help: "Where the decoder looked one step later, as it read each word back.",
  },
  "input-gradient": { title: "Input gradient", help: "How much each source word moves the word's probability." },
  combined: { title: "Combined", help: "Spelling, the other methods and the neighbouring words' links together." },
  contextual: { title: "Contextual", help: "How likely each link is, from an encoder's vectors for the two words." },
  "string-match": { title: "String match", help: "A baseline that links words that are spelt alike." },
};

const CELL = { least: 13, most: 28 };
const MARGINS = { marginRight: 30, marginBottom: 4 };
const SHADES = 20;
const PICK: Look = { label: "the row's pick", colour: "var(--ink)", shape: "circle" };
const WORD_STEP: Look = { label: "weight at a word (full is 1)", colour: "var(--sky)", shape: "square" };
const LATER_STEP: Look = { label: "after the summary's end", colour: "var(--orange)", shape: "square" };

export function HeatMaps({ matrices = {} }: Pick<Alignment, "matrices">): VNode {
  const methods = (Object.keys(ALIGN_METHODS) as AlignMethod[]).filter((method) => method in matrices);
  if (methods.length === 0) {
    return (
      <p class="notice">
        This run has no heat maps. Give <code>align run</code> the flag <code>--matrix</code> to keep them, unless the
        texts are too long for one.
      </p>
    );
  }
  function heatMap(side: string, i: number): VNode {
    const method = choiceAt(side, methods, methods[i]);
    const { title, help } = ALIGN_METHODS[method];
    const matrix = matrices[method] as Matrix;
    const { columns, rows } = matrix;
    const picks = rows.map(({ label, pick }) => `${label} to ${pick === null ? "nothing" : columns[pick]}`);
    const select = <Select name={side} label={`Method on the ${side}`} choices={methods} value={method} />;
    return (
      <Chart
        key={side}
        title={method === choiceAt("left", methods) && i > 0 ? `${title} again` : title}
        help={help}
        controls={methods.length > 2 && select}
        description={`A heat map that links ${picks.slice(0, 40).join(", ")}.`}
        inputs={[matrix]}
        pinsAxes
        legend={rows.some(({ kind }) => kind !== "word") ? [WORD_STEP, LATER_STEP, PICK] : [WORD_STEP, PICK]}
        csv={() => [["step", ...columns], ...rows.map(({ label, weights }) => [label, ...weights])]}
        draw={(width) => drawHeatMap(matrix, width)}
      />
    );
  }
  return (
    <>
      <p>
        Each row is a step of the summary, and each column a source word.{" "}
        {matrices.uam && glossed`Below the dashed line, [UAM] goes on with [null steps](Null step).`}
      </p>
      <div class="columns">{["left", "right"].slice(0, methods.length).map(heatMap)}</div>
    </>
  );
}

function drawHeatMap(matrix: Matrix, available: number): PlotOptions {
  const [across, down] = [matrix.columns, matrix.rows.map(({ label }) => label)].map((labels) =>
    labels.map((label) => clipped(label, 18)),
  );
  const [marginLeft, marginTop] = [widthOf(down) + 12, 0.87 * widthOf(across) + 18];
  const fitting = Math.floor((available - marginLeft - MARGINS.marginRight) / across.length);
  const cell = Math.max(CELL.least, Math.min(CELL.most, fitting));
  const picks = matrix.rows.flatMap((row, y) => picksOf(row).map((x) => ({ x, y, radius: cell / 7 })));
  const end = matrix.rows.findIndex(({ kind }) => kind !== "word");
  const axis = { tickSize: 0, label: null, fontSize: cell < 15 ? 11 : 12 };
  const grid = { stroke: "var(--line)", strokeWidth: 0.5 };
  return {
    ...MARGINS,
    marginLeft,
    marginTop,
    width: marginLeft + cell * across.length + MARGINS.marginRight,
    height: marginTop + cell * down.length + MARGINS.marginBottom,
    x: { domain: [-0.5, across.length - 0.5] },
    y: { domain: [down.length - 0.5, -0.5] },
    marks: [
      axisX([...across.keys()], { ...axis, anchor: "top", tickRotate: -60, tickPadding: 2, text: across }),
      axisY([...down.keys()], { ...axis, tickPadding: 6, text: down }),
      ruleX([...across.keys()], { ...grid, dx: -cell / 2 }),
      ruleY([...down.keys()], { ...grid, dy: -cell / 2 }),
      cells(matrix),
      end < 0 ? null : ruleY([end - 0.5], { strokeDasharray: "4 3" }),
      frame({ stroke: "var(--edge)" }),
      markers(picks, PICK),
    ],
  };
}

/** One mark for each shade, since a long source has many thousands of cells. */
function cells({ rows }: Matrix): Markish {
  const shaded = rows.flatMap(({ kind, weights }, y) =>
    weights.flatMap((weight, x) => {
      const [look, shade] = [kind === "word" ? WORD_STEP : LATER_STEP, Math.round(weight * SHADES) / SHADES];
      return shade > 0 ? { colour: look.colour, shade, area: [x - 0.5, y - 0.5, x + 0.5, y + 0.5] as Area } : [];
    }),
  );
  return [...groupBy(shaded, ({ colour, shade }) => colour + shade).values()].map((alike) => {
    const areas = alike.map(({ area }) => area);
    return boxes(areas, alike[0].colour, alike[0].shade);
  });
}
