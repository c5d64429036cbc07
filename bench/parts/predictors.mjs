import { mkdirSync, writeFileSync } from "node:fs";
import { correlate } from "../../dist/commands/correlate/correlate.js";
import { fit } from "../../dist/commands/fit/fit.js";
import { createScorer } from "../../dist/index.js";
import { METHOD_NAMES } from "../../dist/quality/predictors/methods.js";
import { formatTable } from "../../dist/terminal/format.js";
import { FITTED, readJudgments, SETS } from "../judgments.mjs";

export const about = "held-out Pearson correlation of each kind of predictor, over systems (and within topics)";
export const needsData = true;

export async function run({ data }) {
  const rows = [["set", "target", "ROUGE-2", "best feature", ...METHOD_NAMES]];
  const fitted = [];
  for (const set of Object.keys(SETS)) {
    const records = await readJudgments(data, set);
    for (const target of Object.keys(records[0].human)) {
      const predictors = METHOD_NAMES.map((method) => fitTarget(records, target, method));
      fitted.push({ set, target, predictors });
      const { heldOut, bestSingle } = predictors.find(({ method }) => method === "summary-ridge");
      const baselines = [cell(heldOut, "rouge2"), cell(bestSingle, "correlation")];
      rows.push([set, target, ...baselines, ...predictors.map((each) => cell(each.heldOut, "predictor"))]);
    }
  }
  console.log(formatTable(rows, 2));
  mkdirSync(new URL(".", FITTED), { recursive: true });
  writeFileSync(FITTED, JSON.stringify(fitted));

  const { score } = createScorer({ profile: "rouge155", metrics: ["rouge2"], onWarning() {} });
  const summeval = await readJudgments(data, "summeval");
  const scored = summeval.map((record) => score({ ...record, references: record.references.slice(0, 1) }));
  const [{ metrics }] = correlate(scored, { metrics: ["recall"], human: ["relevance"] });
  console.log(`\nROUGE-2 against SummEval's first reference alone, for relevance: ${metrics[0].value.toFixed(2)}`);
}

/** As `sumscope fit --profile rouge155 --sentences auto`. Canonical correlation takes as many other human scores as there is room for. */
function fitTarget(records, target, method) {
  const others = Object.keys(records[0].human).filter((name) => name !== target);
  const trainingSystems = Math.floor(0.75 * new Set(records.map(({ system }) => system)).size);
  const targets = [target, ...(method === "cca" ? others.slice(0, trainingSystems - 3) : [])];
  return fit(records, { method, targets, profile: "rouge155", sentences: "auto", onWarning() {} }).predictor;
}

function cell(heldOut, which) {
  const [system, summary] = ["system", "summary"].map((level) => heldOut[level][which].value?.toFixed(2) ?? "n/a");
  return `${system} (${summary})`;
}
