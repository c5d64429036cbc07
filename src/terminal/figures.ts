import { toDecimals } from "../stats/decimals.ts";
import type { Estimate } from "../stats/estimate.ts";

export function formatNumber(value: number | null, decimals: number): string {
  return value === null ? "n/a" : toDecimals(value, decimals);
}

export function formatEstimate({ value, low, high }: Estimate, decimals: number): string {
  const interval = low === null ? "" : ` [${formatNumber(low, decimals)}, ${formatNumber(high, decimals)}]`;
  return formatNumber(value, decimals) + interval;
}

export function formatP(p: number | null): string {
  return p !== null && p < 0.001 ? "<0.001" : formatNumber(p, 3);
}

export function formatPercent(share: number): string {
  return `${Number((100 * share).toFixed(6))}%`;
}
