// BENCH_TOPICS limits REALSumm's topics, for all kinds of fact or for each, as in 50,50,20. BENCH_PRECISION is int8 by default.
import { givenFacts, referenceFacts, sourceFacts } from "../../dist/coverage/facts.js";
import { IN_PART, presenceOf } from "../../dist/coverage/presence.js";
import { factReader } from "../../dist/coverage/signs.js";
import { loadChecker } from "../../dist/entailment/checker.js";
import { createScorer } from "../../dist/index.js";
import { identityOf, weightsOf } from "../../dist/runs/manifest.js";
import { bootstrapInterval, meanOfSums, pooledInterval } from "../../dist/stats/bootstrap.js";
import { COEFFICIENTS } from "../../dist/stats/coefficients.js";
import { groupBy, mean, sum } from "../../dist/stats/describe.js";
import { sigmoid } from "../../dist/stats/regression/logistic.js";
import { readJudgments } from "../judgments.mjs";
import { cached, printTable, THREADS } from "../support.mjs";

export const about = "cover against people's verdicts on facts, in Summary of a Haystack and REALSumm";
export const needsData = true;

const KINDS = {
  keyFacts: ({ keyFacts }) => givenFacts(keyFacts),
  references: ({ references }) => referenceFacts(references),
  source: ({ source }) => sourceFacts(source),
};

/** More doubt for each missing word would fit better, but would let two changed words pass as a part of the fact. */
const CANDIDATES = [0.35, 0.4, 0.45, 0.5, 0.55].flatMap((shared) =>
  [0.25, 0.5, 0.75, 1].map((doubtPerMissing) => ({ ...IN_PART, shared, doubtPerMissing })),
);

export async function run({ data }) {
  const checker = await loadChecker(undefined, { precision: process.env.BENCH_PRECISION ?? "int8", threads: THREADS });
  try {
    await measure(checker, data);
  } finally {
    await checker.dispose();
  }
}

export async function measure(checker, data) {
  const weights = weightsOf(identityOf(checker));
  const judge = (pairs) =>
    cached(["coverage", weights, pairs], async () =>
      (await checker.judge(pairs)).map(({ doubt, contradiction }) => ({ doubt, contradiction })),
    );
  console.log(`${checker.name}@${weights.join("+")}\n`);
  await measureHaystack({ ...checker, judge }, data);
  await measureRealsumm({ ...checker, judge }, data);
}

/** Verdicts on long facts, of which one that is partly covered counts as covered. */
async function measureHaystack(checker, data) {
  const read = factReader(checker);
  const facts = [];
  for (const { summary, topic, keyFacts, keyFactsPresent, peers } of await readJudgments(data, "haystack-facts")) {
    for (const [i, signs] of (await read(summary, keyFacts)).entries())
      facts.push({ ...signs, topic, present: keyFactsPresent[i] > 0, peer: peers["gpt-4o"][i] > 0 });
  }
  const accuracy = (own, holds) =>
    mean(
      [true, false].map((label) =>
        mean(own.filter(({ present }) => present === label).map((fact) => +(holds(fact) === label))),
      ),
    );
  const under = (inPart) => (fact) => presenceOf(fact, inPart) >= 0.5;
  const sharing = (least) => (fact) => fact.shared >= least;
  const topics = groupBy(facts, ({ topic }) => topic);
  function bestOn(own, rules) {
    const merits = rules.map((rule) => accuracy(own, rule));
    return merits.indexOf(Math.max(...merits));
  }
  function heldOut(rules) {
    const others = (topic) => facts.filter((fact) => fact.topic !== topic);
    const chosen = new Map([...topics.keys()].map((topic) => [topic, rules[bestOn(others(topic), rules)]]));
    return (fact) => chosen.get(fact.topic)(fact);
  }
  const methods = {
    "cover, with each topic held out": heldOut(CANDIDATES.map(under)),
    "cover as shipped": under(IN_PART),
    "entailment alone": ({ doubt }) => doubt <= 0,
    "shared words alone, with each topic held out": heldOut([0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6].map(sharing)),
    "GPT-4o": ({ peer }) => peer,
  };
  // What --judge-above would give, if the judge answered as GPT-4o did and its quotations were true.
  for (const above of [0.15, 0.25, 0.5]) {
    const isSent = (fact) => 1 - presenceOf(fact) > above;
    const sent = mean(facts.map((fact) => +isSent(fact))).toFixed(3);
    methods[`cover, and GPT-4o on the ${sent} of facts above ${above}`] = (fact) => (isSent(fact) ? fact.peer : true);
  }
  const rows = Object.entries(methods).map(([name, holds]) => {
    const { low, high } = bootstrapInterval([...topics.values()], (drawn) => accuracy(drawn.flat(), holds));
    return [name, `${accuracy(facts, holds).toFixed(3)} [${low.toFixed(3)}, ${high.toFixed(3)}]`];
  });
  printTable([[`${facts.length} facts`, "Balanced accuracy"], ...rows], 1);
  const best = CANDIDATES[bestOn(facts, CANDIDATES.map(under))];
  console.log(`Best on all: ${JSON.stringify(best)}. Shipped: ${JSON.stringify(IN_PART)}.\n`);
}

