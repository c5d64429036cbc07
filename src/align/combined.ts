// The default method: a log-linear choice, for each summary word, among the source's words and no word at all.
// Its evidence is spelling, the other methods, and where the neighbouring words link, which tells repeated words apart.
import { readFileSync } from "node:fs";
import { sumOver } from "../stats/describe.ts";
import { type Method, type Rows, type RowsOf, rowWith, type Task, typeOf } from "./task.ts";

/** Each round revises every word's belief in the light of the others'. */
const ROUNDS = 3;
/** Links up to this many words away count as near, on either side. */
const REACH = 3;
/** Keeps the logarithm of a weight from growing without bound. */
const FLOOR = 1e-3;
const COPY_FLOOR = 0.05;

export interface Combination {
  weights: Record<string, number>;
  /** The least probability that makes a link. */
  threshold: number;
}

export type Feature = (summaryWord: number, sourceWord: number) => number;

export interface Evidence {
  size: [summaryWords: number, sourceWords: number];
  features: Record<string, Feature>;
}

/** Made by bench/make-aligner-weights.mjs. */
const WEIGHTS_FILE = new URL("../../assets/aligner-weights.json", import.meta.url);

let fitted: Record<string, Combination> | undefined;

export const combined: Method = async (task, rowsOf) => {
  fitted ??= JSON.parse(readFileSync(WEIGHTS_FILE, "utf8")) as Record<string, Combination>;
  const { weights, threshold } = fitted[task.model.uam ? "withHead" : "withoutHead"];
  return linksFrom(beliefsFrom(await evidenceFor(task, rowsOf), weights), threshold);
};

export function linksFrom(beliefs: readonly number[][], threshold: number): Rows {
  return beliefs.map((row) => ({ ...rowWith(row), ...(row.every((belief) => belief < threshold) && { pick: null }) }));
}

export async function evidenceFor(task: Task, rowsOf: RowsOf): Promise<Evidence> {
  const [written, read] = [task.summaryWords, task.sourceWords.slice(0, task.columns.length)].map((words) =>
    words.map(typeOf).map((type) => ({ type, grams: trigramsOf(type), short: Number(type.length <= 3) })),
  );
  const same: Feature = (j, i) => Number(written[j].type === read[i].type);
  const copied = written.map((_, j) => read.some((_, i) => same(j, i)));
  const features: Record<string, Feature> = {
    link: () => 1,
    same,
    sameAndShort: (j, i) => same(j, i) * written[j].short,
    spelling: (j, i) => (1 - same(j, i)) * dice(written[j].grams, read[i].grams),
    // Short words are mostly function words, which seldom stand for anything but themselves.
    shortInSummary: (j, i) => (1 - same(j, i)) * written[j].short,
    shortInSource: (j, i) => (1 - same(j, i)) * read[i].short,
  };
  for (const method of ["attention", "shifted-attention", ...(task.model.uam ? ["uam" as const] : [])] as const) {
    const rows = await rowsOf(method);
    // At the step that writes a word, a model may be sure of another. So for a word that is in the source as it
    // stands, the model only helps to choose among its occurrences.
    const weight: Feature = (j, i) =>
      copied[j] ? same(j, i) * Math.max(rows[j].weights[i], COPY_FLOOR) : rows[j].weights[i];
    features[method] = (j, i) => Math.log(weight(j, i) + FLOOR);
  }
  return { size: [written.length, read.length], features };
}

/** Features of the other summary words' beliefs, as they stand when the feature is read. */
export function contextFeatures(beliefs: readonly number[][]): Record<string, Feature> {
  const at: Feature = (j, i) => beliefs[j]?.[i] ?? 0;
  const distances = Array.from({ length: REACH }, (_, k) => k + 1);
  const around = (j: number, i: number, side: number): number =>
    sumOver(distances, (back) => sumOver(distances, (over) => at(j + side * back, i + side * over) / back));
  return {
    previous: (j, i) => at(j - 1, i - 1),
    next: (j, i) => at(j + 1, i + 1),
    between: (j, i) => at(j - 1, i - 1) * at(j + 1, i + 1),
    before: (j, i) => around(j, i, -1),
    after: (j, i) => around(j, i, 1),
    taken: (j, i) => Math.min(1, sumOver(beliefs, (row) => row[i]) - at(j, i)),
  };
}

/** Each summary word's probability of linking to each source word. What a row lacks of 1 is for no link. */
export function beliefsFrom(
  { size: [height, width], features }: Evidence,
  weights: Combination["weights"],
): number[][] {
  const scorer = (some: Record<string, Feature>): Feature => {
    const entries = Object.entries(some);
    return (j, i) => sumOver(entries, ([name, feature]) => weights[name] * feature(j, i));
  };
  const byWords = scorer(features);
  const fixed = Array.from({ length: height }, (_, j) => Array.from({ length: width }, (_, i) => byWords(j, i)));
  const beliefs = fixed.map(withNoLink);
  const byContext = scorer(contextFeatures(beliefs));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [j, scores] of fixed.entries())
      beliefs[j] = withNoLink(scores.map((score, i) => score + byContext(j, i)));
  }
  return beliefs;
}

/** A softmax over the scores and one more of 0. */
export function withNoLink(scores: readonly number[]): number[] {
  const odds = scores.map(Math.exp);
  const total = 1 + sumOver(odds, (each) => each);
  return odds.map((each) => each / total);
}

export function trigramsOf(word: string): Set<string> {
  const marked = `  ${word} `;
  return new Set(Array.from({ length: word.length + 1 }, (_, i) => marked.slice(i, i + 3)));
}

export function dice(a: Set<string>, b: Set<string>): number {
  return (2 * sumOver([...a], (gram) => Number(b.has(gram)))) / (a.size + b.size);
}
