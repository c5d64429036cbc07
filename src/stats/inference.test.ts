import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expectClose, expected } from "../../test/support/quality.ts";
import { COEFFICIENTS } from "./coefficients.ts";
import { correlation } from "./grid.ts";
import {
  bootstrapCorrelation,
  fisherInterval,
  normalCriticalValue,
  permutationTest,
  studentPValue,
  williamsTest,
} from "./inference.ts";
import { pairedTest } from "./paired-test.ts";

const { grids, results, resamples, student, normal, paired } = expected("correlations");
const [first, second, human] = grids.map((grid) => grid.map((row) => row.map((score) => score ?? Number.NaN)));
const ends = ({ low, high }) => [low, high];

describe.each(results)("$coefficient at the $level level, with ties and missing scores", (wanted) => {
  test("agrees with nlpstats on the value, Fisher's interval and Williams's test", () => {
    expectClose(correlation(first, human, wanted), wanted.value);
    expectClose(ends(fisherInterval(first, human, wanted, 0.9)), wanted.fisher);
    expectClose(williamsTest(first, second, human, wanted), wanted.williams);
  });

  test("agrees with nlpstats on resampling, given the same random numbers", () => {
    const options = (resample) => ({ resample, resamples, confidence: 0.95, seed: 0 });
    for (const [units, interval] of Object.entries(wanted.bootstrap)) {
      expectClose(ends(bootstrapCorrelation(first, human, wanted, options(units))), interval);
    }
    for (const [units, p] of Object.entries(wanted.permutation)) {
      expectClose(permutationTest(first, second, human, wanted, options(units)), p);
    }
  });
});

test("the distributions agree with SciPy", () => {
  for (const [t, freedom, p] of student) expectClose(studentPValue(t, freedom), p);
  for (const [confidence, z] of normal) expectClose(normalCriticalValue(confidence), z);
});

test("the paired test approaches SciPy's exact one, and finds nothing between equal systems", () => {
  expect(pairedTest([paired.differences], 200_000, 0)).toBeCloseTo(paired.p, 2);
  expect(pairedTest([[0, 0, 0]], 100, 0)).toBe(1);
});

test("the fast Kendall's tau equals a count over all pairs", () => {
  const points = fc.array(fc.tuple(fc.nat(6), fc.nat(6)), { maxLength: 60, size: "max" });
  fc.assert(
    fc.property(points, (list) => {
      const signs = list.flatMap((a) => list.map((b) => [Math.sign(a[0] - b[0]), Math.sign(a[1] - b[1])]));
      const total = (i, k) => signs.reduce((sum, sign) => sum + sign[i] * sign[k], 0);
      const [x, y] = [0, 1].map((side) => list.map((point) => point[side]));
      expect(COEFFICIENTS.kendall(x, y).toFixed(9)).toBe(
        (total(0, 1) / Math.sqrt(total(0, 0) * total(1, 1))).toFixed(9),
      );
    }),
  );
});

test("a constant has no correlation, even when rounding error disturbs it", () => {
  expect(COEFFICIENTS.pearson([0.1 + 0.2, 0.3, 0.3], [1, 2, 3])).toBeNaN();
});

test("a metric and a multiple of it do not differ", () => {
  const doubled = first.map((row) => row.map((score) => 2 * score));
  expect(williamsTest(first, doubled, human, { level: "system", coefficient: "pearson" })).toBe(1);
});
