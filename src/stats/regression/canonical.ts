import { dot, sum } from "../describe.ts";
import { factor, gather, type Square, solveLower, solveUpper } from "./cholesky.ts";
import { correlations, type Regression } from "./problem.ts";

/**
 * The mix of features that correlates best with some mix of the targets. Its sign and scale come from regressing the
 * first target on it, so with one target this is ordinary least squares.
 */
export const canonical: Regression = ({ features, targets, amongFeatures }) => {
  const amongTargets = factor(correlations(targets, targets));
  // [feature][target], once the targets are made uncorrelated. That leaves the first one as it is.
  const withWhitened = correlations(features, targets).map((row) => solveLower(amongTargets, row));

  return (subset) => {
    const lower = factor(gather(amongFeatures, subset));
    const withTargets = targets.map((_, target) => subset.map((feature) => withWhitened[feature][target]));
    const loadings = withTargets.map((row) => solveLower(lower, row));
    const mix = leadingEigenvector(timesTranspose(loadings));
    const variate = subset.map((_, i) => mix.reduce((total, share, target) => total + share * loadings[target][i], 0));
    const variance = dot(variate, variate);
    const slope = variance > 0 ? dot(variate, loadings[0]) / variance : 0;
    const scaled = variate.map((value) => value * slope);
    return solveUpper(lower, scaled);
  };
};

const timesTranspose = (rows: number[][], scale = 1): Square => rows.map((a) => rows.map((b) => scale * dot(a, b)));
const diagonalOf = (matrix: Square): number[] => matrix.map((row, i) => row[i]);

/** Squares a covariance matrix until only its leading eigenvector is left in it. */
function leadingEigenvector(matrix: Square, roundsLeft = 60): number[] {
  const trace = sum(diagonalOf(matrix));
  if (trace === 0) return matrix[0];
  const squared = timesTranspose(matrix, 1 / (trace * trace));
  const diagonal = diagonalOf(squared);
  if (sum(diagonal) < 1 - 1e-9 && roundsLeft > 0) return leadingEigenvector(squared, roundsLeft - 1);
  return squared[diagonal.indexOf(Math.max(...diagonal))];
}
