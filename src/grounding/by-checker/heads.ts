// From measures to risks: a logistic head for words, one for claims, and a rule that gathers claims into a summary.
import { mean, sum } from "../../stats/describe.ts";
import type { Estimate } from "../../stats/estimate.ts";
import { predict } from "../../stats/regression/problem.ts";
import type { RiskCoefficients, RiskWeights } from "../risk.ts";
import { MEASURE_NAMES, type Measures } from "./measures.ts";

export const CHECKER_COEFFICIENTS_VERSION = 2;

/** Its own `intercept` and `weights` are the head for words. */
export interface Heads extends RiskWeights {
  claims: RiskWeights;
  /** Past `usualClaims`, a summary's odds are divided by its excess length to the power `lengthPower`. */
  summaries: { usualClaims: number; lengthPower: number };
}

/** The risk coefficients of a checker, which `model` names. */
export interface CheckerCoefficients extends RiskCoefficients, Heads {
  /** Weights on the checker's token states, which give the measure `probe`. They suit no other model. */
  probe?: number[];
  /** With whole sources held out: of this fit, of the coefficients that it began from, and of entailment alone. */
  heldOutSummaries?: Record<"fitted" | "ready" | "entailment", { area: Estimate; balancedAccuracy: Estimate }>;
}

export const isForChecker = (coefficients: RiskCoefficients): coefficients is CheckerCoefficients =>
  coefficients.formatVersion === CHECKER_COEFFICIENTS_VERSION;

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

/**
 * The root of the claims' summed squared odds, which is near the greatest. A long summary has more chances of a false
 * alarm, which the allowance takes back. It grows so slowly that a clear error still fails.
 */
export function summaryLogOdds({ usualClaims, lengthPower }: Heads["summaries"], claims: readonly number[]): number {
  const allowance = lengthPower * Math.log(Math.max(1, claims.length / usualClaims));
  return Math.log(sum(claims.map((logOdds) => Math.exp(2 * logOdds)))) / 2 - allowance;
}
