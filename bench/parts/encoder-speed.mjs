import { join } from "node:path";
import { readAllRecords } from "../../dist/records/all-records.js";
import { mean } from "../../dist/stats/describe.js";
import { splitSentences } from "../../dist/text/sentences.js";
import { runPeer } from "../python.mjs";
import { gigabytes, printTable, runChild, THREADS } from "../support.mjs";

export const about =
  "the checker's encoder on pairs of a passage and a summary's sentence, beside PyTorch and an ONNX export";
export const needsData = true;

const MODEL = process.env.BENCH_MODEL ?? "MoritzLaurer/deberta-v3-large-zeroshot-v2.0";
const ARTICLES = Number(process.env.BENCH_ARTICLES ?? 16);
const PASSAGE_WORDS = [100, 230];

export async function run({ data }) {
  const records = await readAllRecords(join(data, "support", "ragtruth.jsonl.gz"));
  const articles = [...new Map(records.map((record) => [record.topic, record])).values()].slice(0, ARTICLES);
  const groups = PASSAGE_WORDS.map((words) =>
    articles.map(({ source, summary }) => {
      const sentences = splitSentences(summary);
      const { start, end } = sentences[sentences.length >> 1];
      return [source.trim().split(/\s+/).slice(0, words).join(" "), summary.slice(start, end)];
    }),
  );
  const request = { model: MODEL, groups, threads: THREADS };
  const [exact, quick] = ["float32", "int8"].map((precision) => runChild("encoder.mjs", { ...request, precision }));
  const peers = runPeer("encoders", "encoder_speed.py", request);

  const rows = groups.flatMap((_, i) => {
    const runs = {
      "Sumscope, float32": exact.groups[i],
      "Sumscope, int8": quick.groups[i],
      "PyTorch, float32": peers.float32[i],
      "PyTorch, bfloat16": peers.bfloat16[i],
      "ONNX export, 8 bits": peers.onnx[i],
    };
    const expected = peers.float32[i].logits.flat();
    const gapOf = ({ logits }) => Math.max(...logits.flat().map((logit, j) => Math.abs(logit - expected[j])));
    if (!(gapOf(exact.groups[i]) < 1e-3)) process.exitCode = 1;
    return Object.entries(runs).map(([name, run]) => [
      name,
      mean(exact.groups[i].tokens).toFixed(0),
      (run.seconds / articles.length).toFixed(3),
      (run.seconds / quick.groups[i].seconds).toFixed(2),
      gapOf(run).toExponential(0),
    ]);
  });
  console.log(
    `${MODEL}, ${articles.length} pairs a row, ${THREADS} threads. Peers have the better of batches of 1 and 8.\n`,
  );
  printTable([["", "Tokens", "Processor seconds a pair", "Times int8's", "Logits differ by"], ...rows]);
  console.log(`\nPeak memory: ${gigabytes(exact.peak)} GB in float32, and ${gigabytes(quick.peak)} GB in int8.`);
}
