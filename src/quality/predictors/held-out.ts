// How well a way of fitting predicts summaries that it has not seen, beside simple baselines.
import { percentileInterval } from "../../stats/bootstrap.ts";
import { groupBy, mean, present, standardDeviation } from "../../stats/describe.ts";
import { type Estimate, estimate } from "../../stats/estimate.ts";
import { type Cell, correlation, type Grid, toGrid } from "../../stats/grid.ts";
import { drawSample } from "../../stats/inference.ts";
import { type Random, seededRandom } from "../../stats/random.ts";
import { predict } from "../../stats/regression/problem.ts";
import type { Judged } from "./methods.ts";
import type { Comparison, HeldOut, Predictor } from "./predictor.ts";
import { type Recipe, split, type TrainingData, train } from "./train.ts";

export const SYSTEM_FOLDS = 4;
const TOPIC_FOLDS = 2;
const RESAMPLES = 1000;

type Level = keyof HeldOut;
type Figures = Required<Pick<Predictor, "heldOut" | "bestSingle">>;
type ScoreOf = (summary: Judged) => number;

interface Fold {
  seen: Judged[];
  heldOut: Judged[];
  /** Fitted to `seen`. */
  scoreOf: ScoreOf;
}

/** Holds every summary out of one fit, which sees neither its system nor its topic, not even while choosing features. */
export function fitFolds(recipe: Recipe, data: TrainingData, random: Random, afterFit?: () => void): Fold[] {
  const { summaries, fitting } = data;
  const topicFolds = split(summaries, "topic", TOPIC_FOLDS, random).map(
    (part) => new Set(part.map(({ topic }) => topic)),
  );
  return split(summaries, "system", SYSTEM_FOLDS, random).flatMap((part) => {
    const systems = new Set(part.map(({ system }) => system));
    return topicFolds.map((topics): Fold => {
      const mayBeSeen = ({ system, topic }: Cell): boolean => !systems.has(system) && !topics.has(topic);
      const [seen, heldOut] = [summaries.filter(mayBeSeen), part.filter(({ topic }) => topics.has(topic))];
      const model = train(recipe, { summaries: seen, fitting: fitting?.filter(mayBeSeen) }, random);
      afterFit?.();
      return { seen, heldOut, scoreOf: ({ features }) => predict(model, features) };
    });
  });
}

export function heldOutScores(folds: readonly Fold[]): Map<Judged, number> {
  return new Map(folds.flatMap(({ heldOut, scoreOf }) => heldOut.map((summary) => [summary, scoreOf(summary)])));
}

/** Averages over several random splits, and gives the first one's `predictions`. Intervals resample systems and topics. */
export function evaluateHeldOut(
  recipe: Recipe,
  data: TrainingData,
  rouge2: Map<Judged, number> | undefined,
  { repeats, seed, onProgress }: { repeats: number; seed: number; onProgress?(share: number): void },
): Figures & { predictions: Map<Judged, number> } {
  const random = seededRandom(seed);
  let fits = 0;
  const afterFit = (): void => onProgress?.(++fits / (repeats * SYSTEM_FOLDS * TOPIC_FOLDS));
  const splits = Array.from({ length: repeats }, () => fitFolds(recipe, data, random, afterFit));
  const predictions = splits.map(heldOutScores);
  const gridOf = (scores: Map<Judged, number>): Grid => toGrid(data.summaries, (cell) => scores.get(cell) as number);
  const human = toGrid(data.summaries, ({ targets }) => targets[0]);
  const features = onOneScale(data.summaries);

  function compare(level: Level): [Comparison, Figures["bestSingle"][Level]] {
    const choices = splits.map((folds) => folds.map((fold) => ({ ...fold, ...bestOf(features, fold.seen, level) })));
    const contenders = [predictions, rouge2 ? [rouge2] : [], choices.map(heldOutScores)].map((all) => all.map(gridOf));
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
    const timesChosen = groupBy(choices.flat(), ({ index }) => index);
    const [[{ index }]] = [...timesChosen.values()].sort((a, b) => b.length - a.length);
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
    predictions: predictions[0],
  };
}

/** Folds may choose different features as their best, so each is put on one scale, which takes no human score. */
function onOneScale(all: readonly Judged[]): ScoreOf[] {
  const topics = groupBy(all, ({ topic }) => topic);
  return all[0].features.map((_, i) => {
    const centres = new Map([...topics].map(([topic, own]) => [topic, mean(own.map(({ features }) => features[i]))]));
    const centred: ScoreOf = ({ topic, features }) => features[i] - (centres.get(topic) as number);
    const spread = standardDeviation(all.map(centred)) || 1;
    return (summary) => centred(summary) / spread;
  });
}

/** The feature that follows some summaries' human scores most closely, turned so that higher is better. */
function bestOf(features: ScoreOf[], seen: readonly Judged[], level: Level): { index: number; scoreOf: ScoreOf } {
  const human = toGrid(seen, ({ targets }) => targets[0]);
  const grids = features.map((_, i) => toGrid(seen, (summary) => summary.features[i]));
  const correlations = grids.map((grid) => correlation(grid, human, { level, coefficient: "pearson" }) || 0);
  const strengths = correlations.map(Math.abs);
  const index = strengths.indexOf(Math.max(...strengths));
  return { index, scoreOf: (summary) => (correlations[index] < 0 ? -1 : 1) * features[index](summary) };
}
