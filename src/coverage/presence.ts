// How surely a summary holds a fact. Entailment alone misses what people give credit for, and so do shared words alone.
import { sigmoid } from "../stats/regression/logistic.ts";
import type { Signs } from "./signs.ts";

/** Chosen on REALSumm by the benchmark's part `coverage`, among weights that leave entailment the last word. */
export const PRESENCE_WEIGHTS = { intercept: -2, doubt: -0.15, words: 4 };

/** A paraphrase that is surely entailed is credited with this share of the fact's words, if it has fewer. */
const PARAPHRASE = 0.6;
/** A checker calls many a passage on another subject a contradiction, so only one this likely is a denial. */
const DENIAL = 0.99;

export function presenceOf({ doubt, contradiction, shared }: Signs, weights = PRESENCE_WEIGHTS): number {
  const entailment = sigmoid(-doubt);
  const isDenied = (1 - entailment) * contradiction > DENIAL;
  const words = isDenied ? 0 : Math.max(shared, PARAPHRASE * entailment);
  return sigmoid(weights.intercept + weights.doubt * doubt + weights.words * words);
}
