import { createScorer } from "../../dist/index.js";
import { fitFolds, heldOutScores } from "../../dist/quality/predictors/held-out.js";
import { METHODS } from "../../dist/quality/predictors/methods.js";
import { train } from "../../dist/quality/predictors/train.js";
import { percentileInterval } from "../../dist/stats/bootstrap.js";
import { mean } from "../../dist/stats/describe.js";
import { estimate } from "../../dist/stats/estimate.js";
import { correlation, toGrid } from "../../dist/stats/grid.js";
import { drawSample } from "../../dist/stats/inference.js";
import { seededRandom } from "../../dist/stats/random.js";
import { predict } from "../../dist/stats/regression/problem.js";
import { formatEstimate } from "../../dist/terminal/format.js";
import { BART, T5 } from "../findings.mjs";
import { ASPECTS, GROUPS, measured } from "../reference-free.mjs";
import { chosenModels, printTable } from "../support.mjs";

export const about = "summary-level Spearman of the predictors that need no reference, on SummEval and on Newsroom";
export const needsData = true;

/** The splits are those of `sumscope fit` with its defaults. */
const [SEED, REPEATS, RESAMPLES] = [0, 5, 1000];

/** Newsroom's aspects, each with the SummEval predictor that is nearest in meaning. */
const NEWSROOM = { coherence: "coherence", fluency: "fluency", informativeness: "relevance", relevance: "consistency" };

export async function run({ data }) {
  for (const name of chosenModels([T5, BART])) {
    const summeval = await measured(data, name, "summeval");
    console.log(`${name} on SummEval, with systems and articles held out\n`);
    printGroups(summeval, GROUPS[name]);
    if (name === BART) printWithout("M22", summeval, GROUPS[name]);
    console.log(`\n${name} on Newsroom, fitted to all of SummEval\n`);
    printTransfer(summeval, await measured(data, name, "newsroom"), GROUPS[name]);
    console.log();
  }
}

const recipeOf = (features) => ({ method: METHODS["summary-ridge"], features });

function judged(rows, names, aspect) {
  return [...rows].map(([{ system, topic, human }, features]) => ({
    system: String(system),
    topic: String(topic),
    features: names.map((name) => features[name]),
    targets: [human[aspect]],
  }));
}

/** A result is a list of pairs of grids, scores beside human scores, whose correlations are averaged. */
function paired(summaries, scoreOf) {
  return [toGrid(summaries, scoreOf), toGrid(summaries, ({ targets }) => targets[0])];
}

function heldOut(rows, names, aspect) {
  const [summaries, random] = [judged(rows, names, aspect), seededRandom(SEED)];
  return Array.from({ length: REPEATS }, () => {
    const predictions = heldOutScores(fitFolds(recipeOf(names), { summaries }, random));
    return paired(summaries, (summary) => predictions.get(summary));
  });
}

const unfitted = (rows, name, aspect) => [paired(judged(rows, [name], aspect), ({ features }) => features[0])];

function withRouge(rows) {
  const { score } = createScorer({ profile: "rouge155", metrics: ["rouge2"], onWarning() {} });
  return new Map([...rows].map(([record, own]) => [record, { ...own, rouge2: score(record).scores.rouge2.recall }]));
}

function spearman(result, sample = (grid) => grid) {
  const agreement = { level: "summary", coefficient: "spearman" };
  return mean(result.map(([scores, human]) => correlation(sample(scores), sample(human), agreement)));
}

const drawn = new Map();

/** The figure on each resample of systems and articles. Every result of a set gets the same resamples. */
function draws(result) {
  if (!drawn.has(result)) {
    const random = seededRandom(SEED);
    const draw = () => spearman(result, drawSample(result[0][1], "both", random));
    drawn.set(result, Array.from({ length: RESAMPLES }, draw));
  }
  return drawn.get(result);
}

function withInterval(result, baseline) {
  const values = draws(result).map((value, i) => value - (baseline ? draws(baseline)[i] : 0));
  const value = spearman(result) - (baseline ? spearman(baseline) : 0);
  return formatEstimate(estimate(value, percentileInterval(values)), 3);
}

function printGroups(rows, groups) {
  const table = [["features", ...ASPECTS, "mean", "gain over the row above", "change if left out of all"]];
  const add = (label, byAspect, before, change = "") => {
    const all = byAspect.flat();
    const cells = byAspect.map((result) => spearman(result).toFixed(2));
    table.push([label, ...cells, withInterval(all), before ? withInterval(all, before) : "", change]);
    return all;
  };
  const scored = withRouge(rows);
  for (const name of ["rouge2", "source.density", "model.likelihood"]) {
    add(
      `${name}, unfitted`,
      ASPECTS.map((aspect) => unfitted(scored, name, aspect)),
    );
  }
  const labels = Object.keys(groups);
  const using = (some) =>
    ASPECTS.map((aspect) =>
      heldOut(
        rows,
        some.flatMap((label) => groups[label]),
        aspect,
      ),
    );
  const whole = spearman(using(labels).flat());
  let before;
  for (const [i, label] of labels.entries()) {
    const without = spearman(using(labels.filter((other) => other !== label)).flat());
    before = add(`+ ${label}`, using(labels.slice(0, i + 1)), before, (without - whole).toFixed(3));
  }
  printTable(table, 1);
}

/** One of SummEval's systems is BART itself, whose summaries its likelihood may favour. */
function printWithout(own, rows, groups) {
  const others = new Map([...rows].filter(([{ system }]) => system !== own));
  const result = ASPECTS.flatMap((aspect) => heldOut(others, Object.values(groups).flat(), aspect));
  console.log(`\nWithout the system ${own}: ${withInterval(result)}`);
}

function printTransfer(summeval, newsroom, groups) {
  const names = Object.values(groups).flat();
  const scored = withRouge(newsroom);
  const results = Object.entries(NEWSROOM).map(([aspect, fitted]) => {
    const model = train(recipeOf(names), { summaries: judged(summeval, names, fitted) }, seededRandom(SEED));
    const predicted = [paired(judged(newsroom, names, aspect), ({ features }) => predict(model, features))];
    const others = ["rouge2", "source.density", "model.likelihood"].map((name) => unfitted(scored, name, aspect));
    return { label: `${aspect}, by ${fitted}`, columns: [predicted, ...others] };
  });
  const means = results[0].columns.map((_, i) => results.flatMap(({ columns }) => columns[i]));
  printTable(
    [
      ["aspect", "predictor", "ROUGE-2 recall", "density", "likelihood"],
      ...[...results, { label: "mean", columns: means }].map(({ label, columns }) => [
        label,
        ...columns.map((result) => withInterval(result)),
      ]),
    ],
    1,
  );
}
