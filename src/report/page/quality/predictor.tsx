import type { VNode } from "preact";
import type { Predictor } from "../../../quality/predictors/predictor.ts";
import { shortfallsOf } from "../../../quality/predictors/shortfall.ts";
import { count, significant } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { estimateColumns, inFull, numberColumn } from "../parts/columns.tsx";
import { type Bar, ErrorBars } from "../parts/plots.tsx";
import { Table } from "../parts/table.tsx";

export function PredictorView({ predictor }: { predictor: Predictor }): VNode {
  const { method, targets, weights, intercept, trainedOn, heldOut, bestSingle } = predictor;
  const bars = (["system", "summary"] as const).flatMap((level) => {
    const [{ predictor, rouge2, gain } = {}, single] = [heldOut?.[level], bestSingle?.[level]];
    const contenders = [
      { label: "predictor", estimate: predictor },
      { label: "ROUGE-2 recall", estimate: rouge2, baseline: true },
      { label: "gain", estimate: gain },
      { label: `best feature (${single?.feature})`, estimate: single?.correlation, baseline: true },
      { label: "gain over that", estimate: single?.gain },
    ];
    return contenders.flatMap(({ label, estimate, baseline }) =>
      estimate ? { ...estimate, label: `${level}: ${label}`, baseline } : [],
    );
  });
  const data =
    trainedOn &&
    ` on ${count(trainedOn.summaries)} summaries, from ${count(trainedOn.systems)} systems and ${count(trainedOn.topics)} topics`;
  return (
    <div class="columns">
      {bars.length > 0 && (
        <ErrorBars
          title={`Predicting ${targets[0]}`}
          help={glossed`[Held-out](Held out) [correlations](Correlation) at each [level], with 95%
            [intervals](Interval). Each is a mean over the random splits, and at the summary level over topics too. A
            gain is the predictor's less that of the baseline above it. ${shortfallsOf(predictor).join(" ")}`}
          axis="Pearson correlation"
          bars={bars}
          fromZero
        />
      )}
      {bars.length > 0 && (
        <Table<(typeof bars)[number]>
          name="correlations"
          title="Held-out correlations"
          rows={bars}
          columns={[
            { name: "Figure", value: ({ label }) => label },
            ...estimateColumns("Pearson", (bar: Bar) => bar, inFull),
          ]}
        />
      )}
      <Table<readonly [string, number]>
        name="weights"
        title="Weights"
        help={`Fitted by ${method}${data ?? ""}. Features differ in scale, so a larger weight need not matter more.`}
        rows={[...Object.entries(weights), ["(intercept)", intercept] as const]}
        columns={[
          { name: "Feature", value: ([name]) => name },
          numberColumn("Weight", ([, weight]) => weight, significant),
          { name: "Meaning", value: ([name]) => featureMeaning(name), kind: "prose" },
        ]}
      />
    </div>
  );
}

const FEATURES: Record<string, string> = {
  Lo1: "Words shared by neighbouring sentences.",
  Lo2: "The same, relative to the sentences' lengths.",
  Lr1: "How much the sentences say beyond their main theme.",
  Lr2: "How much they say beyond their two main themes.",
  Lsl: "Falls with the number of sentences.",
  Lte: "How varied the words are.",
  Lse: "How many sentences there are, and how even in length.",
};

/** Plain help for one of Sumscope's own features. Any other gets none. */
function featureMeaning(name: string): string {
  const [, metric, prior] = /^R([1-5]|SU4|L)(AB)?$/.exec(name) ?? [];
  if (metric) return `ROUGE-${metric} recall${prior ? " against the earlier documents' references" : ""}.`;
  return Object.hasOwn(FEATURES, name) ? FEATURES[name] : "";
}
