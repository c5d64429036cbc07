// A figure, such as a prediction, against a human score.
import { dot, line, type PlotOptions, text } from "@observablehq/plot";
import type { VNode } from "preact";
import type { HeldOut, Predictor } from "../../../quality/predictors/predictor.ts";
import { COEFFICIENTS } from "../../../stats/coefficients.ts";
import { mean, standardDeviation } from "../../../stats/describe.ts";
import type { Estimate } from "../../../stats/estimate.ts";
import type { Judged, JudgedPoint } from "../../data.ts";
import { choiceAt } from "../address.ts";
import { capitalized, count, elided, figureName, fixed, interval, shortNames } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { Chart, widthOf } from "../parts/chart.tsx";
import { Select } from "../parts/controls.tsx";
import type { Axes } from "../parts/plots.tsx";
import { leadingFigure, shownFigures } from "./figures.tsx";

const MOST_LABELS = 40;
const LABEL_LETTERS = 20;

/** What a level's points are, and how `fit` takes its held-out correlation at that level. */
const LEVELS = {
  system: { unit: "system means", pooling: "", averaged: "over systems, and averaged over the random splits" },
  summary: {
    unit: "summaries",
    pooling: ", with all topics pooled",
    averaged: "within each topic, and averaged over topics and the random splits",
  },
};

interface Point {
  label: string;
  x: number;
  y: number;
}

interface AgreementProps {
  judged: Judged;
  statistic: string;
  /** In a `fit` run, whose points are the predictions of one split. */
  predictor?: Predictor;
}

export function Agreement({ judged, statistic, predictor }: AgreementProps): VNode {
  const leading = leadingFigure(shownFigures(judged.figures, statistic));
  const figure = choiceAt("figure", judged.figures, leading);
  const predicted = judged.human.find((name) => figure.includes(name));
  const human = choiceAt("human", judged.human, predicted);
  const [across, up] = [judged.figures.indexOf(figure), judged.human.indexOf(human)];
  const pointsOf = (all: JudgedPoint[]): Point[] =>
    all.flatMap(({ label, figures: { [across]: x }, human: { [up]: y } }) =>
      x === null || y === null ? [] : { label, x, y },
    );
  const axes = { x: figureName(figure), y: `human ${human}` };
  const scatter = (level: keyof HeldOut, points: JudgedPoint[]): VNode =>
    scatterPlot(level, pointsOf(points), axes, predictor?.heldOut?.[level].predictor);
  return (
    <div class="stack">
      {judged.figures.length + judged.human.length > 2 && (
        <div class="panel controls">
          <Select name="figure" label="Figure" choices={judged.figures} value={figure} show={figureName} />
          <Select name="human" label="Human score" choices={judged.human} value={human} />
        </div>
      )}
      <div class="columns">
        {judged.systems.length > 1 && scatter("system", judged.systems)}
        {scatter("summary", judged.summaries)}
      </div>
    </div>
  );
}

function scatterPlot(level: keyof HeldOut, points: Point[], axes: Axes, heldOut?: Estimate): VNode {
  const { unit, pooling, averaged } = LEVELS[level];
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const r = COEFFICIENTS.pearson(xs, ys);
  const slope = (r * standardDeviation(ys)) / standardDeviation(xs);
  const trend = [Math.min(...xs), Math.max(...xs)].map((x) => [x, mean(ys) + slope * (x - mean(xs))]);
  const over = `over ${count(points.length)} ${unit}`;
  const few = points.length <= MOST_LABELS;
  const axis = { grid: true, inset: 14 };

  const draw = (width: number): PlotOptions => ({
    height: Math.min(width, 480),
    x: { ...axis, label: elided(axes.x, 40) },
    y: { ...axis, label: elided(axes.y, 40) },
    marks: [
      Number.isFinite(slope) ? line(trend, { strokeOpacity: 0.5, strokeDasharray: "5 4", clip: true }) : null,
      dot(points, {
        x: "x",
        y: "y",
        r: few ? 5 : 3,
        fill: "var(--blue)",
        fillOpacity: few ? 0.9 : 0.3,
        title: "label",
      }),
      few ? text(placedLabels(points, width), { x: "x", y: "y", text: "label", dy: -12, fontSize: 11 }) : null,
    ],
  });
  const correlation = heldOut
    ? glossed`The [held-out](Held out) correlation is ${<b>{fixed(heldOut.value, 3)}</b>} ${interval(heldOut, 3)}, as
        under Predictor. It is taken ${averaged}. These points are the first split alone${pooling}, where it is
        ${fixed(r, 3)} ${over}.`
    : glossed`Pearson [correlation] ${<b>{fixed(r)}</b>} ${over}${pooling}.`;
  return (
    <Chart
      title={`${capitalized(unit)} against human scores`}
      help={[correlation, " The dashed line is the least-squares fit."]}
      description={`A scatter plot of ${axes.y} against ${axes.x}.`}
      inputs={[axes.x, axes.y]}
      draw={draw}
      csv={() => [["label", axes.x, axes.y], ...points.map(({ label, x, y }) => [label, x, y])]}
    />
  );
}

/** The labels that have room, each moved in from an edge that it would cross. The other points are named when pointed at. */
function placedLabels(points: readonly Point[], width: number): Point[] {
  const rangeOf = (side: "x" | "y"): number[] =>
    [Math.min, Math.max].map((end) => end(...points.map((at) => at[side])));
  const [[left, right], [bottom, top]] = [rangeOf("x"), rangeOf("y")];
  const [perX, perY] = [(width - 100) / (right - left), (Math.min(width, 480) - 90) / (top - bottom)];
  const halfWidth = ({ label }: Pick<Point, "label">): number => widthOf([label]) / 2;
  const names = points.map(({ label }) => label);
  const labels = shortNames(names, LABEL_LETTERS);
  const kept: Point[] = [];
  for (const [i, { x, y }] of points.entries()) {
    const overhang = Math.max(0, halfWidth({ label: labels[i] }) - 14) / perX;
    const point = { label: labels[i], x: Math.min(Math.max(x, left + overhang), right - overhang), y };
    const covers = (other: Point, room: number, from: number, to: number): boolean => {
      const above = (other.y - point.y) * perY;
      return Math.abs(other.x - point.x) * perX < halfWidth(point) + room && above > from && above < to;
    };
    const onLabel = kept.some((other) => covers(other, halfWidth(other), -12, 12));
    if (!onLabel && !points.some((other) => covers(other, 4, 4, 24))) kept.push(point);
  }
  return kept;
}
