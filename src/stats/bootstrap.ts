import { option, UsageError } from "../errors.ts";
import { type Random, resampled, seededRandom } from "./random.ts";

export interface Interval {
  low: number;
  high: number;
}

export interface BootstrapOptions {
  /** Default 1,000. */
  resamples?: number;
  /** Between 0 and 1. Default 0.95. */
  confidence?: number;
  /** Default 0. */
  seed?: number;
}

/** Every draw is kept in memory, and this many already resolve a p-value of one in a million. */
export const MOST_RESAMPLES = 1_000_000;

export function checkResamples(resamples: number): void {
  if (!(resamples <= MOST_RESAMPLES))
    throw new UsageError(`${option("resamples")} can be at most ${MOST_RESAMPLES}, but it is ${resamples}.`);
}

/** The percentile interval of a statistic when whole units (documents, topics, numbers) are drawn with replacement. */
export function bootstrapInterval<Unit>(
  units: readonly Unit[],
  statistic: (sample: Unit[]) => number,
  { resamples = 1000, confidence, seed = 0 }: BootstrapOptions = {},
): Interval {
  const random = seededRandom(seed);
  const values = Array.from({ length: resamples }, () => statistic(resampled(units, random)));
  return percentileInterval(values, confidence);
}

/** The same for a plain mean, in a time that does not grow with the number of values. */
export function meanInterval(
  values: readonly number[],
  { resamples = 1000, confidence, seed = 0 }: BootstrapOptions = {},
): Interval {
  const random = seededRandom(seed);
  const { totals, counts } = inGroups(values, random);
  const means = Array.from({ length: resamples }, () => {
    let [total, count] = [0, 0];
    for (let i = 0; i < totals.length; i++) {
      const drawn = Math.floor(random() * totals.length);
      total += totals[drawn];
      count += counts[drawn];
    }
    return total / count;
  });
  return percentileInterval(means, confidence);
}

/** Beyond this many values, resampling groups of them gives the same spread to within about 2%. */
const MOST_UNITS = 2000;

/** The units to resample: the values themselves or, if they are many, the sums of groups into which they fall at random. */
export function inGroups(values: readonly number[], random: Random): { totals: Float64Array; counts: Int32Array } {
  if (values.length <= MOST_UNITS)
    return { totals: Float64Array.from(values), counts: new Int32Array(values.length).fill(1) };
  const [totals, counts] = [new Float64Array(MOST_UNITS), new Int32Array(MOST_UNITS)];
  for (const value of values) {
    const group = Math.floor(random() * MOST_UNITS);
    totals[group] += value;
    counts[group]++;
  }
  return { totals, counts };
}

/** The central share of some values, interpolated as NumPy does. NaNs are left out; if all are, both ends are NaN. */
export function percentileInterval(values: readonly number[], confidence = 0.95): Interval {
  const sorted = Float64Array.from(values.filter((value) => !Number.isNaN(value))).sort();
  const quantile = (share: number): number => {
    const position = share * (sorted.length - 1);
    const below = sorted[Math.floor(position)];
    return below + (position % 1) * (sorted[Math.ceil(position)] - below);
  };
  return { low: quantile((1 - confidence) / 2), high: quantile((1 + confidence) / 2) };
}
