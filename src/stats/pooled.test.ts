import { expect, test } from "vitest";
import { bootstrapInterval, pooledInterval } from "./bootstrap.ts";
import { sum } from "./describe.ts";
import { pooledPairedTest } from "./paired-test.ts";

const ratio = ([hits, total]) => hits / total;

test("the interval is that of resampling whole units", () => {
  const units = Array.from({ length: 40 }, (_, i) => [i % 7, 7 + i]);
  const byKind = (sample) => [0, 1].map((k) => sample.map((unit) => unit[k]));
  expect(pooledInterval(byKind(units), ratio)).toEqual(
    bootstrapInterval(units, (sample) => ratio(byKind(sample).map(sum))),
  );
});

test("many units are grouped with their counts kept together", () => {
  const totals = Array.from({ length: 10_000 }, (_, i) => 4 * (1 + (i % 50)));
  expect(pooledInterval([totals.map((total) => total / 4), totals], ratio)).toEqual({ low: 0.25, high: 0.25 });
});

test("a side that wins all of four units has a p of 2 in 16", () => {
  const totals = [10, 20, 30, 40];
  const { difference, p } = pooledPairedTest(
    [
      [[9, 15, 20, 36], totals],
      [[5, 14, 11, 20], totals],
    ],
    ratio,
    20_000,
    0,
  );
  expect(difference).toBeCloseTo(0.8 - 0.5, 12);
  expect(p).toBeCloseTo(2 / 16, 2);
});
