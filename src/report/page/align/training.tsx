import type { VNode } from "preact";
import type { Losses, TrainingHistory } from "../../../align/history.ts";
import type { Cell } from "../../../text/csv-row.ts";
import { count, counted, fixed } from "../format.ts";
import { seriesLook } from "../parts/markers.ts";
import { Curves } from "../parts/plots.tsx";

const LOSSES: Record<keyof Losses, { title: string; help: string }> = {
  target: { title: "Summary loss", help: "How badly the model predicts the summary: its cross-entropy for a pair." },
  source: { title: "Source loss", help: "How badly UAM's picks, added up over all steps, rebuild the source's words." },
};
const SPLITS = [
  ["train", "training pairs"],
  ["valid", "validation pairs"],
] as const;

export function Training({ history: { points, status, savedStep } }: { history: TrainingHistory }): VNode {
  const last = points[points.length - 1];
  const losses = (Object.keys(LOSSES) as (keyof Losses)[]).filter((loss) =>
    points.some(({ train }) => train[loss] !== undefined),
  );
  const curvesOf = (loss: keyof Losses) =>
    SPLITS.map(([split, label], n) => ({
      look: seriesLook(label, n),
      points: points.flatMap(({ step: x, [split]: losses }) =>
        typeof losses?.[loss] === "number" ? { x, y: losses[loss] } : [],
      ),
    })).filter((curve) => curve.points.length > 0);
  const csvOf = (loss: keyof Losses): Cell[][] => [
    ["update", "pairs", "epoch", "learning rate", "training", "validation"],
    ...points.map((at) => [at.step, at.pairs, at.epoch, at.learningRate, at.train[loss], at.valid?.[loss]]),
  ];
  return (
    <div class="stack">
      <p>
        Training {status} after {counted(last.step, "update")}, or {fixed(last.epoch, 1)} passes over the data. The
        saved weights are those of update {count(savedStep)}.
      </p>
      <div class="columns">
        {losses.map((loss) => (
          <Curves
            key={loss}
            {...LOSSES[loss]}
            axes={{ x: "Updates", y: "Loss" }}
            curves={curvesOf(loss)}
            landmark={{ x: savedStep, label: "saved" }}
            csv={() => csvOf(loss)}
          />
        ))}
      </div>
    </div>
  );
}
