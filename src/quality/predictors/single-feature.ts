// The baseline that a predictor has to beat: the best of its own features, alone.
import { groupBy, mean, standardDeviation } from "../../stats/describe.ts";
import { orNull } from "../../stats/estimate.ts";
import { correlation, type Level, toGrid } from "../../stats/grid.ts";
import type { Judged } from "./methods.ts";

export interface SingleFeature {
  index: number;
  /** Turned so that higher is better. */
  scoreOf(summary: Judged): number;
}

/**
 * Returns how to choose, by some summaries' human scores, the feature that follows them most closely at a level.
 * Folds may choose differently, so each feature is first put on one scale, which takes no human score.
 */
export function singleFeatureChooser(all: readonly Judged[]): (seen: readonly Judged[], level: Level) => SingleFeature {
  const topics = groupBy(all, ({ topic }) => topic);
  const standardized = all[0].features.map((_, i) => {
    const centres = new Map([...topics].map(([topic, own]) => [topic, mean(own.map(({ features }) => features[i]))]));
    const centred = ({ topic, features }: Judged): number => features[i] - (centres.get(topic) as number);
    const spread = standardDeviation(all.map(centred)) || 1;
    return (summary: Judged): number => centred(summary) / spread;
  });
  return (seen, level) => {
    const human = toGrid(seen, ({ targets }) => targets[0]);
    const correlations = standardized.map(
      (_, i) =>
        orNull(
          correlation(
            toGrid(seen, ({ features }) => features[i]),
            human,
            { level, coefficient: "pearson" },
          ),
        ) ?? 0,
    );
    const strengths = correlations.map(Math.abs);
    const index = strengths.indexOf(Math.max(...strengths));
    return { index, scoreOf: (summary) => (correlations[index] < 0 ? -1 : 1) * standardized[index](summary) };
  };
}
