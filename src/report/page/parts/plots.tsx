// The charts that several views have: curves with bands, and figures with error bars.
import { areaY, dot, gridX, line, type Markish, type PlotOptions, ruleX, ruleY, text } from "@observablehq/plot";
import type { VNode } from "preact";
import type { Estimate } from "../../../stats/estimate.ts";
import { elided, fixed, interval, shortNames, wrapped } from "../format.ts";
import { Chart, rowAxis, widthOf } from "./chart.tsx";
import { type Look, markers } from "./markers.ts";
import type { PanelProps } from "./panel.tsx";

/** A longer curve has a marker only on some of its points. */
const MOST_MARKERS = 24;

export type Axes = Record<"x" | "y", string>;

interface Curve {
  look: Look;
  points: { x: number; y: number; low?: number | null; high?: number | null }[];
}

interface CurvesProps extends Pick<PanelProps, "title" | "help" | "csv"> {
  curves: Curve[];
  axes: Axes;
  ticks?: readonly number[];
  /** A place on the x axis to point out. */
  landmark?: { x: number; label: string };
}

export function Curves({ curves, axes, ticks, landmark, ...panel }: CurvesProps): VNode {
  const band = ({ look, points }: Curve): Markish =>
    areaY(
      points.filter(({ low }) => typeof low === "number"),
      { x: "x", y1: "low", y2: "high", fill: look.colour, fillOpacity: 0.1 },
    );
  function stroke({ look, points }: Curve): Markish {
    const some = points.filter((_, i) => i % Math.ceil(points.length / MOST_MARKERS) === 0);
    return [line(points, { x: "x", y: "y", stroke: look.colour, strokeWidth: 2 }), markers(some, look)];
  }
  return (
    <Chart
      {...panel}
      description={`${axes.y} by ${axes.x}, for ${curves.map(({ look }) => look.label).join(", ")}.`}
      inputs={[panel.title]}
      legend={curves.map(({ look }) => look)}
      draw={() => ({
        height: 300,
        x: { label: axes.x, inset: 6, ...(ticks && { ticks: [...ticks], tickFormat: "d" }) },
        y: { label: axes.y, inset: 6, grid: true, nice: true },
        marks: [
          curves.map(band),
          landmark && [
            ruleX([landmark.x], { strokeOpacity: 0.5, strokeDasharray: "4 4" }),
            text([landmark], { x: "x", text: "label", frameAnchor: "top", textAnchor: "end", dx: -5 }),
          ],
          curves.map(stroke),
        ],
      })}
    />
  );
}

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
  const names = bars.map(({ label }) => label);
  const first = bars.slice(0, 5).map(({ label, value }) => `${label} ${fixed(value)}`);
  const description = `${axis}, with intervals: ${first.join(", ")}`;

  function draw(width: number): PlotOptions {
    const room = Math.min(LABEL.share * width, LABEL.width);
    const labels = shortNames(names, Math.max(24, Math.floor((LABEL.lines * room) / LETTER_WIDTH))).map((label) =>
      wrapped(label.replace(/\s+/g, " "), (line) => widthOf([line]) <= room),
    );
    const marginLeft = widthOf(labels.flat()) + 14;
    const label = elided(axis, Math.floor((width - marginLeft) / LETTER_WIDTH) + 4);
    const tickSpacing = width < 480 ? 50 : 70;
    return {
      height: (LINE * Math.max(1, ...labels.map(({ length }) => length)) + BETWEEN_ROWS) * bars.length + 48,
      marginLeft,
      marginTop: 4,
      x: { label, nice: true, inset: 6, tickSpacing },
      y: { ...rowAxis(labels.map((lines) => lines.join("\n"))), grid: true },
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
  }
  return <Chart {...panel} description={description} inputs={[JSON.stringify(bars), axis]} draw={draw} />;
}
