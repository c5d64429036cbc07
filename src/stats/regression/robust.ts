import { dot } from "../describe.ts";
import { factor, type Square, solve, solveLower } from "./cholesky.ts";
import type { Regression } from "./problem.ts";

const BISQUARE_TUNING = 4.685;
/** The median absolute value of a standard normal variable. */
const NORMAL_MEDIAN = 0.6745;
const MOST_LEVERAGE = 0.9999;
const MOST_ROUNDS = 50;
const SETTLED = Math.sqrt(Number.EPSILON);

const hasMoved = (from: number, to: number): boolean =>
  Math.abs(to - from) > SETTLED * Math.max(Math.abs(to), Math.abs(from));

/** Tukey's bisquare by reweighted least squares, as in MATLAB's `robustfit`. Rows must outnumber weights. */
export const robust: Regression = ({ size, features, targets: [{ values: target }] }) => {
  const ones = new Float64Array(size).fill(1);
  const variables = [...features.map(({ values }) => values), ones];
  const times = (a: Float64Array, b: Float64Array): Float64Array => a.map((value, row) => value * b[row]);
  // With these at hand, each entry of the weighted normal equations is one dot product.
  const products = variables.map((a) => variables.map((b) => times(a, b)));
  const targetProducts = variables.map((variable) => times(variable, target));
  const leastSpread = 1e-6 * Math.sqrt(size / (size - 1));
  const [rowWeights, inflation, errors] = [0, 1, 2].map(() => new Float64Array(size));
  const byError = Int32Array.from(ones.keys());

  /** Leaves the factor of the normal equations in `matrix`. */
  function fitWeighted(columns: number[], matrix: Square): number[] {
    for (let i = 0; i < columns.length; i++) {
      for (let k = 0; k <= i; k++) matrix[i][k] = dot(rowWeights, products[columns[i]][columns[k]]);
    }
    const withTarget = columns.map((column) => dot(rowWeights, targetProducts[column]));
    return solve(factor(matrix), withTarget);
  }

  /** A row with high leverage pulls the fit towards itself, so its residual understates its error. */
  function measureLeverage(columns: number[], lower: Square): void {
    const point = new Float64Array(columns.length);
    for (let row = 0; row < size; row++) {
      for (let i = 0; i < columns.length; i++) point[i] = variables[columns[i]][row];
      solveLower(lower, point);
      inflation[row] = 1 / Math.sqrt(1 - Math.min(MOST_LEVERAGE, dot(point, point)));
    }
  }

  function reweigh(columns: number[], solution: number[], rank: number): void {
    errors.set(target);
    for (let i = 0; i < columns.length; i++) subtractMultiple(errors, solution[i], variables[columns[i]]);
    for (let row = 0; row < size; row++) errors[row] = Math.abs(errors[row]) * inflation[row];
    sortByValue(byError, errors);
    // The median, once the rank - 1 smallest errors are set aside.
    const median = (errors[byError[(rank + size - 2) >> 1]] + errors[byError[(rank + size - 1) >> 1]]) / 2;
    const perReach = 1 / (BISQUARE_TUNING * Math.max(median / NORMAL_MEDIAN, leastSpread));
    for (let row = 0; row < size; row++) {
      const share = errors[row] * perReach;
      const closeness = share < 1 ? 1 - share * share : 0;
      rowWeights[row] = closeness * closeness;
    }
  }

  return (subset) => {
    const columns = [...subset, features.length];
    rowWeights.fill(1);
    const lower = columns.map((): number[] => []);
    let solution = fitWeighted(columns, lower);
    const rank = lower.filter((row, i) => row[i] > 0).length;
    measureLeverage(columns, lower);
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const previous = solution;
      reweigh(columns, previous, rank);
      solution = fitWeighted(columns, lower);
      if (!solution.some((weight, i) => hasMoved(previous[i], weight))) break;
    }
    return solution;
  };
};

function subtractMultiple(from: Float64Array, multiple: number, values: Float64Array): void {
  for (let i = 0; i < from.length; i++) from[i] -= multiple * values[i];
}

/** Insertion sort, since the order hardly changes from one round to the next. */
function sortByValue(order: Int32Array, values: Float64Array): void {
  for (let i = 1; i < order.length; i++) {
    const item = order[i];
    let to = i;
    for (; to > 0 && values[order[to - 1]] > values[item]; to--) order[to] = order[to - 1];
    order[to] = item;
  }
}
