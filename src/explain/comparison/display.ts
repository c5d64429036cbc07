// How the terminal and the page both show a comparison's figures.
import type { Estimate } from "../../stats/estimate.ts";

export function inPercent({ value, low, high }: Estimate): Estimate {
  const scaled = (share: number | null): number | null => (share === null ? null : 100 * share);
  return { value: scaled(value), low: scaled(low), high: scaled(high) };
}

/** A small probability keeps its size, since it is the ratio of two that matters. */
export const anyProbability = (p: number): string => (p < 0.001 ? p.toExponential(0) : p.toFixed(3));
