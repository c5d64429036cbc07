import { dot, mean, standardDeviation } from "../describe.ts";

/** The fit ends when no weight moves by more than this share of the target's standard deviation. */
const TOLERANCE = 1e-7;
const MOST_SWEEPS = 10_000;

/**
 * The weights that minimise half the mean squared error plus `penalty` times their absolute sum, by coordinate descent,
 * with a free intercept. Columns are standardized for the fit, and the weights are of the columns as they were given.
 */
export function lasso(columns: readonly (readonly number[])[], target: readonly number[], penalty: number): number[] {
  const spreads = columns.map((column) => standardDeviation(column) || Infinity);
  const features = columns.map((column, i) => centred(column).map((value) => value / spreads[i]));
  const residuals = centred(target);
  const weights = columns.map(() => 0);
  const settled = TOLERANCE * standardDeviation(target);

  for (let sweep = 0, moved = Infinity; sweep < MOST_SWEEPS && moved > settled; sweep++) {
    moved = 0;
    for (const [i, feature] of features.entries()) {
      const free = weights[i] + dot(feature, residuals) / target.length;
      const change = Math.sign(free) * Math.max(0, Math.abs(free) - penalty) - weights[i];
      for (let row = 0; row < residuals.length; row++) residuals[row] -= change * feature[row];
      weights[i] += change;
      moved = Math.max(moved, Math.abs(change));
    }
  }
  return weights.map((weight, i) => weight / spreads[i]);
}

function centred(values: readonly number[]): Float64Array {
  const centre = mean(values);
  return Float64Array.from(values, (value) => value - centre);
}
