import { dot, mean, standardDeviation } from "../describe.ts";
import { standardize } from "./problem.ts";

/** The fit ends when no weight moves by more than this share of the target's standard deviation. */
const TOLERANCE = 1e-7;
const MOST_SWEEPS = 10_000;

/**
 * The weights that minimise half the mean squared error plus `penalty` times their absolute sum, by coordinate descent,
 * with a free intercept. Columns are standardized for the fit, and the weights are of the columns as they were given.
 */
export function lasso(columns: readonly (readonly number[])[], target: readonly number[], penalty: number): number[] {
  const features = columns.map(standardize);
  const centre = mean(target);
  const residuals = Float64Array.from(target, (value) => value - centre);
  const weights = columns.map(() => 0);
  const settled = TOLERANCE * standardDeviation(target);

  for (let sweep = 0, moved = Infinity; sweep < MOST_SWEEPS && moved > settled; sweep++) {
    moved = 0;
    for (const [i, { values: feature }] of features.entries()) {
      const free = weights[i] + dot(feature, residuals) / target.length;
      const change = Math.sign(free) * Math.max(0, Math.abs(free) - penalty) - weights[i];
      for (let row = 0; row < residuals.length; row++) residuals[row] -= change * feature[row];
      weights[i] += change;
      moved = Math.max(moved, Math.abs(change));
    }
  }
  return weights.map((weight, i) => weight / features[i].scale);
}
