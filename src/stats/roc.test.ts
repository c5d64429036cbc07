import { expect, test } from "vitest";
import { expected } from "../../test/support/quality.ts";
import { areaUnderCurve } from "./roc.ts";

const { features, labels, areas } = expected("logistic");
const cases = labels.map((positive, group) => ({ positive, group }));
const column = (i) => features.map((row) => row[i]);

test("agrees with scikit-learn, with and without ties, and so does a gain", () => {
  for (const [i, area] of areas.entries()) expect(areaUnderCurve(cases, column(i)).value).toBeCloseTo(area, 12);
  expect(areaUnderCurve(cases, column(0), column(3)).value).toBeCloseTo(areas[0] - areas[3], 12);
});

test("copies of a case within its group do not narrow the interval", () => {
  const thrice = (items) => [...items, ...items, ...items];
  const once = areaUnderCurve(cases, column(0));
  expect(once.high - once.low).toBeGreaterThan(0.1);
  expect(areaUnderCurve(thrice(cases), thrice(column(0)))).toEqual(once);
});
