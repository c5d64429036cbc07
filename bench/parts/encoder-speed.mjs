import { join } from "node:path";
import { readAllRecords } from "../../dist/records/all-records.js";
import { mean } from "../../dist/stats/describe.js";
import { splitSentences } from "../../dist/text/sentences.js";
import { runPeer } from "../python.mjs";
import { gigabytes, printTable, runChild, THREADS } from "../support.mjs";

export const about = "the checker's encoder on pairs of a passage and a summary's sentence, beside PyTorch";
export const needsData = true;

const MODEL = process.env.BENCH_MODEL ?? "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli";
const ARTICLES = Number(process.env.BENCH_ARTICLES ?? 32);
const PASSAGE_WORDS = [30, 150, 280];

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
  const [ours, theirs] = [runChild("encoder.mjs", request), runPeer("encoders", "encoder_speed.py", request)];

  const rows = ours.groups.map(({ seconds, tokens, logits }, i) => {
    const expected = theirs.groups[i].logits.flat();
    const gap = Math.max(...logits.flat().map((logit, j) => Math.abs(logit - expected[j])));
    if (!(gap < 1e-3)) process.exitCode = 1;
    const times = [seconds, theirs.groups[i].seconds].map((total) => (total / articles.length).toFixed(3));
    const ratio = (theirs.groups[i].seconds / seconds).toFixed(2);
    return [PASSAGE_WORDS[i], mean(tokens).toFixed(0), ...times, ratio, gap.toExponential(0)];
  });
  console.log(
    `${MODEL}, ${articles.length} pairs a row, ${THREADS} threads. PyTorch has the better of batches of 1 and 8.\n`,
  );
  printTable([
    ["Passage words", "Tokens", "Seconds a pair", "PyTorch", "Times its speed", "Logits differ by"],
    ...rows,
  ]);
  console.log(`\nPeak memory: ${gigabytes(ours.peak)} GB, and PyTorch ${gigabytes(theirs.peak)} GB.`);
}
