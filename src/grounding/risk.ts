// The risk model: a logistic regression on the features of a word.
import type { Word } from "../align/alignment.ts";
import type { FittedFor } from "../quality/predictors/predictor.ts";
import { groupBy, mean } from "../stats/describe.ts";
import type { Estimate } from "../stats/estimate.ts";
import { sigmoid } from "../stats/regression/logistic.ts";
import { predict } from "../stats/regression/problem.ts";
import { spanAt } from "../text/span.ts";
import { splitWords } from "../text/words.ts";
import type { WordFacts } from "./facts.ts";
import type { Passage } from "./passage.ts";
import { wordFeatures } from "./word-features.ts";

export const COEFFICIENTS_FORMAT = "sumscope-risk";
export const COEFFICIENTS_VERSION = 1;

export interface RiskWeights {
  intercept: number;
  /** By feature. The weighted sum is the log-odds that a word is unsupported. */
  weights: Record<string, number>;
}

/** What `fitRisk` makes and `ground` applies. It is saved as JSON just as it stands. */
export interface RiskCoefficients extends RiskWeights {
  format: typeof COEFFICIENTS_FORMAT;
  /** 1 for a summarizer. A checker's have further fields, and are 3, or 2 whose allowance for length is dropped. */
  formatVersion: 1 | 2 | 3;
  model: FittedFor;
  trainedOn?: { sources: number; summaries: number; words: number; unsupported: number; credit?: string };
  /** Areas under the ROC curve over words, with whole sources held out: of this model, and of word overlap alone. */
  heldOut?: { risk: Estimate; overlap: Estimate; gain: Estimate };
}

/** `features` are in the order of the weights. */
export const riskOf = ({ intercept, weights }: RiskWeights, features: readonly number[]): number =>
  sigmoid(predict({ intercept, weights: Object.values(weights) }, features));

export function wordRisks(model: RiskWeights, words: readonly WordFacts[]): number[] {
  return wordFeatures(words, Object.keys(model.weights)).map((row) => riskOf(model, row));
}

/** By the riskiest sentence, so that sound sentences cannot make up for an invented one. */
export function summaryRisk(words: readonly WordFacts[], risks: readonly number[]): number {
  const sentences = groupBy(words.keys(), (i) => words[i].sentence);
  return Math.max(...[...sentences.values()].map((own) => mean(own.map((i) => risks[i]))));
}

/** The words of a summary as it was given, each with the word that it became. Tidying may have joined several. */
export function givenWords(text: string, { words, origins }: Passage): (Word & { became: number })[] {
  const reaches = words.map(({ start, end }) => ({ start: origins[start], end: origins[end - 1] + 1 }));
  return splitWords(text).map((word) => ({ ...word, became: spanAt(reaches, word.start) }));
}
