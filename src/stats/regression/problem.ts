import { dot, mean, standardDeviation } from "../describe.ts";
import type { Square } from "./cholesky.ts";

export interface Observation {
  features: readonly number[];
  /** The first is the one to be predicted. Only canonical correlation uses the others. */
  targets: readonly number[];
}

export interface Variable {
  /** Standardized. A constant variable is all zeros, with a scale of 1. */
  values: Float64Array;
  centre: number;
  scale: number;
}

/** Observations in standard units, with the correlations that all subsets of the features share. */
export interface Problem {
  size: number;
  features: Variable[];
  targets: Variable[];
  /** [feature][feature] */
  amongFeatures: Square;
  /** [target][feature] */
  withTargets: number[][];
}

/** Fits some of the features, given by index. It returns a weight for each and then any intercept, in standard units. */
export type SubsetFit = (subset: readonly number[]) => number[];

/** A way of fitting. It does once whatever work the subsets can share. */
export type Regression = (problem: Problem) => SubsetFit;

export type Named = Record<string, number>;

export interface LinearModel<Weights = number[]> {
  intercept: number;
  /** One for every feature, in the features' own units. */
  weights: Weights;
}

export function toProblem(observations: readonly Observation[]): Problem {
  const variables = (side: keyof Observation): Variable[] =>
    observations[0][side].map((_, i) => standardize(observations.map((observation) => observation[side][i])));
  const [features, targets] = [variables("features"), variables("targets")];
  return {
    size: observations.length,
    features,
    targets,
    amongFeatures: correlations(features, features),
    withTargets: correlations(targets, features),
  };
}

export function standardize(values: readonly number[]): Variable {
  const centre = mean(values);
  const scale = standardDeviation(values, centre);
  return { values: Float64Array.from(values, (value) => scale && (value - centre) / scale), centre, scale: scale || 1 };
}

export function correlations(rows: Variable[], columns: Variable[]): number[][] {
  return rows.map((row) => columns.map(({ values }) => dot(row.values, values) / values.length));
}

export function fitLinear(regression: Regression, problem: Problem, subset: readonly number[]): LinearModel {
  const solution = regression(problem)(subset);
  const [target] = problem.targets;
  const weights = problem.features.map(() => 0);
  let intercept = target.centre + target.scale * (solution[subset.length] ?? 0);
  for (const [i, feature] of subset.entries()) {
    const { centre, scale } = problem.features[feature];
    weights[feature] = (solution[i] * target.scale) / scale;
    intercept -= weights[feature] * centre;
  }
  return { intercept, weights };
}

/** `features` are in the order of the weights, which may have names. */
export function predict({ intercept, weights }: LinearModel<number[] | Named>, features: readonly number[]): number {
  return Object.values(weights).reduce((total, weight, i) => total + weight * features[i], intercept);
}
