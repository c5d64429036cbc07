import { expect, test } from "vitest";
import { expectClose, expected } from "../../../test/support/quality.ts";
import { fitLogistic, sigmoid } from "./logistic.ts";
import { predict } from "./problem.ts";

const { features, labels, fits } = expected("logistic");

test.each(fits)("agrees with scikit-learn at a penalty of $penalty", ({ penalty, ...solution }) => {
  const observations = features.map((row, i) => ({ features: row, targets: [Number(labels[i])] }));
  expectClose(fitLogistic(observations, penalty), solution);
});

test("stays finite on classes that a feature separates, and gives a constant no weight", () => {
  const model = fitLogistic(
    [1, 2, 3, 7, 8, 9].map((x) => ({ features: [x, 4], targets: [Number(x > 5)] })),
    0.01,
  );
  expect(model.weights[1]).toBe(0);
  expect(sigmoid(predict(model, [5, 4]))).toBeCloseTo(0.5, 9);
  expect(sigmoid(predict(model, [7, 4]))).toBeGreaterThan(0.9);
});
