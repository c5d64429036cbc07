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

/** For each kind of count, its value in each unit. */
export type Counts = readonly (readonly number[])[];

/** A figure that, like a mean or BLEU, is worked out from the sums of some units' counts, and the number of units. */
export type OfSums = (sums: number[], units: number) => number;

/** The same for such a figure, in a time that does not grow with the number of units. */
export function pooledInterval(
  counts: Counts,
  ofSums: OfSums,
  { resamples = 1000, confidence, seed = 0 }: BootstrapOptions = {},
): Interval {
  const random = seededRandom(seed);
  const { totals, sizes } = inGroups(counts, random);
  const drawn = new Int32Array(sizes.length);
  function sumOfDrawn(values: Float64Array): number {
    let total = 0;
    for (let i = 0; i < drawn.length; i++) total += values[drawn[i]];
    return total;
  }
  const values = Array.from({ length: resamples }, () => {
    for (let i = 0; i < drawn.length; i++) drawn[i] = Math.floor(random() * drawn.length);
    return ofSums(totals.map(sumOfDrawn), sumOfDrawn(sizes));
  });
  return percentileInterval(values, confidence);
}

export const meanOfSums: OfSums = ([total], units) => total / units;

/** Beyond this many units, resampling groups of them gives the same spread to within about 2%. */
export const MOST_UNITS = 2000;

/** What to resample: the units themselves or, if they are many, the groups into which they fall at random. */
export function inGroups(counts: Counts, random: Random): { totals: Float64Array[]; sizes: Float64Array } {
  const [{ length }] = counts;
  const sizes = new Float64Array(Math.min(length, MOST_UNITS));
  const totals = counts.map(() => sizes.slice());
  for (let unit = 0; unit < length; unit++) {
    const group = length > MOST_UNITS ? Math.floor(random() * MOST_UNITS) : unit;
    for (let kind = 0; kind < counts.length; kind++) totals[kind][group] += counts[kind][unit];
    sizes[group]++;
  }
  return { totals, sizes };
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
