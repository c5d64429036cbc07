// Tests and intervals for two sides on the same units, by changing the signs of their differences.

import { type Counts, type Interval, inGroups } from "./bootstrap.ts";
import { mean, standardDeviation, sum } from "./describe.ts";
import { seededRandom } from "./random.ts";

/**
 * The two-sided p-value that two sides do not differ, by approximate randomization: each unit's gaps between the sides
 * change sign at random. The observed signs count as one draw, so the result is never 0.
 */
export function pairedTest(gaps: Counts, resamples: number, seed: number, differenceOf = sum): number {
  const random = seededRandom(seed);
  const observed = Math.abs(differenceOf(gaps.map(sum)));
  const { totals } = inGroups(gaps, random);
  const signs = totals[0].slice();
  function signedSum(values: Float64Array): number {
    let total = 0;
    for (let i = 0; i < signs.length; i++) total += values[i] * signs[i];
    return total;
  }
  let asFar = 1;
  for (let draw = 0; draw < resamples; draw++) {
    // Without a branch, which the processor would guess wrong half the time.
    for (let i = 0; i < signs.length; i++) signs[i] = 1 - 2 * Math.floor(2 * random());
    if (Math.abs(differenceOf(totals.map(signedSum))) >= observed - 1e-12) asFar++;
  }
  return asFar / (resamples + 1);
}

/** The same for a figure that is worked out from each side's sums. */
export function pooledPairedTest(
  [ours, theirs]: Counts[],
  ofSums: (sums: number[]) => number,
  resamples: number,
  seed: number,
): { difference: number; p: number } {
  const [ourSums, theirSums] = [ours.map(sum), theirs.map(sum)];
  const side = (gap: readonly number[], sign: number): number =>
    ofSums(gap.map((count, k) => (ourSums[k] + theirSums[k] + sign * count) / 2));
  const gaps = ours.map((kind, k) => kind.map((count, i) => count - theirs[k][i]));
  const p = pairedTest(gaps, resamples, seed, (gap) => side(gap, 1) - side(gap, -1));
  return { difference: ofSums(ourSums) - ofSums(theirSums), p };
}

/** Whether even a win in every pair would not be significant, with a correction for so many `tests`. */
export function isTooFew(pairs: number, confidence: number, tests = 1): boolean {
  return tests * 2 ** (1 - pairs) > 1 - confidence;
}

/** From two sides' values to each side's means on the topics that both have. */
export type Pairing = (ours: readonly number[], theirs: readonly number[]) => [number[], number[]];

/** Each list has the topic of each of a side's values. */
export function pairByTopic(ours: readonly number[], theirs: readonly number[]): Pairing {
  const places = new Map<number, number>();
  for (const topic of ours) places.set(topic, places.get(topic) ?? places.size);
  const count = places.size;
  const [ourPlaces, theirPlaces] = [ours, theirs].map((topics) =>
    Int32Array.from(topics, (topic) => places.get(topic) ?? -1),
  );

  function meansByTopic(values: readonly number[], at: Int32Array): Float64Array {
    const [totals, counts] = [new Float64Array(count), new Int32Array(count)];
    for (let i = 0; i < values.length; i++) {
      if (at[i] < 0 || Number.isNaN(values[i])) continue;
      totals[at[i]] += values[i];
      counts[at[i]]++;
    }
    return totals.map((total, place) => total / counts[place]);
  }
  return (ourValues, theirValues) => {
    const [own, other] = [meansByTopic(ourValues, ourPlaces), meansByTopic(theirValues, theirPlaces)];
    const inBoth = (_: number, place: number): boolean => !Number.isNaN(own[place] + other[place]);
    return [Array.from(own.filter(inBoth)), Array.from(other.filter(inBoth))];
  };
}

/** The p-values of several tests, corrected by Holm's (1979) steps and left in their order. */
export function holm(ps: readonly number[]): number[] {
  const corrected = [...ps];
  let highest = 0;
  for (const [rank, i] of [...ps.keys()].sort((a, b) => ps[a] - ps[b]).entries()) {
    highest = Math.max(highest, Math.min(1, (ps.length - rank) * ps[i]));
    corrected[i] = highest;
  }
  return corrected;
}

/** Each tail should hold this many draws, within the bounds on their number. */
const DRAWS = { inTail: 50, least: 2 ** 13, most: 2 ** 17 };

/** The normal quantile of 0.8: a true difference is then found four times in five. */
const POWER = 0.84;

/** With fewer pairs, even a loss in every one of them is likelier by chance than `tail`. */
export const fewestPairs = (tail: number): number => Math.ceil(-Math.log2(tail));

/**
 * The mean differences that such a test does not reject, which lie between quantiles of the means of random subsets
 * (Hartigan 1969). Each end is wrong with a probability of at most `tail`, whatever the spread. Too few pairs give none.
 */
export function pairedInterval(differences: readonly number[], tail: number): Interval | undefined {
  const random = seededRandom(0);
  const { totals, sizes } = inGroups([differences], random);
  const wanted = Math.min(DRAWS.most, Math.max(DRAWS.least, Math.ceil(DRAWS.inTail / tail)));
  const takesAll = 2 ** sizes.length <= wanted;
  const draws = takesAll ? 2 ** sizes.length : wanted;
  // The empty subset stands for the signs as they were observed, and counts in both tails.
  const beyond = Math.floor(tail * draws) - 1;
  if (beyond < 0) return undefined;

  const means = Float64Array.from({ length: draws - 1 }, (_, draw) => {
    let [total, count] = [0, 0];
    for (let i = 0; i < sizes.length; i++) {
      const taken = takesAll ? ((draw + 1) >> i) & 1 : Math.floor(2 * random());
      total += taken * totals[0][i];
      count += taken * sizes[i];
    }
    // Differences that cancel must give 0, and not a rounding error on one side of it.
    return Math.round((1e9 * total) / count) / 1e9 || 0;
  }).sort();
  return { low: means[beyond], high: means[means.length - 1 - beyond] };
}

/** About how many pairs would move the interval off 0, if the true difference is the one that was seen. */
export function pairsNeeded(differences: readonly number[], { low, high }: Interval): number {
  const difference = mean(differences);
  const reach = difference > 0 ? difference - low : high - difference;
  const standardError = standardDeviation(differences) / Math.sqrt(differences.length - 1);
  return differences.length * ((reach + POWER * standardError) / difference) ** 2;
}
