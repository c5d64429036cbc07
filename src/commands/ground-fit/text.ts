import { formatEstimate, formatTable, formatWeights } from "../../terminal/format.ts";
import { printable } from "../../terminal/output.ts";
import type { FittedChecker, FittedRisk } from "./fit.ts";

export function formatCoefficients({ model, intercept, weights, trainedOn, heldOut }: FittedRisk): string {
  const { sources, summaries, words, unsupported } = trainedOn;
  const areas = [heldOut.risk, heldOut.overlap, heldOut.gain].map((each) => formatEstimate(each, 3));
  return printable(
    [
      `The log-odds that a word is unsupported, from features of ${model.name}.`,
      `${sources} sources, ${summaries} summaries, ${words} words, ${unsupported} of them unsupported.`,
      "",
      formatWeights({ intercept, weights }),
      "",
      "Area under the ROC curve with whole sources held out, and 95% intervals:",
      formatTable([["risk", "word overlap alone", "gain"], areas], 0),
    ].join("\n"),
  );
}

export function formatChecker({ model, claims, trainedOn, heldOutSummaries }: FittedChecker): string {
  const { fitted, ready, entailment } = heldOutSummaries;
  const rows = Object.entries({ "this fit": fitted, "the ready coefficients": ready, "entailment alone": entailment });
  const isBetter = (fitted.balancedAccuracy.value ?? 0) > (ready.balancedAccuracy.value ?? 0);
  return printable(
    [
      `The log-odds that a claim is unsupported, from features of ${model.name}.`,
      `${trainedOn.sources} sources, ${trainedOn.summaries} summaries, ${trainedOn.unsupported} words marked.`,
      "",
      formatWeights(claims),
      "",
      "Telling unfaithful summaries, with whole sources held out, and 95% intervals:",
      formatTable([
        ["", "area under the ROC curve", "balanced accuracy at 0.5"],
        ...rows.map(([name, { area, balancedAccuracy }]) => [
          name,
          formatEstimate(area, 3),
          formatEstimate(balancedAccuracy, 3),
        ]),
      ]),
      ...(isBetter ? [] : ["", "This fit does not beat the ready coefficients."]),
    ].join("\n"),
  );
}
