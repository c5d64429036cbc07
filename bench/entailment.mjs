// An entailment model's doubt about a sample of XSum's summaries. `node bench/entailment.mjs FOLDER` fills the cache.
import { fileURLToPath } from "node:url";
import { readSource, readSummary } from "../dist/grounding/passage.js";
import { groupBy } from "../dist/stats/describe.js";
import { runPeer } from "./python.mjs";
import { cached, readArticles, THREADS } from "./support.mjs";

export const MNLI = "facebook/bart-large-mnli";

/** One summary of each of the last 100 articles, by each system in turn, with the capitals that `ground` gives it. */
export async function entailmentDoubts(data) {
  const records = await readArticles(data, "xsum-hallucinations", Infinity);
  const articles = [...groupBy(records, ({ source }) => source).values()].slice(-100);
  const sample = articles.map((own, i) => own[i % own.length]);
  const pairs = [];
  for (const record of sample) {
    const source = await readSource(record.source);
    pairs.push([source.text, readSummary(record.summary, source).text]);
  }
  const doubts = await cached([MNLI, pairs], () =>
    runPeer("transformers", "entailment.py", { model: MNLI, threads: THREADS, pairs }),
  );
  return new Map(sample.map(({ id }, i) => [id, doubts[i]]));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await entailmentDoubts(process.argv[2]);