async function measureRealsumm(checker, data) {
  const limits = (process.env.BENCH_TOPICS ?? "100").split(",").map(Number);
  const checked = { keyFacts: [], references: [], source: [] };
  // Topic by topic, so that an interrupted run has every kind of fact for those that it finished.
  for (const [t, topic] of (await readTopics(data)).entries()) {
    for (const [k, kind] of Object.keys(KINDS).entries())
      if (t < (limits[k] ?? limits[0])) checked[kind].push(await readSigns(topic, kind, checker));
  }
  const cover = (row) => shareOf(row, (signs) => presenceOf(signs));
  const methods = {
    cover,
    "entailment alone": (row) => shareOf(row, ({ doubt }) => sigmoid(-doubt)),
    "shared words alone": (row) => shareOf(row, ({ shared }) => shared),
    "ROUGE-1 recall": ({ rouge }) => rouge,
    length,
  };
  const table = Object.entries(checked).flatMap(([kind, topics]) =>
    Object.entries(topics.length > 0 ? methods : {}).map(([name, method]) => [
      kind,
      name,
      ...figuresOf(topics, method, cover),
    ]),
  );
  // ROUGE reads the reference, which facts from the source must do without.
  const fair = table.filter(([kind, name]) => kind !== "source" || !name.startsWith("ROUGE"));
  printTable([["Facts from", "Method", "Topics", "Pearson", "With length held equal", "cover less this"], ...fair], 2);

  const agreeing = checked.keyFacts
    .flat()
    .flatMap(({ signs, present }) => signs.map((each, i) => +(presenceOf(each) >= 0.5 === !!present[i])));
  console.log(`\ncover agrees with people on ${(100 * mean(agreeing)).toFixed(1)}% of ${agreeing.length} key facts.`);
}

/** In the order of their ids. */
async function readTopics(data) {
  const records = await readJudgments(data, "realsumm-facts");
  const ids = [...groupBy(records, ({ topic }) => topic).keys()].sort();
  const scorer = createScorer({ metrics: ["rouge1"], stem: true });
  const rows = records.map((record) => ({
    record,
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
    const { low, high } = pooledInterval([values], meanOfSums, { resamples: 2000 });
    return `${mean(values).toFixed(3)} [${low.toFixed(3)}, ${high.toFixed(3)}]`;
  }
  const gain = (rows) => pearson(rows, beside, human) - pearson(rows, method, human);
  return [
    topics.length,
    estimate((rows) => pearson(rows, method, human)),
    estimate(partial),
    beside !== method ? estimate(gain) : "",
  ];
}
