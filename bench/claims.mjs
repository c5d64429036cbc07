// The labelled summaries on which a checker is trained, calibrated and measured, as the checker reads them.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { loadChecker } from "../dist/entailment/checker.js";
import { sourceReader } from "../dist/entailment/readings.js";
import { readSummary } from "../dist/grounding/by-checker/check.js";
import { labelsOf } from "../dist/grounding/labels.js";
import { readRecords } from "../dist/records/read.js";
import { groupBy } from "../dist/stats/describe.js";
import { inProject, THREADS } from "./support.mjs";

export const FOLDS = 5;

const workplace = (name) => ({ path: inProject("bench", "data", `${name}.jsonl`) });

/**
 * The adapter learns from the sources of the `taught` fifths, which serve for nothing else. To save time, a set may be
 * thinned to one in `every` of its records, or to one in `sources` of its sources. Each round of training takes others.
 */
export const SETS = {
  ragtruth: { file: "support/ragtruth.jsonl.gz", taught: [0, 1] },
  bump: { file: "support/bump.jsonl.gz", taught: [0, 1] },
  defacto: { file: "support/defacto.jsonl.gz", taught: [0, 1], sources: 4 },
  cg2c: { file: "support/cg2c.jsonl.gz", taught: [0, 1, 2, 3, 4], sources: 8 },
  "workplace-train-1": { ...workplace("workplace-train-1"), taught: [0, 1, 2, 3, 4] },
  "workplace-train-2": { ...workplace("workplace-train-2"), taught: [0, 1, 2, 3, 4] },
  "workplace-dev": workplace("workplace-dev"),
  "workplace-test": workplace("workplace-test"),
  workplace: workplace("workplace"),
  xsum: { file: "articles/xsum-hallucinations.jsonl.gz", every: 4 },
  summedits: { file: "support/summedits.jsonl.gz", every: 6 },
};

/** The records that the adapter learns from in a `round` of training, counted from 1, or else those that it never sees. */
export async function recordsOf(data, name, round) {
  const [taught, share] = [round !== undefined, (round ?? 1) - 1];
  const { file, path = join(data, file), taught: fifths = [], every = 1, sources = 1 } = SETS[name];
  const all = [];
  for await (const { record, error } of readRecords(path)) {
    if (error) throw error;
    all.push(...(record.claims ? record.claims.map((claim) => recordOfClaim(record, claim)) : [record]));
  }
  const references = new Map(all.filter(({ pair, human }) => pair && human.faithful).map((r) => [r.pair, r.summary]));
  return all
    .filter((record, i) => i % every === 0 && Math.floor(crc32(record.topic) / 5) % sources === share % sources)
    .filter((record) => fifths.includes(crc32(record.topic) % 5) === taught)
    .map((record) => ({ ...record, twin: references.get(record.pair) ?? record.seed_summary ?? record.corrected }));
}

function recordOfClaim({ topic, source, kind }, { text, faithful, style, error, wrong }) {
  const start = faithful ? 0 : text.indexOf(wrong);
  const unsupported = faithful ? [] : [{ start, end: start + wrong.length, type: error }];
  return { topic, source, kind, summary: text, system: style, unsupported, human: { faithful } };
}

/** By name, the rows of some sets that the adapter has not learned from. */
export async function readSets(data, names, { model, bySteps }) {
  const checker = remembering(await loadChecker(model, { threads: THREADS }));
  const sets = {};
  for (const name of names) sets[name] = await readRows(checker, await recordsOf(data, name), bySteps);
  await checker.dispose();
  return { sets, model: { name: checker.name, revision: checker.revision, prompt: "" } };
}

/** Each record with its fold, its labels, its source's index, and `read` as `readSummary` gives it. */
export async function readRows(checker, records, bySteps = false) {
  const topics = [...new Set(records.map(({ topic }) => topic))];
  const rows = [];
  let reader;
  for (const record of records) {
    if (reader?.source.text !== record.source) reader = sourceReader(checker, record.source, bySteps);
    const read = await readSummary(reader, record.summary);
    // The words have their own states by now, and the tokens' would fill the memory.
    for (const { first, last, clauses } of partsOf({ read }))
      for (const reading of [first, last, ...clauses]) reading.tokens = [];
    const marks = marksOf(record);
    const positive = record.human ? !record.human.faithful : marks.includes(true);
    const group = topics.indexOf(record.topic);
    rows.push({ record, group, fold: group % FOLDS, positive, marks, source: reader.source, read });
  }
  return rows;
}

export const partsOf = ({ read }) => read.claims.flatMap(({ parts }) => parts);

/**
 * The rows with only the claims whose labels can be trusted. BUMP's references often say more than their articles, so of
 * a pair only the edited claim and its twin are kept, and only if the source has the twin's figures and names.
 */
export function trusted(rows) {
  if (!rows[0].record.pair) return rows;
  const textOf = ({ statement }) => statement.hypothesis.text;
  const isNew = ({ isName, isFigure, same, inPassage }) => (isName || isFigure) && !same && !inPassage;
  return [...groupBy(rows, ({ record }) => record.pair).values()].flatMap((pair) => {
    const edited = pair.map((row, i) => {
      const other = new Set(pair[1 - i].read.claims.map(textOf));
      return { ...row, read: { claims: row.read.claims.filter((claim) => !other.has(textOf(claim))) } };
    });
    const reference = partsOf(edited.find(({ positive }) => !positive));
    const isSound = !reference.some(({ words }) => words.some(({ terms }) => terms.some(isNew)));
    return isSound ? edited.filter(({ read }) => read.claims.length > 0) : [];
  });
}

/** People's marks or, failing those, the words in which an unfaithful summary differs from a faithful one. */
function marksOf(record) {
  if (record.unsupported || record.word_votes) return labelsOf(record, 2);
  const wordsOf = (text) => text.match(/\S+/g).map((word) => word.toLowerCase().replace(/\W/g, ""));
  const own = wordsOf(record.summary);
  if (record.human.faithful) return own.map(() => false);
  return record.twin ? changedWords(own, wordsOf(record.twin)) : undefined;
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

/** Keeps each judgment in bench/.cache, so that an interrupted run resumes. */
function remembering(checker) {
  const folder = inProject("bench", ".cache", "judgments", `${checker.revision.split("+")[0]}-${checker.precision}`);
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
