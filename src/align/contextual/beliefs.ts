// From evidence to the probability of each link. The first round scores each link alone, and each later one in the light
// of the round before.
import { readFileSync } from "node:fs";
import { sigmoid } from "../../stats/regression/logistic.ts";
import type { Grid } from "./cosines.ts";
import type { Evidence } from "./features.ts";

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
