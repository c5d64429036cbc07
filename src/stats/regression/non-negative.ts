import { factor, gather, solve } from "./cholesky.ts";
import type { Problem, Regression } from "./problem.ts";

/** A feature whose correlation with the residual is below this cannot improve the fit. */
const NO_GAIN = 1e-11;

/** Least squares with no negative weight and a free intercept, by Lawson and Hanson's active set. */
export const nonNegative: Regression = (problem) => (subset) => {
  const { amongFeatures, withTargets } = problem;
  const weights = withTargets[0].map(() => 0);
  /** The features whose weight may be above 0. */
  const free: number[] = [];
  const withResidual = (feature: number): number =>
    free.reduce((rest, other) => rest - amongFeatures[feature][other] * weights[other], withTargets[0][feature]);

  // Lawson and Hanson's bound on the rounds, which only rounding error could reach.
  for (let round = 0; round < 3 * subset.length; round++) {
    const gains = subset.map((feature) => (weights[feature] > 0 ? 0 : withResidual(feature)));
    const most = Math.max(...gains);
    if (most <= NO_GAIN) break;
    free.push(subset[gains.indexOf(most)]);
    while (!advance(problem, free, weights));
  }
  return subset.map((feature) => weights[feature]);
};

/** Moves towards the free features' least squares fit until a weight reaches 0. Says whether it got there. */
function advance({ amongFeatures, withTargets }: Problem, free: number[], weights: number[]): boolean {
  const withTarget = free.map((feature) => withTargets[0][feature]);
  const fit = solve(factor(gather(amongFeatures, free)), withTarget);
  const rooms = free.map((feature, i) => {
    const weight = weights[feature];
    return fit[i] > 0 ? Infinity : weight && weight / (weight - fit[i]);
  });
  const step = Math.min(1, ...rooms);
  for (let i = 0; i < free.length; i++) weights[free[i]] += step * (fit[i] - weights[free[i]]);
  const blocked = rooms.lastIndexOf(step);
  if (blocked < 0) return true;
  weights[free[blocked]] = 0;
  free.copyWithin(blocked, -1).pop();
  return false;
}
