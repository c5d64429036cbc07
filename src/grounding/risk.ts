// The risk model: a logistic regression on the features of a word.

import type { FittedFor } from "../quality/predictors/predictor.ts";
import { groupBy, mean } from "../stats/describe.ts";
import type { Estimate } from "../stats/estimate.ts";
import { sigmoid } from "../stats/regression/logistic.ts";
import { type LinearModel, type Named, predict } from "../stats/regression/problem.ts";
import type { WordFacts } from "./facts.ts";
import { wordFeatures } from "./word-features.ts";

export const COEFFICIENTS_FORMAT = "sumscope-risk";
export const COEFFICIENTS_VERSION = 1;

/** It gives the log-odds that a word is unsupported. */
export type RiskWeights = LinearModel<Named>;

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

export function wordRisks(model: RiskWeights, words: readonly WordFacts[]): number[] {
  return wordFeatures(words, Object.keys(model.weights)).map((row) => sigmoid(predict(model, row)));
}

/** By the riskiest sentence, so that sound sentences cannot make up for an invented one. */
export function summaryRisk(words: readonly WordFacts[], risks: readonly number[]): number {
  const sentences = groupBy(words.keys(), (i) => words[i].sentence);
  return Math.max(...[...sentences.values()].map((own) => mean(own.map((i) => risks[i]))));
}
