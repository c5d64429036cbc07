// How surely a summary holds a fact. The checker decides, except that a long fact may be held in part.
import { sigmoid } from "../stats/regression/logistic.ts";
import { PRESENT } from "./coverage.ts";
import type { Signs } from "./signs.ts";

/**
 * A fact of at least `words` content words says several things. It is held in part if the summary has this share of
 * its words, and the checker's doubt is no more than the missing ones explain. The part `coverage` of the benchmark
 * chooses the last two.
 */
export const IN_PART = { words: 8, shared: 0.5, doubtPerMissing: 1 };

/** A checker calls many a passage on another subject a contradiction, so only one this likely is a denial. */
const DENIAL = 0.9;
/** In log-odds: how far having all of a fact's words, or none, moves its presence. */
const WORDS_WEIGHT = 2;
/** The most presence of a fact that is omitted. */
const NEAR_MISS = 0.45;

/** People credit shared words, so those grade the presence, but only on the side of 0.5 that the verdict gives. */
export function presenceOf(signs: Signs, inPart = IN_PART): number {
  const { doubt, contradiction, shared, words, missing, isHedged } = signs;
  const graded = sigmoid(-doubt + WORDS_WEIGHT * (2 * shared - 1));
  const isOverturned = isHedged || contradiction > DENIAL;
  const isPart = words >= inPart.words && shared >= inPart.shared && doubt < inPart.doubtPerMissing * missing;
  if (doubt <= 0 || (isPart && !isOverturned)) return Math.max(PRESENT, graded);
  return Math.min(NEAR_MISS, Math.max(graded, NEAR_MISS * shared));
}
