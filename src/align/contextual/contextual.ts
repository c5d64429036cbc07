// The method `contextual`: links from an encoder's vectors, over texts of any length.

import { readFileSync } from "node:fs";
import type { CanEncode } from "../../models/capabilities.ts";
import type { Progress } from "../../observer.ts";
import { sigmoid } from "../../stats/regression/logistic.ts";
import { splitWords } from "../../text/words.ts";
import type { Link } from "../alignment.ts";
import { type Rows, rowWith } from "../task.ts";
import { cosinesOf, type Grid } from "./cosines.ts";
import { type Evidence, evidenceOf } from "./features.ts";
import { type Pair, pairsOf } from "./pairs.ts";

/** For each summary word, by index, the probability of a link to each source word that it was read beside. */
export type Beliefs = Map<number, number>[];

/** The least probability that makes a link. */
const THRESHOLD = 0.5;

export async function contextualBeliefs(
  encoder: CanEncode,
  source: string,
  summary: string,
  progress?: Progress,
): Promise<Beliefs> {
  const beliefs: Beliefs = splitWords(summary).map(() => new Map());
  for await (const pair of pairsOf(encoder, source, summary)) {
    addBeliefs(beliefs, pair, beliefsOf(evidenceOf(pair, await cosinesOf(encoder, pair)), fittedRounds()));
    progress?.((pair.summary[pair.summary.length - 1].index + 1) / beliefs.length);
  }
  progress?.(1);
  return beliefs;
}

/** A logistic regression beside one small hidden layer: log-odds = direct · x + output · relu(hidden x). */
export interface Round {
  /** The names of x's parts. */
  features: string[];
  direct: number[];
  /** [units, features] */
  hidden: number[][];
  output: number[];
}

/** Made by bench/make-contextual-weights.mjs. */
const WEIGHTS_FILE = new URL("../../../assets/contextual-weights.json", import.meta.url);

let fitted: Round[] | undefined;

export const fittedRounds = (): Round[] => (fitted ??= JSON.parse(readFileSync(WEIGHTS_FILE, "utf8")) as Round[]);

/** The first round scores each link alone, and each later one in the light of the round before. */
export function beliefsOf(evidence: Evidence, rounds: readonly Round[]): Grid {
  const [height, width] = evidence.size;
  const empty = (): Grid => Array.from({ length: height }, () => Array<number>(width).fill(0));
  let beliefs = empty();
  for (const round of rounds) {
    const inputs = inputsOf(evidence, beliefs, round.features);
    beliefs = empty();
    for (const [k, [j, i]] of evidence.candidates.entries()) beliefs[j][i] = sigmoid(logOddsOf(round, inputs[k]));
  }
  for (const group of evidence.together) {
    const [[row, column]] = group;
    for (const [j, i] of group) beliefs[j][i] = Math.max(beliefs[j][i], beliefs[row][column]);
  }
  return beliefs;
}

/** [candidates, features] */
export function inputsOf({ candidates, fixed, around }: Evidence, beliefs: Grid, names: readonly string[]): number[][] {
  const all = { ...fixed, ...around(beliefs) };
  const features = names.map((name) => all[name]);
  return candidates.map(([j, i]) => features.map((feature) => feature(j, i)));
}

function logOddsOf({ direct, hidden, output }: Round, x: readonly number[]): number {
  const times = (weights: readonly number[]): number => weights.reduce((total, weight, k) => total + weight * x[k], 0);
  return hidden.reduce((total, unit, u) => total + output[u] * Math.max(0, times(unit)), times(direct));
}

export function addBeliefs(beliefs: Beliefs, { source, summary }: Pair, grid: Grid): void {
  for (const [j, row] of grid.entries()) {
    const known = beliefs[summary[j].index];
    for (const [i, belief] of row.entries()) {
      if (belief > (known.get(source[i].index) ?? 0)) known.set(source[i].index, belief);
    }
  }
}

export function linksOf(beliefs: Beliefs): Link[] {
  return beliefs.flatMap((row, summary) =>
    [...row]
      .filter(([, score]) => score >= THRESHOLD)
      .map(([source, score]) => ({ source, summary, score }))
      .sort((a, b) => a.source - b.source),
  );
}

/** With a weight for each of the source's `width` words. */
export function denseRows(beliefs: Beliefs, width: number): Rows {
  return beliefs.map((row) => {
    const { kind, weights, pick } = rowWith(Array.from({ length: width }, (_, i) => row.get(i) ?? 0));
    const linked = linksOf([row]).map(({ source }) => source);
    const otherPicks = linked.filter((i) => i !== pick);
    return { kind, weights, pick: linked.length > 0 ? pick : null, ...(otherPicks.length > 0 && { otherPicks }) };
  });
}
