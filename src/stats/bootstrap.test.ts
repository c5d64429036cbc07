import { expect, test } from "vitest";
import { bootstrapInterval, meanOfSums, percentileInterval, pooledInterval } from "./bootstrap.ts";
import { seededRandom, shuffled } from "./random.ts";

const average = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

test("a seed fixes the sequence, and neighbouring seeds give unrelated, uniform numbers", () => {
  const draw = (seed, length) => Array.from({ length }, seededRandom(seed));
  expect(draw(7, 5)).toEqual(draw(7, 5));
  const firstDraws = Array.from({ length: 10_000 }, (_, seed) => draw(seed, 1)[0]);
  for (const values of [firstDraws, draw(0, 10_000)]) {
    for (let tenth = 0; tenth < 10; tenth++) {
      const count = values.filter((value) => Math.floor(10 * value) === tenth).length;
      expect(Math.abs(count - 1000)).toBeLessThan(120);
    }
  }
});

test("every order of a shuffle is equally likely", () => {
  const random = seededRandom(1);
  const orders = Array.from({ length: 6000 }, () => shuffled(["a", "b", "c"], random).join(""));
  for (const order of ["abc", "acb", "bac", "bca", "cab", "cba"]) {
    expect(Math.abs(orders.filter((each) => each === order).length - 1000)).toBeLessThan(120);
  }
});

test("percentiles are interpolated, and undefined values are left out", () => {
  expect(percentileInterval([40, Number.NaN, 10, 30, 20], 0.5)).toEqual({ low: 17.5, high: 32.5 });
  expect(percentileInterval([Number.NaN])).toEqual({ low: Number.NaN, high: Number.NaN });
});

test("the interval of a mean is 1.96 standard errors to each side", () => {
  const coins = Array.from({ length: 400 }, (_, i) => ({ heads: i % 2 }));
  const { low, high } = bootstrapInterval(coins, (sample) => average(sample.map(({ heads }) => heads)));
  expect(low).toBeCloseTo(0.5 - 1.96 * 0.025, 2);
  expect(high).toBeCloseTo(0.5 + 1.96 * 0.025, 2);
});

test("the interval of many values' mean is the normal one, even if they come in a pattern", () => {
  const values = Array.from({ length: 100_000 }, (_, i) => i % 2);
  const { low, high } = pooledInterval([values], meanOfSums, { resamples: 4000 });
  const halfWidth = (1.96 * 0.5) / Math.sqrt(values.length);
  expect((high - low) / 2 / halfWidth).toBeCloseTo(1, 1);
  expect((high + low) / 2).toBeCloseTo(0.5, 3);
  expect(pooledInterval([values.slice(0, 50)], meanOfSums)).toEqual(bootstrapInterval(values.slice(0, 50), average));
});
