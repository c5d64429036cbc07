// From measures to risks: a logistic head for words, and one for claims.
import { mean } from "../../stats/describe.ts";
import type { Estimate } from "../../stats/estimate.ts";
import { predict } from "../../stats/regression/problem.ts";
import type { RiskCoefficients, RiskWeights } from "../risk.ts";
import { MEASURE_NAMES, type Measures } from "./measures.ts";

export const CHECKER_COEFFICIENTS_VERSION = 3;

/** Its own `intercept` and `weights` are the head for words. */
export interface Heads extends RiskWeights {
  claims: RiskWeights;
}

/** The risk coefficients of a checker, which `model` names. */
export interface CheckerCoefficients extends RiskCoefficients, Heads {
  /** Weights on the checker's token states, which give the measure `probe`. They suit no other model. */
  probe?: number[];
  /** The checker's probability of a contradiction above which a failed claim is called one. By default 0.5. */
  contradictedAbove?: number;
  /** With whole sources held out: of this fit, of the coefficients that it began from, and of entailment alone. */
  heldOutSummaries?: Record<"fitted" | "ready" | "entailment", { area: Estimate; balancedAccuracy: Estimate }>;
}

export const isForChecker = (coefficients: RiskCoefficients): coefficients is CheckerCoefficients =>
  coefficients.formatVersion > 1;

/** Whether their features need a claim to be read by steps, and not once. */
export const needsSteps = ({ weights, claims }: Heads): boolean =>
  Object.keys({ ...weights, ...claims.weights }).some((name) => /^(narrow|clause)Doubt\./.test(name));

const NEIGHBOURS = 2;
const nearby = (values: readonly number[], i: number): number =>
  mean(values.slice(Math.max(0, i - NEIGHBOURS), i + NEIGHBOURS + 1));

/** A feature is a measure and one of these, as in `absent.nearby`. People mark whole phrases, so neighbours count. */
const VIEWS: Record<string, (values: readonly number[], word: number) => number> = {
  own: (values, word) => values[word],
  nearby,
  mean,
  max: (values) => Math.max(...values),
  peak: (values) => Math.max(...values.map((_, i) => nearby(values, i))),
};

export function isFeature(name: string): boolean {
  const [measure, view] = name.split(".");
  return MEASURE_NAMES.includes(measure) && Object.hasOwn(VIEWS, view);
}

export function featuresOf(measures: Measures, names: readonly string[], word = 0): number[] {
  return names.map((name) => {
    const [measure, view] = name.split(".");
    return VIEWS[view](measures[measure], word);
  });
}

/** Of a claim, or of one of its words. */
export function logOddsOf({ intercept, weights }: RiskWeights, measures: Measures, word?: number): number {
  return predict({ intercept, weights: Object.values(weights) }, featuresOf(measures, Object.keys(weights), word));
}
