// Usage: node bench/make-aligner-weights.mjs FOLDER
// Fits the default alignment method to the even rows of the human links, and writes assets/aligner-weights.json.
import { writeFileSync } from "node:fs";
import { Matrix, solve } from "ml-matrix";
import { beliefsFrom, contextFeatures, evidenceFor, linksFrom, withNoLink } from "../dist/align/combined.js";
import { countLinks } from "../dist/align/measures.js";
import { rowsFor } from "../dist/align/methods.js";
import { caseOf } from "../dist/commands/align-eval/command.js";
import { taskFor } from "../dist/commands/align-run/links.js";
import { loadSummarizer } from "../dist/index.js";
import { sumOver } from "../dist/stats/describe.js";
import { readHumanLinks, trained } from "./align-models.mjs";
import { inProject, THREADS } from "./support.mjs";

const RIDGE = 0.3;
const [REFITS, NEWTON_STEPS] = [4, 8];
const THRESHOLDS = [0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5];
/** The error rate is flat near its least, so the threshold that links the most words within this of it is taken. */
const TOLERANCE = 0.005;

const [data] = process.argv.slice(2);
const model = await loadSummarizer(await trained(data, "t5-small-head"), { threads: THREADS });
const withHead = [];
for (const record of await readHumanLinks(data, "even")) {
  const { text, gold } = caseOf(record);
  const task = taskFor(model, record, text);
  withHead.push({ task, gold, evidence: await evidenceFor(task, rowsFor(task)) });
}
const withoutHead = withHead.map(({ evidence: { size, features }, ...rest }) => {
  const { uam: _, ...others } = features;
  return { ...rest, evidence: { size, features: others } };
});
const fitted = { withHead: fit(withHead), withoutHead: fit(withoutHead) };
writeFileSync(inProject("assets", "aligner-weights.json"), `${JSON.stringify(fitted, null, 2)}\n`);

/** The context features depend on the weights, so the two are worked out in turn. */
function fit(cases) {
  const names = Object.keys({ ...cases[0].evidence.features, ...contextFeatures([]) });
  const named = (values) => Object.fromEntries(names.map((name, k) => [name, Number(values[k].toFixed(3))]));
  let values = names.map(() => 0);
  for (let refit = 0; refit < REFITS; refit++) {
    const choices = cases.flatMap((each) => choicesOf(each, named(values)));
    values = names.map(() => 0);
    for (let step = 0; step < NEWTON_STEPS; step++) values = newtonStep(choices, values);
  }
  const weights = named(values);
  const beliefs = cases.map(({ evidence }) => beliefsFrom(evidence, weights));
  const errorRates = THRESHOLDS.map((threshold) => {
    const counts = cases.map(({ task, gold }, i) => countLinks(task, linksFrom(beliefs[i], threshold), gold));
    const ratio = (name) => sumOver(counts, (each) => each[name][0]) / sumOver(counts, (each) => each[name][1]);
    console.log(
      threshold,
      ...["errorRate", "byPosition", "differentWords"].map((name) => `${name} ${ratio(name).toFixed(3)}`),
    );
    return ratio("errorRate");
  });
  return {
    weights,
    threshold: THRESHOLDS[errorRates.findIndex((rate) => rate <= Math.min(...errorRates) + TOLERANCE)],
  };
}

/** For each summary word, the features of every source word, and the right ones. None is right if it has no link. */
function choicesOf({ evidence, gold }, weights) {
  const features = Object.values({ ...evidence.features, ...contextFeatures(beliefsFrom(evidence, weights)) });
  return gold.sure.map((right, j) => ({
    right,
    rows: Array.from({ length: evidence.size[1] }, (_, i) => features.map((feature) => feature(j, i))),
  }));
}

/** On the penalised log-likelihood of a conditional logit, where a word's several gold links share its one choice. */
function newtonStep(choices, values) {
  const gradient = values.map((value) => RIDGE * value);
  const hessian = Matrix.eye(values.length).mul(RIDGE).to2DArray();
  const addOuter = (row, weight) => {
    for (const [a, line] of hessian.entries()) for (let b = 0; b < row.length; b++) line[b] += weight * row[a] * row[b];
  };
  for (const { rows, right } of choices) {
    const chances = withNoLink(rows.map((row) => row.reduce((sum, x, k) => sum + x * values[k], 0)));
    const mean = values.map((_, k) => rows.reduce((sum, row, i) => sum + chances[i] * row[k], 0));
    for (const k of values.keys()) gradient[k] += mean[k] - sumOver(right, (i) => rows[i][k] / right.length);
    for (const [i, row] of rows.entries()) addOuter(row, chances[i]);
    addOuter(mean, -1);
  }
  const change = solve(new Matrix(hessian), Matrix.columnVector(gradient)).getColumn(0);
  // Far from the optimum a whole step overshoots.
  const damping = Math.max(1, Math.max(...change.map(Math.abs)) / 2);
  return values.map((value, k) => value - change[k] / damping);
}
