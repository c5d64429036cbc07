// Intervals and tests for a figure that, like BLEU, is worked out from the sums of many units' counts.
import { type BootstrapOptions, type Interval, inGroups, percentileInterval } from "./bootstrap.ts";
import { dot, sum } from "./describe.ts";
import { type Random, seededRandom } from "./random.ts";

/** For each kind of count, its value in each unit. */
export type Counts = readonly (readonly number[])[];

export type OfSums = (sums: number[]) => number;

export function pooledInterval(counts: Counts, ofSums: OfSums, options: BootstrapOptions = {}): Interval {
  const { resamples = 1000, confidence, seed = 0 } = options;
  const { units, random } = unitsOf(counts, seed);
  const timesDrawn = new Float64Array(units[0].length);
  const values = Array.from({ length: resamples }, () => {
    timesDrawn.fill(0);
    for (let i = 0; i < timesDrawn.length; i++) timesDrawn[Math.floor(random() * timesDrawn.length)]++;
    return ofSums(units.map((kind) => dot(kind, timesDrawn)));
  });
  return percentileInterval(values, confidence);
}

/** Approximate randomization, as in `pairedTest`: the two sides' counts of each unit change places at random. */
export function pooledPairedTest(
  [ours, theirs]: [Counts, Counts],
  ofSums: OfSums,
  resamples: number,
  seed: number,
): { difference: number; p: number } {
  const [ourSums, theirSums] = [ours.map(sum), theirs.map(sum)];
  const gaps = ours.map((kind, k) => kind.map((count, i) => count - theirs[k][i]));
  const { units, random } = unitsOf(gaps, seed);
  const difference = ofSums(ourSums) - ofSums(theirSums);
  const swapped = new Float64Array(units[0].length);
  let asFar = 1;
  for (let draw = 0; draw < resamples; draw++) {
    for (let i = 0; i < swapped.length; i++) swapped[i] = Math.floor(2 * random());
    const moved = units.map((kind) => dot(kind, swapped));
    const drawn =
      ofSums(ourSums.map((total, k) => total - moved[k])) - ofSums(theirSums.map((total, k) => total + moved[k]));
    if (Math.abs(drawn) >= Math.abs(difference) - 1e-12) asFar++;
  }
  return { difference, p: asFar / (resamples + 1) };
}

/** Each kind starts from the same seed, so that a unit's counts all fall into one group. */
function unitsOf(counts: Counts, seed: number): { units: Float64Array[]; random: Random } {
  const randoms = counts.map(() => seededRandom(seed));
  return { units: counts.map((kind, k) => inGroups(kind, randoms[k]).totals), random: randoms[0] };
}
