import { type BootstrapOptions, bootstrapInterval, type Interval } from "./bootstrap.ts";
import { sumOver } from "./describe.ts";

/** A figure and its confidence interval. Each is null where the data leave it undefined. */
export interface Estimate {
  value: number | null;
  low: number | null;
  high: number | null;
}

export const orNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

export function estimate(value: number, { low, high }: Interval): Estimate {
  return { value: orNull(value), low: orNull(low), high: orNull(high) };
}

/** One unit's part of a ratio that is taken over all units. */
export type Ratio = readonly [part: number, whole: number];

export function ratioEstimate(ratios: readonly Ratio[], options?: BootstrapOptions): Estimate {
  const ratioOf = (some: readonly Ratio[]): number =>
    sumOver(some, ([part]) => part) / sumOver(some, ([, whole]) => whole);
  return estimate(ratioOf(ratios), bootstrapInterval(ratios, ratioOf, options));
}
