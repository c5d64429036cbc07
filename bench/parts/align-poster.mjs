import { measured } from "../../dist/align/measures.js";
import { createScorer, loadSummarizer, summarize } from "../../dist/index.js";
import { bootstrapInterval } from "../../dist/stats/bootstrap.js";
import { countsOf, difference, NULL_HEADER, nullRow, nullWeightsOf } from "../align-counts.mjs";
import { METHOD_HEADER, methodRows, percent, readSet, trained } from "../align-models.mjs";
import { cached, chosenModels, printTable, THREADS } from "../support.mjs";

export const about = "the two tables of UAM's poster, on compressions and on headlines (trains five models once)";
export const needsData = true;

const METRICS = ["rouge1", "rouge2", "rougeL"];
/** Beam search is the slow part, so ROUGE is taken on this many pairs, spread evenly over the test set. */
const SAMPLE = 300;

/** Each model with UAM, and the baseline of its size if one is trained. */
const BASELINES = {
  "compression-uam": "compression-baseline",
  "compression-paper": undefined,
  "headlines-uam": "headlines-baseline",
};

export async function run({ data }) {
  const load = async (name) => loadSummarizer(await trained(data, name), { threads: THREADS });
  for (const name of chosenModels(Object.keys(BASELINES))) {
    const test = await readSet(data, name.split("-")[0], "test");
    const models = { ...(BASELINES[name] && { baseline: await load(BASELINES[name]) }), uam: await load(name) };
    console.log(`\n${name}, ${test.length} test pairs. Intervals are 95%, from resampling pairs.\n`);
    const sample = Array.from({ length: SAMPLE }, (_, i) => test[Math.floor((i * test.length) / SAMPLE)]);
    await printRouge(models, sample);
    await printAccuracy(models, test);
    if (test[0].alignment) await printNullWeight(models.uam, sample);
    for (const model of Object.values(models)) await model.dispose();
  }
}

async function printRouge(models, test) {
  const { score } = createScorer({ profile: "rouge155", metrics: METRICS, onWarning() {} });
  const f1 = {};
  for (const kind of Object.keys(models)) {
    const written = await cached([models[kind].revision, test], async () => {
      const records = [];
      for (const record of test) records.push(await summarize(models[kind], record, { onWarning() {} }));
      return records;
    });
    f1[kind] = written.map((record) => score(record).scores).map((scores) => METRICS.map((name) => scores[name].f1));
  }
  if (f1.baseline) f1.difference = f1.uam.map((row, i) => row.map((value, k) => value - f1.baseline[i][k]));
  const cell = (rows, k) => {
    const mean = (some) => some.reduce((sum, row) => sum + row[k], 0) / some.length;
    return percent({ value: mean(rows), ...bootstrapInterval(rows, mean) });
  };
  const lines = Object.entries(f1).map(([name, rows]) => [name, ...METRICS.map((_, k) => cell(rows, k))]);
  printTable([[`F1 on ${test.length} pairs`, ...METRICS], ...lines]);
}

async function printAccuracy({ uam, baseline }, test) {
  const attentions = ["attention", "shifted-attention"];
  const counts = await countsOf(uam, test, ["uam", ...attentions, "string-match", "combined"]);
  for (const [method, each] of Object.entries(baseline ? await countsOf(baseline, test, attentions) : {}))
    counts[`${method}, baseline`] = each;
  const methods = Object.fromEntries(Object.entries(counts).map(([method, each]) => [method, measured(each)]));
  printTable([METHOD_HEADER, ...methodRows({ methods })]);

  const lead = (rival) => ["byPosition", "byType"].map((name) => difference([counts.uam, name], [counts[rival]]));
  const rivals = Object.keys(counts).filter((method) => method.startsWith("attention"));
  printTable([["uam less", "by position", "by type"], ...rivals.map((rival) => [rival, ...lead(rival)])]);
  if (counts.uam[0].onDeleted) printTable([NULL_HEADER, nullRow("uam", counts.uam)]);
}

async function printNullWeight(model, sample) {
  const weights = await nullWeightsOf(model, sample);
  const { onDeleted, chance } = measured(weights);
  const gain = difference([weights, "onDeleted"], [weights, "chance"]);
  console.log(`Null steps' weight on deleted words: ${percent(onDeleted)}, by chance ${percent(chance)}: ${gain}.`);
}
