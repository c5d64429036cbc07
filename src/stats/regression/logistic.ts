import { dot } from "../describe.ts";
import { factor, solve } from "./cholesky.ts";
import { type LinearModel, type Observation, toProblem } from "./problem.ts";

const MOST_STEPS = 100;
const SETTLED = 1e-10;

export const sigmoid = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/**
 * The log-odds of a target of 0 or 1, by Newton's method. It minimises the summed log loss plus half of `penalty`
 * times the squared weights of the standardized features. Both outcomes must occur, and the penalty be above 0.
 * An `offset` is added to its observation's log-odds, and is not fitted.
 */
export function fitLogistic(
  observations: readonly (Observation & { offset?: number })[],
  penalty: number,
): LinearModel {
  const { size, features } = toProblem(observations);
  const columns = [...features.map(({ values }) => values), new Float64Array(size).fill(1)];
  const penalties = [...features.map(() => penalty), 0];
  const solution = new Float64Array(columns.length);

  for (let step = 0; step < MOST_STEPS; step++) {
    const p = Float64Array.from(observations, ({ offset = 0 }) => offset);
    for (const [i, column] of columns.entries())
      for (let row = 0; row < size; row++) p[row] += solution[i] * column[row];
    for (let row = 0; row < size; row++) p[row] = sigmoid(p[row]);
    const errors = p.map((value, row) => observations[row].targets[0] - value);
    const gradient = columns.map((column, i) => dot(column, errors) - penalties[i] * solution[i]);
    const curvature = columns.map((column, i) => {
      const weighted = column.map((value, row) => value * p[row] * (1 - p[row]));
      return columns.slice(0, i + 1).map((other, k) => dot(weighted, other) + (k === i ? penalties[i] : 0));
    });
    const move = solve(factor(curvature), gradient);
    for (const [i, change] of move.entries()) solution[i] += change;
    if (dot(move, move) < SETTLED ** 2) break;
  }

  const weights = features.map(({ scale }, i) => solution[i] / scale);
  const intercept = features.reduce((rest, { centre }, i) => rest - weights[i] * centre, solution[features.length]);
  return { intercept, weights };
}
