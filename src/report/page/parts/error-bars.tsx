import { dot, gridX, ruleX, ruleY } from "@observablehq/plot";
import type { VNode } from "preact";
import type { Estimate } from "../../../stats/estimate.ts";
import { elided, fixed, interval } from "../format.ts";
import { Chart, widthOf } from "./chart.tsx";
import { shortNames, wrapped } from "./names.ts";
import type { PanelProps } from "./panel.tsx";
import { type Column, numberColumn } from "./table.tsx";

const LINE = 13;
const BETWEEN_ROWS = 9;
/** A label takes at most this share of the chart's width or this many pixels, and about this many lines. */
const LABEL = { share: 0.42, width: 360, lines: 3 };
const LETTER_WIDTH = 7.5;

export interface Bar extends Estimate {
  label: string;
  /** Drawn hollow. */
  baseline?: boolean;
}

interface ErrorBarsProps extends Pick<PanelProps, "title" | "help" | "controls" | "csv"> {
  axis: string;
  /** In the order in which they are drawn. */
  bars: readonly Bar[];
  /** Keeps zero in view, and marks it. */
  fromZero?: boolean;
}

export function ErrorBars({ axis, bars, fromZero, ...panel }: ErrorBarsProps): VNode {
  const rows = bars.map((bar, row) => ({ ...bar, row }));
  return (
    <Chart
      {...panel}
      description={`${axis}, with intervals: ${bars
        .slice(0, 5)
        .map(({ label, value }) => `${label} ${fixed(value)}`)
        .join(", ")}`}
      inputs={[JSON.stringify(bars), axis]}
      draw={(width) => {
        const room = Math.min(LABEL.share * width, LABEL.width);
        const labels = shortNames(
          bars.map(({ label }) => label),
          Math.max(24, Math.floor((LABEL.lines * room) / LETTER_WIDTH)),
        ).map((label) => wrapped(label.replace(/\s+/g, " "), (line) => widthOf([line]) <= room));
        const marginLeft = widthOf(labels.flat()) + 14;
        const tickSpacing = width < 480 ? 50 : 70;
        return {
          height: (LINE * Math.max(1, ...labels.map(({ length }) => length)) + BETWEEN_ROWS) * bars.length + 48,
          marginLeft,
          marginTop: 4,
          marginBottom: 44,
          x: {
            label: elided(axis, Math.floor((width - marginLeft) / LETTER_WIDTH) + 4),
            labelAnchor: "center",
            labelArrow: "none",
            nice: true,
            inset: 6,
            tickSpacing,
          },
          y: {
            type: "point",
            domain: bars.keys(),
            tickFormat: (row: number) => labels[row].join("\n"),
            label: null,
            tickSize: 0,
            grid: true,
          },
          marks: [
            gridX({ tickSpacing }),
            fromZero ? ruleX([0], { strokeOpacity: 0.5 }) : null,
            ruleY(rows, { y: "row", x1: "low", x2: "high", stroke: "var(--blue)", strokeWidth: 2 }),
            dot(rows, {
              y: "row",
              x: "value",
              r: 4.5,
              stroke: "var(--blue)",
              fill: ({ baseline }: Bar) => (baseline ? "var(--panel)" : "var(--blue)"),
              title: (bar: Bar) => `${bar.label}: ${fixed(bar.value, 3)} ${interval(bar, 3)}`,
            }),
          ],
        };
      }}
    />
  );
}

/** A figure shown with its interval, whose ends get columns of their own in the saved file. */
export function estimateColumns<Row>(
  name: string,
  of: (row: Row) => Estimate | undefined,
  decimals = 3,
): Column<Row>[] {
  const show = (row: Row): VNode | string => {
    const estimate = of(row);
    if (!estimate) return "–";
    return (
      <>
        {fixed(estimate.value, decimals)} <small>{interval(estimate, decimals)}</small>
      </>
    );
  };
  return [
    { ...numberColumn(name, (row: Row) => of(row)?.value), show },
    { name: `${name} low`, value: (row) => of(row)?.low, hidden: true },
    { name: `${name} high`, value: (row) => of(row)?.high, hidden: true },
  ];
}
