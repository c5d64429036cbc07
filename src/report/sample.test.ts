import { expect, test } from "vitest";
import { createSample } from "./sample.ts";

function sampleOf(count, limits, sizeOf = () => 1) {
  const sample = createSample(limits);
  let made = 0;
  for (let item = 0; item < count; item++) {
    sample.offer(() => {
      made++;
      return { item, bytes: sizeOf(item) };
    });
  }
  return { items: sample.items(), offered: sample.offered(), made };
}

test("a stream within the limits is kept whole and in order", () => {
  expect(sampleOf(5, { items: 5, bytes: 5 }).items).toEqual([0, 1, 2, 3, 4]);
});

test("a longer one is sampled evenly, and few of its items are ever made", () => {
  const { items, offered, made } = sampleOf(100_000, { items: 1000, bytes: Infinity });
  expect([items.length, offered]).toEqual([1000, 100_000]);
  expect(items).toEqual(items.toSorted((a, b) => a - b));
  // A quarter's count is binomial, with a mean of 250 and a deviation of 14.
  for (const quarter of [0, 1, 2, 3]) {
    expect(Math.abs(items.filter((item) => Math.floor(item / 25_000) === quarter).length - 250)).toBeLessThan(55);
  }
  // About k (1 + ln(n / k)) = 5,600.
  expect(made).toBeLessThan(6500);
});

test("the limit in bytes holds without favouring small items, and one item always stays", () => {
  const sizeOf = (item) => (item % 2 ? 99 : 1);
  const { items } = sampleOf(20_000, { items: Infinity, bytes: 50_000 }, sizeOf);
  expect(items.reduce((bytes, item) => bytes + sizeOf(item), 0)).toBeLessThanOrEqual(50_000);
  expect(items.filter((item) => item % 2).length / items.length).toBeCloseTo(0.5, 1);
  expect(sampleOf(3, { items: 5, bytes: 0 }).items).toHaveLength(1);
});

test("given tickets keep the lowest, and of equals the first", () => {
  const sample = createSample({ items: 3, bytes: Infinity });
  for (const [item, ticket] of [5, 2, 9, 2, 1, 2, 7].entries()) sample.offer(() => ({ item, bytes: 1 }), ticket);
  expect(sample.items()).toEqual([1, 3, 4]);
});
