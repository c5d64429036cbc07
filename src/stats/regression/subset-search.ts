import type { Problem, Regression } from "./problem.ts";

/** Correlations this close are a tie. Non-negative fits tie all the time, since weights reach 0. */
const TIE = 1e-10;

export interface Search {
  /** The features that each switch brings in. */
  switches: readonly (readonly number[])[];
  /** Subsets with more features are skipped. */
  mostFeatures: number;
}

export interface Selection {
  /** Empty if no subset's predictions vary. */
  subset: number[];
  /** The best of thousands, and so no estimate of accuracy. */
  correlation: number;
  tried: number;
}

/**
 * Fits every combination of the switches to one problem, and keeps the one whose predictions have the highest Pearson
 * correlation with the target of another. A tie goes to fewer features, and then to earlier ones.
 */
export function searchSubsets(regression: Regression, fitting: Problem, selection: Problem, search: Search): Selection {
  const { switches, mostFeatures } = search;
  const fit = regression(fitting);
  const judge = createJudge(fitting, selection);
  const best: Selection = { subset: [], correlation: -Infinity, tried: 0 };
  for (let combination = 1; combination < 2 ** switches.length; combination++) {
    const subset: number[] = [];
    for (let i = 0; i < switches.length; i++) if (combination & (1 << i)) subset.push(...switches[i]);
    if (subset.length > mostFeatures) continue;
    best.tried++;
    const correlation = judge(subset, fit(subset));
    const margin = subset.length < best.subset.length ? -TIE : TIE;
    if (correlation > best.correlation + margin) Object.assign(best, { subset, correlation });
  }
  return best;
}

/** Works out the correlation from the selection data's covariances, without making a single prediction. */
function createJudge(fitting: Problem, selection: Problem): (subset: number[], solution: number[]) => number {
  const { amongFeatures, withTargets } = selection;
  const rescale = Float64Array.from(selection.features, ({ scale }, i) => scale / fitting.features[i].scale);
  const weights = new Float64Array(rescale.length);
  return (subset, solution) => {
    let covariance = 0;
    let variance = 0;
    for (let i = 0; i < subset.length; i++) {
      const row = amongFeatures[subset[i]];
      weights[i] = solution[i] * rescale[subset[i]];
      let shared = 0;
      for (let k = 0; k < i; k++) shared += weights[k] * row[subset[k]];
      variance += weights[i] * (2 * shared + weights[i] * row[subset[i]]);
      covariance += weights[i] * withTargets[0][subset[i]];
    }
    return variance > 0 ? covariance / Math.sqrt(variance) : Number.NaN;
  };
}
