import { describe, expect, test } from "vitest";
import { expectClose, expected } from "../../../test/support/quality.ts";
import { canonical } from "./canonical.ts";
import { nonNegative } from "./non-negative.ts";
import { fitLinear, predict, toProblem } from "./problem.ts";
import { ridge } from "./ridge.ts";
import { robust } from "./robust.ts";
import { searchSubsets } from "./subset-search.ts";

const { fitting, selection, fits, searches } = expected("regressions");
const REGRESSIONS = { robust, nnls: nonNegative, cca: canonical, "system-ridge": ridge(0.1) };
const oneEach = (count) => Array.from({ length: count }, (_, i) => [i]);
const withFeatures = (rows, choose) => rows.map((row) => ({ ...row, features: choose(row.features) }));

test.each(fits)("$method on the features $subset agrees with NumPy and SciPy", ({ method, subset, solution }) => {
  const { intercept, weights } = fitLinear(REGRESSIONS[method], toProblem(fitting), subset);
  expectClose([intercept, ...subset.map((feature) => weights[feature])], solution);
});

describe.each(["robust", "nnls", "cca"])("%s", (method) => {
  const regression = REGRESSIONS[method];

  test("chooses the same subset as a plain loop", () => {
    const search = { switches: oneEach(8), mostFeatures: 8 };
    const result = searchSubsets(regression, toProblem(fitting), toProblem(selection), search);
    expectClose(result, { ...searches[method], tried: 255 });
  });

  test("predicts the same with a constant and a collinear feature added", () => {
    const padded = withFeatures(fitting, (f) => [0.7, f[0], f[5], 3 * f[0] + 2 * f[5] + 1]);
    const plain = fitLinear(regression, toProblem(fitting), [0, 5]);
    const model = fitLinear(regression, toProblem(padded), [0, 1, 2, 3]);
    expect(model.weights[0]).toBeCloseTo(0, 12);
    expectClose(
      padded.map(({ features }) => predict(model, features)),
      fitting.map(({ features }) => predict(plain, features)),
    );
  });

  test("recovers an exact line, and a constant target", () => {
    const line = (slope) => toProblem([1, 2, 3, 5, 8, 9].map((x) => ({ features: [x], targets: [4 + slope * x] })));
    for (const slope of [2, 0])
      expectClose(fitLinear(regression, line(slope), [0]), { intercept: 4, weights: [slope] });
  });

  test("breaks a tie for the fewest and earliest features, and keeps to the limit", () => {
    const [a, b] = [fitting, selection].map((rows) => toProblem(withFeatures(rows, (f) => [1, f[0], 2 * f[0]])));
    const rising = { ...a, withTargets: a.withTargets.map((row) => row.map(Math.abs)) };
    const result = searchSubsets(regression, rising, b, { switches: oneEach(3), mostFeatures: 2 });
    expect(result).toMatchObject({ subset: [1], tried: 6 });
  });
});

test("robust regression ignores an outlier that least squares follows", () => {
  const problem = toProblem(oneEach(12).map(([x]) => ({ features: [x], targets: [x === 9 ? 90 : 1 + x] })));
  expectClose(fitLinear(robust, problem, [0]), { intercept: 1, weights: [1] });
  expect(fitLinear(canonical, problem, [0]).weights[0]).toBeGreaterThan(2);
});
