import { inputGradient } from "../../dist/attribution/input-gradient.js";
import { loadSummarizer, readRecords } from "../../dist/index.js";
import { compare, TOLERANCE } from "../agreement.mjs";
import { runPeer } from "../python.mjs";
import { inProject, printTable, THREADS } from "../support.mjs";

export const about = "tokens, log-probabilities and gradients of BENCH_CHECKPOINT beside Transformers'";

const NAME = process.env.BENCH_CHECKPOINT ?? "google-t5/t5-small";

export async function run() {
  const records = [];
  for await (const { record } of readRecords(inProject("examples", "articles.jsonl"))) records.push(record);
  const model = await loadSummarizer(NAME, { threads: THREADS });
  const sources = records.map(({ source }) => source);
  const request = { model: NAME, sources, maxTokens: model.maxSourceTokens, top: 20, gradients: true };
  const expected = runPeer("transformers", "agreement.py", { ...request, threads: THREADS });

  const rows = [[NAME, "Same input ids", "Same summary", "Log-probabilities differ by", "Gradients differ by"]];
  for (const [i, { id, source }] of records.entries()) {
    const { sameIds, sameSummary, gaps } = await compare(model, source, expected[i], id);
    const largest = [Math.max(...gaps), await gradientGap(model, source, expected[i])];
    rows.push([id, sameIds, sameSummary, ...largest.map((gap) => gap.toExponential(1))]);
    if (!(sameIds && sameSummary && largest.every((gap) => gap <= TOLERANCE))) process.exitCode = 1;
  }
  await model.dispose();
  printTable(rows);
}

/** Of input x gradient for the whole summary, as a share of the largest score. */
async function gradientGap(model, source, { summary, gradient }) {
  const objectives = [summary.map((token, step) => ({ step, token, weight: 1 }))];
  const task = { model, frame: model.frame(source), summary, objectives, layer: "embeddings" };
  const [{ scores }] = await inputGradient.attribute(task);
  const largest = (values) => Math.max(...values.map(Math.abs));
  return largest(gradient.map((score, i) => score - scores[i])) / largest(gradient);
}
