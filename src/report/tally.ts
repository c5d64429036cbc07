// Counts of a run's risks and coverage, in a size that does not grow with the run.
import { isCovered, lengthOf } from "../coverage/coverage.ts";
import { isChecked, isGrounded } from "../grounding/grounding.ts";
import { sum } from "../stats/describe.ts";

/** Risks are counted by hundredths, which is as finely as the page's threshold moves. */
export const RISK_STEPS = 100;

export interface Tally {
  results: number;
  /** In words. */
  lengthSum: number;
  /** How many have each risk, or each coverage, rounded down to a step. The last count is of 1. */
  summaries: number[];
  words: number[];
  coverage: number[];
  /** Of the summaries. */
  riskSum: number;
  coverageSum: number;
  truncated: number;
  claims: number;
  supportedClaims: number;
}

export function emptyTally(): Tally {
  const counts = (): number[] => Array(RISK_STEPS + 1).fill(0);
  return {
    ...{ results: 0, lengthSum: 0, summaries: counts(), words: counts(), coverage: counts() },
    ...{ riskSum: 0, coverageSum: 0, truncated: 0, claims: 0, supportedClaims: 0 },
  };
}

export function addToTally(tally: Tally, result: { summary: string }): void {
  tally.results++;
  tally.lengthSum += lengthOf(result.summary);
  if (isGrounded(result)) {
    tally.summaries[stepOf(result.risk)]++;
    for (const word of result.words) tally.words[stepOf(word.risk)]++;
    tally.riskSum += result.risk;
    if (result.truncated) tally.truncated++;
  }
  if (isChecked(result)) {
    tally.claims += result.claims.length;
    tally.supportedClaims += supportedIn(result.claims);
  }
  if (isCovered(result)) {
    tally.coverage[stepOf(result.coverage)]++;
    tally.coverageSum += result.coverage;
  }
}

export const supportedIn = (claims: readonly { verdict: string }[]): number =>
  claims.filter(({ verdict }) => verdict === "supported").length;

/** How many of the counted risks are at the threshold or above it. */
export const countFrom = (counts: readonly number[], threshold: number): number => sum(counts.slice(stepOf(threshold)));

/** The allowance is for products such as 0.57 × 100, which falls just short of 57. */
export const stepOf = (risk: number): number => Math.floor(risk * RISK_STEPS + 1e-9);
