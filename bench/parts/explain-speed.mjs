import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { sum } from "../../dist/stats/describe.js";
import { gigabytes, printTable, readArticles, runChild, THREADS } from "../support.mjs";

export const about = "a default explain in float32 and int8, beside an earlier release";
export const needsData = true;

const MODEL = process.env.BENCH_MODEL ?? "facebook/bart-large-cnn";
const ARTICLES = Number(process.env.BENCH_ARTICLES ?? 2);

/** Makes every session, so that the times are of documents and not of loading. */
const WARM_UP = {
  source: "Tarvo Quill won the Lindmark prize. It is worth 900 crowns.",
  summary: "Tarvo Quill won 900 crowns.",
};

export async function run({ data, released }) {
  if (!released || !existsSync(join(released, "dist"))) {
    console.log("Not run: it needs --released FOLDER, a checkout of commit cc2b91d that has been built.");
    return;
  }
  const articles = await readArticles(data, "xsum", ARTICLES, ({ source }) => source.length > 3000);
  const explainIn = (checkout, precision, records) =>
    runChild("explain.mjs", {
      checkout,
      model: MODEL,
      records: [WARM_UP, ...records],
      options: { threads: THREADS, maxSourceTokens: 500, precision },
    });
  // Weights are converted once, in a process that is not measured.
  explainIn(undefined, "int8", []);

  const runs = [
    ["Released", resolve(released), undefined, ""],
    ["float32", undefined, "float32", "1.3x, 4.5 GB"],
    ["int8", undefined, "int8", "2.3x, 3 GB"],
  ].map(([name, checkout, precision, target]) => {
    const { documents, peak } = explainIn(
      checkout,
      precision,
      articles.map(({ source }) => ({ source })),
    );
    const [warmUp, ...timed] = documents;
    const total = (key) => sum(timed.map((document) => document[key]));
    return { name, target, peak, warmUp, timed, seconds: total("seconds"), cpuSeconds: total("cpuSeconds") };
  });
  printTable([
    [
      `${MODEL}, ${THREADS} threads`,
      "Summary tokens",
      "Warm-up s",
      "Seconds each",
      "Speed",
      "By CPU time",
      "Peak GB",
      "Target",
    ],
    ...runs.map(({ name, target, peak, warmUp, timed, seconds, cpuSeconds }) => [
      name,
      timed.map(({ tokens }) => tokens[1]).join(", "),
      warmUp.seconds.toFixed(1),
      (seconds / timed.length).toFixed(1),
      (runs[0].seconds / seconds).toFixed(2),
      (runs[0].cpuSeconds / cpuSeconds).toFixed(2),
      gigabytes(peak),
      target,
    ]),
  ]);
}
