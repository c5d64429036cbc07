import { option, SumscopeError } from "../../errors.ts";
import type { Cell } from "../../stats/grid.ts";
import { type Random, shuffled } from "../../stats/random.ts";
import { fitLinear, type LinearModel, type Problem, toProblem } from "../../stats/regression/problem.ts";
import { searchSubsets } from "../../stats/regression/subset-search.ts";
import { NOUVEAU_FEATURES } from "../features.ts";
import type { Judged, Method } from "./methods.ts";

export interface Recipe {
  method: Method;
  /** The names of a summary's features, in order. */
  features: string[];
  /** What a subset search may turn on and off. Without them, every feature is used. */
  switches?: number[][];
}

export interface TrainingData {
  /** What the final weights are fitted to. */
  summaries: readonly Judged[];
  /** What a search fits its subsets to, before it chooses on `summaries`. Without it, the topics are halved. */
  fitting?: readonly Judged[];
}

export interface Trained extends LinearModel {
  /** The features in use, by index. */
  subset: number[];
  subsetsTried?: number;
}

export function train(recipe: Recipe, { summaries, fitting }: TrainingData, random: Random): Trained {
  const { method, features, switches } = recipe;
  // Repeating old news enters negated, or else a fit with no negative weights could never penalise it.
  const signs = features.map((name) => (NOUVEAU_FEATURES.includes(name) ? -1 : 1));
  const signed = (values: readonly number[]): number[] => values.map((value, i) => signs[i] * value || 0);
  const problemOf = (part: readonly Judged[]): Problem => {
    if (part.length === 0) throw new SumscopeError("Too few summaries are left to fit. Give more systems and topics.");
    return toProblem(method.observe(part).map(({ features, targets }) => ({ features: signed(features), targets })));
  };

  const problem = problemOf(summaries);
  let subset = [...features.keys()];
  let subsetsTried: number | undefined;
  if (switches) {
    const [first, second] = (fitting ? [fitting, summaries] : split(summaries, "topic", 2, random)).map(problemOf);
    const smaller = first.size < problem.size ? first : problem;
    checkRoom(smaller, Math.min(...switches.map(({ length }) => length)));
    const search = { switches, mostFeatures: room(smaller) };
    ({ subset, tried: subsetsTried } = searchSubsets(method.regression, first, second, search));
  } else if (method.published) checkRoom(problem, subset.length);

  const { intercept, weights } = fitLinear(method.regression, problem, subset);
  return { intercept, weights: signed(weights), subset, subsetsTried };
}

/** With any more features than this, every human score would be fitted perfectly. */
function room({ size, targets }: Problem): number {
  return size - targets.length - 1;
}

function checkRoom(problem: Problem, featureCount: number): void {
  if (featureCount <= room(problem)) return;
  const { size, targets } = problem;
  throw new SumscopeError(
    `Too few systems: fitting ${featureCount} feature(s) to ${targets.length} human score(s) takes ` +
      `${featureCount + targets.length + 1}, and ${size} are left once a quarter is held out. ` +
      `Use fewer features or targets, or ${option("method", "summary-ridge")}.`,
  );
}

/** Deals whole systems or whole topics, at random, into parts of nearly equal size. */
export function split<Item extends Cell>(
  cells: readonly Item[],
  by: keyof Cell,
  count: number,
  random: Random,
): Item[][] {
  // Sorted first, so that the order of the records makes no difference.
  const names = shuffled([...new Set(cells.map((cell) => cell[by]))].sort(), random);
  const partOf = new Map(names.map((name, i) => [name, i % count]));
  return Array.from({ length: count }, (_, part) => cells.filter((cell) => partOf.get(cell[by]) === part));
}
