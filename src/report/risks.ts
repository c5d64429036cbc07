// A run of `ground` as the page keeps it: the riskiest summaries whole, and counts of all the risks.
import type { Grounding } from "../grounding/grounding.ts";
import { sum } from "../stats/describe.ts";

/** Risks are counted by hundredths, which is as finely as the page's threshold moves. */
export const RISK_STEPS = 100;

export interface GroundedSummary extends Grounding {
  label: string;
  system?: string;
}

/** Enough to count what any threshold flags, in a size that does not grow with the run. */
export interface RiskTally {
  /** How many have each risk, rounded down to a step. The last count is of a risk of 1. */
  summaries: number[];
  words: number[];
  /** Of the summaries. */
  riskSum: number;
  truncated: number;
}

export interface GroundedRun {
  /** The riskiest first. */
  summaries: GroundedSummary[];
  /** These cover the whole run, even if the summaries do not. */
  whole: RiskTally;
  systems: (RiskTally & { system: string })[];
}

export function emptyTally(): RiskTally {
  const counts = (): number[] => Array(RISK_STEPS + 1).fill(0);
  return { summaries: counts(), words: counts(), riskSum: 0, truncated: 0 };
}

export function addToTally(tally: RiskTally, { risk, words, truncated }: Grounding): void {
  tally.summaries[stepOf(risk)]++;
  for (const word of words) tally.words[stepOf(word.risk)]++;
  tally.riskSum += risk;
  if (truncated) tally.truncated++;
}

/** How many of the counted risks are at the threshold or above it. */
export const countFrom = (counts: readonly number[], threshold: number): number => sum(counts.slice(stepOf(threshold)));

/** The allowance is for products such as 0.57 × 100, which falls just short of 57. */
export const stepOf = (risk: number): number => Math.floor(risk * RISK_STEPS + 1e-9);
