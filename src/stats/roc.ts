// The area under the ROC curve: the chance that a positive case outscores a negative one, a tie counting half.
import { bootstrapInterval } from "./bootstrap.ts";
import { type Estimate, estimate } from "./estimate.ts";

export interface Case {
  positive: boolean;
  /** Cases of one group, such as the words about one article, are resampled together. */
  group: number;
}

/** With a 95% interval. Given a `baseline`, it is the gain over that, on the same resamples. */
export function areaUnderCurve(
  cases: readonly Case[],
  scores: readonly number[],
  baseline?: readonly number[],
): Estimate {
  const [own, other] = [weightedArea(cases, scores), baseline && weightedArea(cases, baseline)];
  function measure(drawn: readonly number[]): number {
    const counts: number[] = [];
    for (const group of drawn) counts[group] = (counts[group] ?? 0) + 1;
    return own(counts) - (other?.(counts) ?? 0);
  }
  const groups = [...new Set(cases.map(({ group }) => group))];
  return estimate(measure(groups), bootstrapInterval(groups, measure));
}

/** The cases are sorted once, and each resample only says how often each group counts. */
function weightedArea(cases: readonly Case[], scores: readonly number[]): (counts: readonly number[]) => number {
  const sorted = cases
    .map(({ positive, group }, i) => ({ positive, group, score: scores[i] }))
    .sort((a, b) => a.score - b.score);
  return (counts) => {
    let [wins, positives, negatives] = [0, 0, 0];
    for (let i = 0; i < sorted.length; ) {
      let tiedPositives = 0;
      let tiedNegatives = 0;
      const { score } = sorted[i];
      do {
        const count = counts[sorted[i].group] ?? 0;
        if (sorted[i].positive) tiedPositives += count;
        else tiedNegatives += count;
      } while (sorted[++i]?.score === score);
      wins += tiedPositives * (negatives + tiedNegatives / 2);
      positives += tiedPositives;
      negatives += tiedNegatives;
    }
    return wins / (positives * negatives);
  };
}
