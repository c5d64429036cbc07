// The labelled summaries on which a checker's heads are fitted and measured, as the checker reads them.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { DEFAULT_CHECKER, loadChecker } from "../dist/entailment/checker.js";
import { sourceReader } from "../dist/entailment/readings.js";
import { readSummary } from "../dist/grounding/by-checker/check.js";
import { labelsOf } from "../dist/grounding/labels.js";
import { readRecords } from "../dist/records/read.js";
import { inProject, THREADS } from "./support.mjs";

export const FOLDS = 5;

/** To keep the first run under an hour on one core, `every` thins a set, and all but RAGTruth are read in 8 bits. */
export const SETS = {
  ragtruth: { file: "support/ragtruth.jsonl.gz", precision: "float32" },
  bump: { file: "support/bump.jsonl.gz" },
  xsum: { file: "articles/xsum-hallucinations.jsonl.gz", every: 2 },
  defacto: { file: "support/defacto.jsonl.gz", every: 3 },
  summedits: { file: "support/summedits.jsonl.gz", every: 6 },
  workplace: { path: inProject("bench", "data", "workplace.jsonl") },
  basse: {
    file: "support/basse-es.jsonl.gz",
    every: 7,
    checker: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
  },
};

/** Each record with its fold, its labels, its source's index, and `read` as `readSummary` gives it. */
export async function readSet(data, name, load = loadChecker) {
  const { file, path = join(data, file), every = 1, precision = "int8", checker: model = DEFAULT_CHECKER } = SETS[name];
  const records = [];
  for await (const { record, error } of readRecords(path)) {
    if (error) throw error;
    records.push(record);
  }
  const references = new Map(
    records.filter(({ pair, human }) => pair && human.faithful).map(({ pair, summary }) => [pair, summary]),
  );
  const checker = remembering(await load(model, { precision, threads: THREADS }));
  const rows = [];
  let reader;
  for (const record of records.filter((_, i) => i % every === 0)) {
    if (reader?.source.text !== record.source) reader = sourceReader(checker, record.source);
    const read = await readSummary(reader, record.summary);
    // The words have their own states by now, and the tokens' would fill the memory.
    for (const { narrow, last, clauses } of read.claims.flatMap(({ parts }) => parts))
      for (const reading of [narrow, last, ...clauses]) reading.tokens = [];
    const marks = marksOf(record, references.get(record.pair) ?? record.seed_summary ?? record.corrected);
    const positive = record.human ? !record.human.faithful : marks.includes(true);
    rows.push({ record, fold: crc32(record.topic) % FOLDS, positive, marks, source: reader.source, read });
  }
  await checker.dispose();
  const topics = [...new Set(rows.map(({ record }) => record.topic))];
  return rows.map((row) => ({ ...row, group: topics.indexOf(row.record.topic), revision: checker.revision }));
}

/** People's marks or, failing those, the words in which an unfaithful summary differs from a faithful one. */
function marksOf(record, faithful) {
  if (record.unsupported || record.word_votes) return labelsOf(record, 2);
  const wordsOf = (text) => text.match(/\S+/g).map((word) => word.toLowerCase().replace(/\W/g, ""));
  const own = wordsOf(record.summary);
  if (record.human.faithful) return own.map(() => false);
  return faithful ? changedWords(own, wordsOf(faithful)) : undefined;
}

/** Those outside a longest common subsequence, and the word after a deletion. */
function changedWords(own, other) {
  const common = Array.from({ length: own.length + 1 }, () => new Uint16Array(other.length + 1));
  for (let i = own.length - 1; i >= 0; i--) {
    for (let k = other.length - 1; k >= 0; k--)
      common[i][k] = own[i] === other[k] ? common[i + 1][k + 1] + 1 : Math.max(common[i + 1][k], common[i][k + 1]);
  }
  const changed = own.map(() => false);
  for (let [i, k] = [0, 0]; i < own.length || k < other.length; ) {
    if (i < own.length && own[i] === other[k]) [i, k] = [i + 1, k + 1];
    else if (i < own.length && (k === other.length || common[i + 1][k] >= common[i][k + 1])) changed[i++] = true;
    else {
      if (!changed[i - 1]) changed[Math.min(i, own.length - 1)] = true;
      k++;
    }
  }
  return changed;
}

/** Keeps each judgment in bench/.cache (3 GB in all), so that an interrupted run resumes. */
function remembering(checker) {
  const folder = inProject("bench", ".cache", "judgments", `${checker.revision}-${checker.precision ?? "float32"}`);
  mkdirSync(folder, { recursive: true });
  async function judge(pair) {
    const file = join(folder, createHash("sha1").update(JSON.stringify(pair)).digest("hex"));
    if (existsSync(file)) return deserialize(readFileSync(file));
    const [judgment] = await checker.judge([pair]);
    writeFileSync(`${file}.${process.pid}`, serialize(judgment));
    renameSync(`${file}.${process.pid}`, file);
    return judgment;
  }
  return {
    ...checker,
    async judge(pairs) {
      const judgments = [];
      for (const pair of pairs) judgments.push(await judge(pair));
      return judgments;
    },
  };
}
