// An interval for the mean of paired differences that holds however few they are, and whatever their spread.
import { type Interval, inGroups } from "./bootstrap.ts";
import { mean, standardDeviation } from "./describe.ts";
import { seededRandom } from "./random.ts";

/** Each tail should hold this many draws, within the bounds on their number. */
const DRAWS = { inTail: 50, least: 2 ** 13, most: 2 ** 17 };

/** The normal quantile of 0.8: a true difference is then found four times in five. */
const POWER = 0.84;

/** With fewer pairs, even a loss in every one of them is likelier by chance than `tail`. */
export const fewestPairs = (tail: number): number => Math.ceil(-Math.log2(tail));

/**
 * The means that a test by flipping signs does not reject. They lie between quantiles of the means of random subsets
 * (Hartigan 1969). Each end is wrong with a probability of at most `tail`. Too few pairs give no interval.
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
