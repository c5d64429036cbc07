import { CITATION_METHODS, cite } from "../../dist/explain/citation/cite.js";
import { positionsBySentence } from "../../dist/explain/preset.js";
import { loadSummarizer } from "../../dist/index.js";
import { mean, sum } from "../../dist/stats/describe.js";
import { seededRandom } from "../../dist/stats/random.js";
import { dropMeter, readOpenings, summarized, withInterval } from "../sentences.mjs";
import { cached, printTable, THREADS } from "../support.mjs";

export const about = "the fall in a summary sentence's log-probability without the source sentences that it cites";
export const needsData = true;

const MODEL = process.env.BENCH_MODEL ?? "google-t5/t5-small";
const [ARTICLES, SENTENCES] = [6, 12];
const SAMPLING = { ablations: 64, seed: 0 };
const COUNTS = [1, 3, 5];

export async function run({ data }) {
  const model = await loadSummarizer(MODEL, { threads: THREADS });
  const articles = [];
  for (const [place, sentences] of (await readOpenings(data, ARTICLES, SENTENCES)).entries()) {
    const source = sentences.join("\n");
    articles.push(await cached([about, model.revision, SAMPLING, source], () => measure(model, source, place)));
  }
  await model.dispose();

  const cited = sum(articles.map(({ random }) => random.drops[0].length));
  console.log(`${MODEL}, ${cited} sentences of its summaries of ${articles.length} articles. Drops are in nats.`);
  console.log("Intervals are 95%, from resampling articles.\n");
  const meanDrop = (method, k) => (sample) => mean(sample.flatMap((article) => article[method].drops[k]));
  const overAttention = (method) => (sample) => meanDrop(method, 1)(sample) - meanDrop("attention", 1)(sample);
  printTable([
    ["Method", "Passes", ...COUNTS.map((count) => `Top ${count}`), `Top ${COUNTS[1]}, less attention's`],
    ...Object.keys(articles[0]).map((method) => [
      method,
      mean(articles.map((article) => article[method].passes)).toFixed(0),
      ...COUNTS.map((_, k) => withInterval(articles, meanDrop(method, k))),
      withInterval(articles, overAttention(method)),
    ]),
  ]);
}

async function measure(model, source, seed) {
  const subject = await summarized(model, source);
  const dropsOf = dropMeter(subject);
  const results = {};
  async function add(method, passes, scores) {
    results[method] = { passes, drops: [] };
    for (const count of COUNTS) results[method].drops.push(await dropsOf(scores, count));
  }
  for (const method of Object.keys(CITATION_METHODS)) {
    const { subsets } = CITATION_METHODS[method]([...subject.document.sentences.keys()], SAMPLING);
    const settings = { citeMethod: method, citeAblations: SAMPLING.ablations, seed: SAMPLING.seed };
    const { citations } = await cite(subject, subject.written, settings, {});
    await add(
      method,
      new Set(subsets.map(String)).size,
      citations.map(({ scores }) => scores),
    );
  }
  await add("attention", 1, await attentionScores(subject));
  const random = seededRandom(seed);
  await add(
    "random",
    0,
    subject.sentences.map(() => subject.document.sentences.map(random)),
  );
  return results;
}

/** All the attention that a summary sentence's tokens pay to a source sentence's. */
async function attentionScores({ model, document, summary, sentences }) {
  const rows = await model.attention({ input: document.frame, summary, steps: [...summary.keys()] });
  return sentences.map(({ steps }) =>
    positionsBySentence(document).map((positions) =>
      sum(steps.flatMap((step) => positions.map((at) => rows[step][at]))),
    ),
  );
}
