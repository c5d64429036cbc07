import { createScorer, loadSummarizer, summarize } from "../../dist/index.js";
import { evaluateAlignment } from "../../dist/jobs/align/evaluate.js";
import { bootstrapInterval } from "../../dist/stats/bootstrap.js";
import { splitWords } from "../../dist/text/words.js";
import { METHOD_HEADER, methodRows, percent, readSet, trained } from "../align-models.mjs";
import { cached, printTable, THREADS } from "../support.mjs";

export const about = "the two tables of UAM's poster, on compressions and on headlines (trains four models once)";
export const needsData = true;

const METRICS = ["rouge1", "rouge2", "rougeL"];
const SHORT = 30;
/** Beam search is the slow part, so ROUGE is taken on this many pairs, spread evenly over the test set. */
const WRITTEN = 300;

export async function run({ data }) {
  for (const set of (process.env.BENCH_SET ?? "compression,headlines").split(",")) {
    const test = await readSet(data, set, "test");
    const models = {};
    for (const kind of ["uam", "baseline"]) {
      models[kind] = await loadSummarizer(await trained(data, `${set}-${kind}`), { threads: THREADS });
    }
    console.log(`\n${set}, ${test.length} test pairs. Intervals are 95%, from resampling pairs.\n`);
    await printRouge(
      models,
      Array.from({ length: WRITTEN }, (_, i) => test[Math.floor((i * test.length) / WRITTEN)]),
    );
    await printAccuracy(models, test);
    const short = test.filter(({ source }) => splitWords(source).length <= SHORT);
    if (set === "compression") {
      const { methods } = await evaluateAlignment(models.uam, short, { methods: ["uam"] });
      console.log(`UAM on the ${short.length} sources of up to ${SHORT} words: ${percent(methods.uam.byPosition)}`);
    }
    for (const model of Object.values(models)) await model.dispose();
  }
}

async function printRouge(models, test) {
  const { score } = createScorer({ profile: "rouge155", metrics: METRICS, onWarning() {} });
  const f1 = {};
  for (const kind of ["baseline", "uam"]) {
    const written = await cached([models[kind].revision, test], async () => {
      const records = [];
      for (const record of test) records.push(await summarize(models[kind], record, { onWarning() {} }));
      return records;
    });
    f1[kind] = written.map((record) => score(record).scores).map((scores) => METRICS.map((name) => scores[name].f1));
  }
  f1.difference = f1.uam.map((row, i) => row.map((value, k) => value - f1.baseline[i][k]));
  const cell = (rows, k) => {
    const mean = (some) => some.reduce((sum, row) => sum + row[k], 0) / some.length;
    return percent({ value: mean(rows), ...bootstrapInterval(rows, mean) });
  };
  const lines = Object.entries(f1).map(([name, rows]) => [name, ...METRICS.map((_, k) => cell(rows, k))]);
  printTable([[`F1 on ${test.length} pairs`, ...METRICS], ...lines]);
}

async function printAccuracy({ uam, baseline }, test) {
  const evaluate = (model, methods) => evaluateAlignment(model, test, { methods, onWarning: console.log });
  const joint = await evaluate(uam, ["uam", "attention", "shifted-attention", "string-match", "combined"]);
  const plain = await evaluate(baseline, ["attention", "shifted-attention"]);
  console.log(`\n${joint.words} words with a gold link.`);
  printTable([METHOD_HEADER, ...methodRows(plain, ", baseline"), ...methodRows(joint)]);
  for (const [name, figure] of Object.entries(joint.nullSteps ?? {}))
    console.log(`Null steps, ${name}: ${percent(figure)}`);
}
