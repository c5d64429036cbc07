// BENCH_TOPICS limits the topics, for all kinds of fact or for each, as in 50,50,20. BENCH_PRECISION is int8 by default.

import { givenFacts, referenceFacts, sourceFacts } from "../../dist/coverage/facts.js";
import { PRESENCE_WEIGHTS, presenceOf } from "../../dist/coverage/presence.js";
import { factReader } from "../../dist/coverage/signs.js";
import { loadChecker } from "../../dist/entailment/checker.js";
import { createScorer } from "../../dist/index.js";
import { identityOf, weightsOf } from "../../dist/runs/signature.js";
import { meanInterval } from "../../dist/stats/bootstrap.js";
import { COEFFICIENTS } from "../../dist/stats/coefficients.js";
import { groupBy, mean, sum } from "../../dist/stats/describe.js";
import { sigmoid } from "../../dist/stats/regression/logistic.js";
import { readJudgments } from "../judgments.mjs";
import { cached, printTable, THREADS } from "../support.mjs";

export const about = "cover against REALSumm's human scores, with topics and systems held out";
export const needsData = true;

const KINDS = {
  keyFacts: ({ keyFacts }) => givenFacts(keyFacts),
  references: ({ references }) => referenceFacts(references),
  source: ({ source }) => sourceFacts(source),
};
const FOLDS = 5;

/**
 * REALSumm's summaries mostly copy their source, so a free fit would lean on shared words. Weights must therefore find
 * a fact in a paraphrase, and not in a summary that has most of its words but does not entail it.
 */
const CANDIDATES = [-0.1, -0.15, -0.2, -0.25]
  .flatMap((doubt) =>
    [2, 3, 4].flatMap((words) => [-2, -1.75, -1.5, -1.25, -1].map((intercept) => ({ intercept, doubt, words }))),
  )
  .filter((weights) => {
    const at = (doubt, shared) => presenceOf({ doubt, shared, contradiction: 0 }, weights);
    return at(-2, 0) > 0.5 && at(7, 0.75) < 0.5 && at(7, 0) < 0.1 && at(-5, 1) > 0.9;
  });

export async function run({ data }) {
  const checker = await loadChecker(undefined, { precision: process.env.BENCH_PRECISION ?? "int8", threads: THREADS });
  try {
    await measure(checker, data);
  } finally {
    await checker.dispose();
  }
}

export async function measure(checker, data) {
  const topics = await readTopics(data);
  const limits = (process.env.BENCH_TOPICS ?? "100").split(",").map(Number);
  const weights = weightsOf(identityOf(checker));
  const judge = (pairs) =>
    cached(["coverage", weights, pairs], async () =>
      (await checker.judge(pairs)).map(({ doubt, contradiction }) => ({ doubt, contradiction })),
    );
  const checked = { keyFacts: [], references: [], source: [] };
  const unchecked = { keyFacts: [], references: [], source: [] };
  // Topic by topic, so that an interrupted run has every kind of fact for those that it finished.
  for (const [t, topic] of topics.entries()) {
    for (const [k, kind] of Object.keys(KINDS).entries()) {
      const isChecked = t < (limits[k] ?? limits[0]);
      const rows = await readSigns(topic, kind, {
        ...checker,
        judge: isChecked ? judge : async (pairs) => pairs.map(() => ({ doubt: 0, contradiction: 0 })),
      });
      (isChecked ? checked : unchecked)[kind].push(rows);
    }
  }

  const labelled = checked.keyFacts.flat();
  const fitting = [...checked.keyFacts, ...checked.references];
  const fits = new Map();
  function heldOut(row) {
    const key = `${row.topicFold} ${row.systemFold}`;
    const isOther = ({ topicFold, systemFold }) => topicFold !== row.topicFold && systemFold !== row.systemFold;
    if (!fits.has(key))
      fits.set(key, bestWeights(fitting.map((rows) => rows.filter(isOther)).filter(({ length }) => length > 0)));
    return shareOf(row, (signs) => presenceOf(signs, fits.get(key)));
  }
  const simple = {
    "shared words alone": (row) => shareOf(row, ({ shared }) => shared),
    "ROUGE-1 recall": ({ rouge }) => rouge,
    length,
  };
  const methods = {
    cover: heldOut,
    "cover as shipped, not held out": (row) => shareOf(row, (signs) => presenceOf(signs)),
    "entailment alone": (row) => shareOf(row, ({ doubt }) => sigmoid(-doubt)),
    ...simple,
  };
  const table = Object.keys(KINDS).flatMap((kind) => [
    ...Object.entries(methods).map(([name, method]) => [kind, name, ...figuresOf(checked[kind], method, heldOut)]),
    ...Object.entries(unchecked[kind].length > 0 ? simple : {}).map(([name, method]) => [
      kind,
      name,
      ...figuresOf([...checked[kind], ...unchecked[kind]], method),
    ]),
  ]);
  // ROUGE reads the reference, which facts from the source must do without.
  const fair = table.filter(([kind, name]) => kind !== "source" || !name.startsWith("ROUGE"));
  printTable([["Facts from", "Method", "Topics", "Pearson", "With length held equal", "cover less this"], ...fair], 2);

  const agreeing = labelled.flatMap(({ signs, present }) =>
    signs.map((each, i) => +(presenceOf(each) >= 0.5 === !!present[i])),
  );
  const share = (values) => `${(100 * mean(values)).toFixed(1)}%`;
  console.log(`\n${checker.name}@${weights.join("+")}`);
  console.log(`Best on all: ${JSON.stringify(bestWeights(fitting))}. Shipped: ${JSON.stringify(PRESENCE_WEIGHTS)}.`);
  console.log(`The shipped weights agree with people on ${share(agreeing)} of ${agreeing.length} key facts.`);
  console.log(`People found ${share(labelled.flatMap(({ present }) => present))} of those present.`);
}

