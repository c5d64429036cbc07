// Usage: node bench/make-contextual-weights.mjs FOLDER [--validate]
// Fits the method `contextual` to the even rows of the human links, and writes assets/contextual-weights.json.
// With --validate it writes nothing, and gives the error on each half of those rows after fitting to the other.
import { writeFileSync } from "node:fs";
import { beliefsOf, inputsOf } from "../dist/align/contextual/contextual.js";
import { measured } from "../dist/align/measures.js";
import { loadEncoder } from "../dist/index.js";
import { dot } from "../dist/stats/describe.js";
import { seededRandom, shuffled } from "../dist/stats/random.js";
import { sigmoid } from "../dist/stats/regression/logistic.js";
import { percent, readHumanLinks } from "./align-models.mjs";
import { asDocuments, countCase, readCases } from "./contextual.mjs";
import { inProject, printTable, THREADS } from "./support.mjs";

/** The hidden units of each round. */
const UNITS = [0, 0, 16];
/** Ridge penalties, beside the summed log loss. */
const PENALTY = { direct: 1, hidden: 10 };
const [EPOCHS, BATCH, RATE] = [20, 128, 0.02];

const [data, validate] = process.argv.slice(2);
const encoder = await loadEncoder(undefined, { threads: THREADS });
const [rte, edinburgh] = await Promise.all(["msr-rte", "edinburgh"].map((set) => readHumanLinks(data, "even", set)));
const halves = [];
for (const half of [0, 1]) {
  const [statements, paraphrases] = [rte, edinburgh].map((records) => records.filter((_, k) => k % 2 === half));
  halves.push({
    "msr-rte": await readCases(encoder, statements),
    edinburgh: await readCases(encoder, paraphrases),
    documents: await readCases(encoder, asDocuments(statements)),
  });
}
await encoder.dispose();

if (validate) {
  const fitted = halves.map((sets) => fit(Object.values(sets).flat()));
  const rows = Object.keys(halves[0]).map((set) => {
    const counts = halves.flatMap((sets, half) =>
      sets[set].map((each) => countCase(each, ({ evidence }) => beliefsOf(evidence, fitted[1 - half]))),
    );
    const { errorRate, differentWords } = measured(counts);
    return [set, percent(errorRate), percent(differentWords)];
  });
  printTable([["Even rows, held out", "AER", "different words"], ...rows]);
} else {
  const rounds = fit(halves.flatMap(Object.values).flat());
  writeFileSync(inProject("assets", "contextual-weights.json"), `${JSON.stringify(rounds)}\n`);
}

function fit(cases) {
  const rounds = [];
  const { fixed, around } = cases[0].readings[0].evidence;
  for (const units of UNITS) {
    const features = Object.keys({ ...fixed, ...(rounds.length > 0 && around([[0]])) });
    const examples = cases.flatMap((each) => examplesOf(each, rounds, features));
    rounds.push({ features, ...train(examples, features.length, units) });
  }
  return rounds;
}

/** A link that is only possible is neither right nor wrong. */
function examplesOf({ readings, gold }, rounds, features) {
  return readings.flatMap(({ pair, evidence }) => {
    const inputs = inputsOf(evidence, beliefsOf(evidence, rounds), features);
    return evidence.candidates.flatMap(([j, i], k) => {
      const [sure, possible] = [gold.sure, gold.possible].map((links) =>
        links[pair.summary[j].index].includes(pair.source[i].index),
      );
      return possible && !sure ? [] : { x: Float64Array.from(inputs[k]), y: Number(sure) };
    });
  });
}

/** By Adam, at a rate that falls to 0. */
function train(examples, width, units) {
  const random = seededRandom(1);
  const partsOf = (all) => ({
    direct: all.subarray(0, width),
    hidden: Array.from({ length: units }, (_, u) => all.subarray((u + 1) * width, (u + 2) * width)),
    output: all.subarray((units + 1) * width),
  });
  const weights = Float64Array.from({ length: (units + 1) * width + units }, () => 0.4 * (random() - 0.5));
  const [gradient, mean, square] = [0, 1, 2].map(() => new Float64Array(weights.length));
  const [own, slopes] = [weights, gradient].map(partsOf);
  const steps = EPOCHS * Math.floor(examples.length / BATCH);
  let order = [];
  for (let step = 1; step <= steps; step++) {
    if (order.length < BATCH) order = shuffled(examples, random);
    for (let k = 0; k < weights.length; k++) {
      gradient[k] = (weights[k] * (k < width ? PENALTY.direct : PENALTY.hidden) * BATCH) / examples.length;
    }
    for (const example of order.splice(-BATCH)) addGradient(slopes, own, example);
    const rate = (RATE * (1 - step / steps) * Math.sqrt(1 - 0.999 ** step)) / (1 - 0.9 ** step);
    for (let k = 0; k < weights.length; k++) {
      mean[k] += 0.1 * (gradient[k] - mean[k]);
      square[k] += 0.001 * (gradient[k] ** 2 - square[k]);
      weights[k] -= (rate * mean[k]) / (Math.sqrt(square[k]) + 1e-8);
    }
  }
  const rounded = (values) => Array.from(values, (value) => Number(value.toFixed(3)));
  // The penalty drives some units to nothing.
  const alive = [...own.output.keys()].filter((u) => Math.abs(own.output[u]) > 0.01);
  return {
    direct: rounded(own.direct),
    hidden: alive.map((u) => rounded(own.hidden[u])),
    output: rounded(alive.map((u) => own.output[u])),
  };
}

function addGradient(slopes, { direct, hidden, output }, { x, y }) {
  const active = hidden.map((unit) => Math.max(0, dot(unit, x)));
  const error = sigmoid(active.reduce((total, value, u) => total + output[u] * value, dot(direct, x))) - y;
  const add = (slope, times) => {
    for (let k = 0; k < x.length; k++) slope[k] += times * x[k];
  };
  add(slopes.direct, error);
  for (const [u, value] of active.entries()) {
    slopes.output[u] += error * value;
    if (value > 0) add(slopes.hidden[u], error * output[u]);
  }
}
