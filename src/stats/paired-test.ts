import { type Counts, inGroups } from "./bootstrap.ts";
import { sum } from "./describe.ts";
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
