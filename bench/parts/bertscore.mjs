import { scoreAll } from "../../dist/index.js";
import { groupBy } from "../../dist/stats/describe.js";
import { readJudgments } from "../judgments.mjs";
import { runPeer } from "../python.mjs";
import { printTable, THREADS, timed } from "../support.mjs";

export const about = "BERTScore on SummEval with all 11 references, against bert-score";
export const needsData = true;

const MODEL = process.env.BENCH_MODEL ?? "FacebookAI/roberta-large";
const ARTICLES = Number(process.env.BENCH_ARTICLES ?? 100);
const WORK = { Plain: { idf: false, rescale: false }, "IDF, rescaled": { idf: true, rescale: true } };

export async function run({ data }) {
  const articles = [...groupBy(await readJudgments(data, "summeval"), ({ topic }) => topic).values()];
  const records = articles
    .slice(0, ARTICLES)
    .flatMap((summaries) => summaries.map(({ summary, references }) => ({ summary, references })));

  const rows = [];
  for (const name of Object.keys(WORK).filter((each) => each.match(process.env.BENCH_WORK ?? ""))) {
    const ours = await timed(() => score(records, WORK[name]));
    const theirs = runPeer("encoders", "bertscore.py", { model: MODEL, records, threads: THREADS, ...WORK[name] });
    const expected = theirs.scores.flat();
    const gap = Math.max(...ours.result.flat().map((value, i) => Math.abs(value - expected[i])));
    if (!(gap < 1e-4)) process.exitCode = 1;
    const times = [ours, theirs].map(({ seconds }) => seconds.toFixed(1));
    rows.push([name, ...times, (theirs.seconds / ours.seconds).toFixed(2), gap.toExponential(0)]);
  }
  const heading = `${MODEL}, ${records.length} summaries, ${THREADS} threads`;
  printTable([[heading, "Seconds", "bert-score", "Times its speed", "Largest difference"], ...rows]);
}

async function score(records, options) {
  const settings = { metrics: ["bertscore"], encoder: MODEL, threads: THREADS, ...options };
  const scores = [];
  for await (const { result, error } of scoreAll(records, { ...settings, profile: "rouge155" })) {
    if (error) throw new Error(error.message);
    const { precision, recall, f1 } = result.scores.bertscore;
    scores.push([precision, recall, f1]);
  }
  return scores;
}
