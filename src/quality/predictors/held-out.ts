import { percentileInterval } from "../../stats/bootstrap.ts";
import { groupBy, mean, present } from "../../stats/describe.ts";
import { type Estimate, estimate } from "../../stats/estimate.ts";
import { type Cell, correlation, type Grid, toGrid } from "../../stats/grid.ts";
import { drawSample } from "../../stats/inference.ts";
import { type Random, seededRandom } from "../../stats/random.ts";
import { predict } from "../../stats/regression/problem.ts";
import type { Judged } from "./methods.ts";
import { singleFeatureChooser } from "./single-feature.ts";
import { type Recipe, split, type TrainingData, train } from "./train.ts";

export const SYSTEM_FOLDS = 4;
const TOPIC_FOLDS = 2;
const RESAMPLES = 1000;

/** Pearson correlations with the human score. ROUGE-2 is absent if the records give no way to work it out. */
export interface Comparison {
  predictor: Estimate;
  rouge2?: Estimate;
  /** The predictor's less ROUGE-2's, on the same resamples. */
  gain?: Estimate;
}

export interface HeldOut {
  system: Comparison;
  summary: Comparison;
}

/** At each level, the one feature that did best on what each fit saw, judged on what that fit did not see. */
export type BestSingle = Record<
  keyof HeldOut,
  {
    /** The one that was chosen most often. */
    feature: string;
    correlation: Estimate;
    /** The predictor's less this, on the same resamples. */
    gain: Estimate;
  }
>;

export interface HeldOutOptions {
  repeats: number;
  seed: number;
  onProgress?(share: number): void;
  /** Receives each summary's held-out prediction under the first split. */
  onPredictions?(predictions: Map<Judged, number>): void;
}

/** Scores every summary by a model that saw neither its system nor its topic, not even while choosing features. */
export function crossPredict(
  recipe: Recipe,
  { summaries, fitting }: TrainingData,
  random: Random,
  afterFit?: (seen: Judged[], heldOut: Judged[]) => void,
): Map<Judged, number> {
  const predictions = new Map<Judged, number>();
  const isIn = (part: Judged[], by: keyof Cell): ((cell: Cell) => boolean) => {
    const names = new Set(part.map((cell) => cell[by]));
    return (cell) => names.has(cell[by]);
  };
  const topicFolds = split(summaries, "topic", TOPIC_FOLDS, random).map((part) => isIn(part, "topic"));
  for (const fold of split(summaries, "system", SYSTEM_FOLDS, random)) {
    const hasHeldOutSystem = isIn(fold, "system");
    for (const hasHeldOutTopic of topicFolds) {
      const mayBeSeen = (cell: Cell): boolean => !hasHeldOutSystem(cell) && !hasHeldOutTopic(cell);
      const [seen, heldOut] = [summaries.filter(mayBeSeen), fold.filter(hasHeldOutTopic)];
      const model = train(recipe, { summaries: seen, fitting: fitting?.filter(mayBeSeen) }, random);
      for (const summary of heldOut) predictions.set(summary, predict(model, summary.features));
      afterFit?.(seen, heldOut);
    }
  }
  return predictions;
}

/** Averages over several random splits. The intervals resample both systems and topics. */
export function evaluateHeldOut(
  recipe: Recipe,
  data: TrainingData,
  rouge2: Map<Judged, number> | undefined,
  { repeats, seed, onProgress, onPredictions }: HeldOutOptions,
): { heldOut: HeldOut; bestSingle: BestSingle } {
  const random = seededRandom(seed);
  let fits = 0;
  const splits = Array.from({ length: repeats }, () => {
    const folds: { seen: Judged[]; heldOut: Judged[] }[] = [];
    const predictions = crossPredict(recipe, data, random, (seen, heldOut) => {
      folds.push({ seen, heldOut });
      onProgress?.(++fits / (repeats * SYSTEM_FOLDS * TOPIC_FOLDS));
    });
    return { folds, predictions };
  });
  onPredictions?.(splits[0].predictions);
  const gridOf = (scores: Map<Judged, number>): Grid => toGrid(data.summaries, (cell) => scores.get(cell) as number);
  const human = toGrid(data.summaries, ({ targets }) => targets[0]);
  const choose = singleFeatureChooser(data.summaries);

  function compare(level: keyof HeldOut): [Comparison, BestSingle[keyof HeldOut]] {
    const choices = splits.map(({ folds }) => folds.map(({ seen, heldOut }) => ({ heldOut, ...choose(seen, level) })));
    const singles = choices.map(
      (folds) => new Map(folds.flatMap(({ heldOut, scoreOf }) => heldOut.map((each) => [each, scoreOf(each)]))),
    );
    const contenders = [splits.map(({ predictions }) => predictions), rouge2 ? [rouge2] : [], singles].map((maps) =>
      maps.map(gridOf),
    );
    const measure = (sample: (grid: Grid) => Grid): number[] => {
      const sampledHuman = sample(human);
      return contenders.map((grids) =>
        mean(present(grids.map((grid) => correlation(sample(grid), sampledHuman, { level, coefficient: "pearson" })))),
      );
    };
    const observed = measure((grid) => grid);
    const resampling = seededRandom(seed);
    const draws = Array.from({ length: RESAMPLES }, () => measure(drawSample(human, "both", resampling)));
    const of = (figure: (correlations: number[]) => number): Estimate =>
      estimate(figure(observed), percentileInterval(draws.map(figure)));
    // A predictor of one feature differs from it by rounding error, which is no gain.
    const gain = ([predictor, , single]: number[]): number =>
      Math.abs(predictor - single) < 1e-9 ? 0 : predictor - single;
    const [[{ index }]] = [...groupBy(choices.flat(), ({ index }) => index).values()].sort(
      (a, b) => b.length - a.length,
    );
    return [
      {
        predictor: of(([predictor]) => predictor),
        ...(rouge2 && { rouge2: of(([, rouge2]) => rouge2), gain: of(([predictor, rouge2]) => predictor - rouge2) }),
      },
      { feature: recipe.features[index], correlation: of(([, , single]) => single), gain: of(gain) },
    ];
  }

  const [system, summary] = [compare("system"), compare("summary")];
  return {
    heldOut: { system: system[0], summary: summary[0] },
    bestSingle: { system: system[1], summary: summary[1] },
  };
}
