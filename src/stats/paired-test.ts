import { inGroups } from "./bootstrap.ts";
import { sum } from "./describe.ts";
import { seededRandom } from "./random.ts";

/**
 * The two-sided p-value that paired differences have a mean of 0, by approximate randomization: each difference
 * changes sign at random. The observed signs count as one draw, so the result is never 0.
 */
export function pairedTest(differences: readonly number[], resamples: number, seed: number): number {
  const random = seededRandom(seed);
  const observed = Math.abs(sum(differences));
  const units = inGroups(differences, random).totals;
  let asFar = 1;
  for (let draw = 0; draw < resamples; draw++) {
    let total = 0;
    // Without a branch, which the processor would guess wrong half the time.
    for (let i = 0; i < units.length; i++) total += units[i] * (1 - 2 * Math.floor(2 * random()));
    if (Math.abs(total) >= observed - 1e-12) asFar++;
  }
  return asFar / (resamples + 1);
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
