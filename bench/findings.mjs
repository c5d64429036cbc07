// What the models say about the labelled summaries. It takes an hour or more, so it is kept in bench/.cache.
// `node bench/findings.mjs FOLDER MODEL SET [FROM TO]` only fills the cache.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readLabels } from "../dist/commands/ground-fit/fit.js";
import { ALL_ANALYSES, scoreSummaries } from "../dist/grounding/findings.js";
import { readSource, readSummary } from "../dist/grounding/passage.js";
import { labelledWords } from "../dist/grounding/training.js";
import { fittedFeatures } from "../dist/grounding/word-features.js";
import { loadSummarizer } from "../dist/index.js";
import { readAllRecords } from "../dist/records/all-records.js";
import { cached, THREADS } from "./support.mjs";

export const T5 = "google-t5/t5-small";
export const BART = "facebook/bart-large-cnn";

const FILES = {
  xsum: "articles/xsum-hallucinations",
  summeval: "judgments/summeval",
  newsroom: "judgments/newsroom",
};

/**
 * The records of a set, each with its source and summary as the product reads them, and the model's findings.
 * `range` slices the articles.
 */
export async function examined(data, name, set, range = []) {
  const records = await readAllRecords(join(data, `${FILES[set]}.jsonl.gz`));
  // On the long summaries of the judged sets, BART is asked only for the likelihood with the source.
  const analyses = name === T5 || set === "xsum" ? ALL_ANALYSES : {};
  let summarizer;
  const texts = [...new Set(records.map(({ source }) => source))].slice(...range);
  const results = new Map();
  for (const [done, text] of texts.entries()) {
    const own = records.filter(({ source }) => source === text);
    const source = await readSource(text);
    const summaries = own.map(({ summary }) => readSummary(summary, source));
    const findings = await cached(["findings 2", name, source.text, summaries.map(({ text }) => text)], async () => {
      console.error(`${new Date().toISOString()} ${name} reads article ${done + 1} of ${texts.length} in ${set}`);
      summarizer ??= await loadSummarizer(name, { threads: THREADS });
      return scoreSummaries({ summarizer, ...analyses }, source, summaries, {});
    });
    for (const [i, record] of own.entries()) {
      results.set(record, { record, source, summary: summaries[i], findings: findings[i] });
    }
  }
  await summarizer?.dispose();
  return records.flatMap((record) => results.get(record) ?? []);
}

/** XSum's labelled summaries, and the words of each with the features that a fit for the model uses. */
export async function hallucinations(data, name) {
  const all = await examined(data, name, "xsum");
  const records = all.map(({ record }) => record);
  const labelled = readLabels(records, {});
  const names = fittedFeatures(false);
  const summaries = [];
  for (const [i, each] of all.entries()) summaries.push(await labelledWords(each, labelled[i], names));
  return { records, summaries, names };
}

/** A model as a file of fitted weights names it. */
export async function identityOf(name) {
  const model = await loadSummarizer(name, { threads: 1 });
  await model.dispose();
  return { name, revision: model.revision, prompt: model.prompt };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [data, name, set, ...range] = process.argv.slice(2);
  await examined(data, name, set, range.map(Number));
}
