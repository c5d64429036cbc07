import type { VNode } from "preact";
import type { Predictor } from "../../../quality/predictors/predictor.ts";
import { shortfallsOf } from "../../../quality/predictors/shortfall.ts";
import { count, significant } from "../format.ts";
import { type Bar, ErrorBars, estimateColumns } from "../parts/error-bars.tsx";
import { numberColumn, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";

import { featureMeaning } from "./figures.ts";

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
          help={
            <>
              <Term name="Held out">Held-out</Term> <Term name="Correlation">correlations</Term> at each{" "}
              <Term name="Level">level</Term>, with 95% <Term name="Interval">intervals</Term>. Each is a mean over the
              random splits, and at the summary level over topics too. A gain is the predictor's less that of the
              baseline above it. {shortfallsOf(predictor).join(" ")}
            </>
          }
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
          columns={[{ name: "Figure", value: ({ label }) => label }, ...estimateColumns("Pearson", (bar: Bar) => bar)]}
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