/** In the order of their ids. A topic's fold and a system's follow from their places in that order. */
async function readTopics(data) {
  const records = await readJudgments(data, "realsumm-facts");
  const [ids, systems] = ["topic", "system"].map((field) => [...groupBy(records, (each) => each[field]).keys()].sort());
  const scorer = createScorer({ metrics: ["rouge1"], stem: true });
  const rows = records.map((record) => ({
    record,
    topicFold: ids.indexOf(record.topic) % FOLDS,
    systemFold: systems.indexOf(record.system) % FOLDS,
    human: record.human.litePyramid,
    present: record.keyFactsPresent,
    length: record.summary.split(/\s+/).length,
    rouge: scorer.score(record).scores.rouge1.recall,
  }));
  return ids.map((id) => rows.filter(({ record }) => record.topic === id));
}

async function readSigns(topic, kind, checker) {
  const facts = await KINDS[kind](topic[0].record);
  const [read, texts, rows] = [factReader(checker), facts.map(({ text }) => text), []];
  for (const row of topic) rows.push({ ...row, facts, signs: await read(row.record.summary, texts) });
  return rows;
}

function bestWeights(topics) {
  const fits = CANDIDATES.map((weights) => {
    const method = (row) => shareOf(row, (signs) => presenceOf(signs, weights));
    return mean(topics.map((rows) => pearson(rows, method, human)));
  });
  return CANDIDATES[fits.indexOf(Math.max(...fits))];
}

const [human, length] = [(row) => row.human, (row) => row.length];

/** A method that gives all of a topic's summaries one score has told nothing. */
const pearson = (rows, a, b) => COEFFICIENTS.pearson(rows.map(a), rows.map(b)) || 0;

const shareOf = ({ facts, signs }, presence) =>
  sum(facts.map(({ weight }, i) => weight * presence(signs[i]))) / sum(facts.map(({ weight }) => weight));

/** Means over topics, with intervals that resample topics. */
function figuresOf(topics, method, beside) {
  function partial(rows) {
    const [own, a, b] = [pearson(rows, method, human), pearson(rows, method, length), pearson(rows, human, length)];
    return a > 1 - 1e-9 ? 0 : (own - a * b) / Math.sqrt((1 - a * a) * (1 - b * b));
  }
  function estimate(figure) {
    const values = topics.map(figure);
    const { low, high } = meanInterval(values, { resamples: 2000 });
    return `${mean(values).toFixed(3)} [${low.toFixed(3)}, ${high.toFixed(3)}]`;
  }
  const gain = (rows) => pearson(rows, beside, human) - pearson(rows, method, human);
  return [
    topics.length,
    estimate((rows) => pearson(rows, method, human)),
    estimate(partial),
    beside && beside !== method ? estimate(gain) : "",
  ];
}
