import { join } from "node:path";
import { readRecords } from "../../dist/records/read.js";
import { gigabytes, median, printTable, readArticles, runChild, THREADS } from "../support.mjs";

export const about = "ground's time for a summary, and how it grows with the source";
export const needsData = true;

/** One summary of each of this many articles, by each model in turn. */
const SUMMARIES = 12;
const LENGTHS = [1000, 100_000];
const SCALED = 4;

export async function run({ data }) {
  const all = [];
  for await (const { record } of readRecords(join(data, "support", "ragtruth.jsonl.gz"))) all.push(record);
  const records = all
    .filter((_, i) => i % 43 === 0)
    .slice(0, SUMMARIES)
    .map(({ source, summary }) => ({ source, summary }));
  const news = (await readArticles(data, "xsum", 300)).map(({ source }) => source).join("\n\n");
  /** The record's own article, in the middle of others. */
  function padded({ source, summary }, words) {
    const others = news.match(/\S+\s*/g).slice(0, Math.max(0, words - source.split(/\s+/).length));
    return {
      source: [others.slice(0, others.length / 2).join(""), source, others.slice(others.length / 2).join("")].join(
        "\n\n",
      ),
      summary,
    };
  }
  const short = records.filter(({ source }) => source.split(/\s+/).length < LENGTHS[0]).slice(0, SCALED);
  const rows = [
    ["as they are", records],
    ...LENGTHS.map((words) => [`among ${words} words`, short.map((record) => padded(record, words))]),
  ].map(([name, own]) => {
    const { seconds, peak } = runChild("ground.mjs", { records: own, threads: THREADS });
    return {
      name,
      count: own.length,
      mean: seconds.reduce((a, b) => a + b) / own.length,
      median: median(seconds),
      peak,
    };
  });
  printTable([
    ["articles", "summaries", "mean s", "median s", "peak GB"],
    ...rows.map(({ name, count, mean, median, peak }) => [
      name,
      count,
      mean.toFixed(2),
      median.toFixed(2),
      gigabytes(peak),
    ]),
  ]);
  console.log(`\nThe longer sources take ${(rows[2].mean / rows[1].mean).toFixed(2)} times as long.`);
}
