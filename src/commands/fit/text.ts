import { METHODS } from "../../quality/predictors/methods.ts";
import type { Comparison } from "../../quality/predictors/predictor.ts";
import { shortfallsOf } from "../../quality/predictors/shortfall.ts";
import { formatEstimate, formatTable, formatWeights } from "../../terminal/format.ts";
import { printable } from "../../terminal/output.ts";
import type { Fit } from "./fit.ts";

export function formatFit({ predictor, subsetsTried }: Fit): string {
  const { method, targets, trainedOn, heldOut, bestSingle } = predictor;
  const { title, published } = METHODS[method];
  const row = (level: string, { predictor, rouge2, gain }: Comparison): string[] => [
    level,
    ...[predictor, rouge2, gain].map((each) => (each ? formatEstimate(each, 3) : "n/a")),
  ];
  const singles = Object.entries(bestSingle).map(([level, { feature, correlation, gain }]) => [
    level,
    feature,
    ...[correlation, gain].map((each) => formatEstimate(each, 3)),
  ]);
  return printable(
    [
      `Predicting ${targets[0]} by ${title} (${published ? "as Conroy et al. did" : "Sumscope's own addition"}).`,
      `${trainedOn.summaries} summaries, ${trainedOn.systems} systems, ${trainedOn.topics} topics.` +
        (subsetsTried === undefined ? "" : ` The features are the best of ${subsetsTried} subsets.`),
      "",
      formatWeights(predictor),
      "",
      "Pearson correlation with systems and topics both held out, and 95% intervals:",
      formatTable([
        ["level", "predictor", "ROUGE-2 recall", "gain"],
        row("system", heldOut.system),
        row("summary", heldOut.summary),
      ]),
      "",
      "The same for the best single feature, which each fit chose on its own data:",
      formatTable([["level", "most often", "alone", "predictor's gain"], ...singles], 2),
      ...shortfallsOf(predictor),
    ].join("\n"),
  );
}
