import { factor, gather, solve } from "./cholesky.ts";
import type { Regression } from "./problem.ts";

/** Minimises the mean squared error plus `penalty` times the squared weights of the standardized features. */
export function ridge(penalty: number): Regression {
  return ({ amongFeatures, withTargets: [withTarget] }) => {
    const penalized = amongFeatures.map((row, i) => row.with(i, row[i] + penalty));
    return (subset) =>
      solve(
        factor(gather(penalized, subset)),
        subset.map((feature) => withTarget[feature]),
      );
  };
}
