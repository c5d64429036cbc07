import fc from "fast-check";
import { expect, test } from "vitest";
import { fewestPairs, pairedInterval, pairsNeeded } from "./paired-test.ts";
import { seededRandom } from "./random.ts";

/** Each way of flipping the differences' signs. */
const flipsOf = (differences) =>
  Array.from({ length: 2 ** differences.length }, (_, bits) => differences.map((d, i) => ((bits >> i) & 1 ? -d : d)));
const total = (values) => values.reduce((a, b) => a + b, 0);

test("an interval lies below a value just when the exact test of flipped signs rejects it", () => {
  const tenths = fc.integer({ min: -10, max: 10 });
  fc.assert(
    fc.property(fc.array(tenths, { minLength: 6, maxLength: 9 }), tenths, (differences, value) => {
      const shifted = differences.map((each) => each - value);
      const flips = flipsOf(shifted);
      const p = flips.filter((each) => total(each) <= total(shifted)).length / flips.length;
      const { high } = pairedInterval(
        differences.map((each) => each / 10),
        0.025,
      );
      expect(high < value / 10).toBe(p <= 0.025);
    }),
    { seed: 1 },
  );
});

test("Darwin's maize has the interval that Fisher's test gives", () => {
  // Of the 2^15 flips, 863 have a sum of 314 or more (Fisher 1935), so the lower end is 0 at about that tail.
  const differences = [49, -67, 8, 16, 6, 23, 28, 41, 14, 29, 56, 24, 75, 60, -48];
  expect(pairedInterval(differences, 0.021).low).toBeLessThan(0);
  expect(pairedInterval(differences, 0.032).low).toBeGreaterThan(0);
});

test.each([0.025, 0.0125, 0.001])("at a tail of %d, the fewest pairs give an interval, and one fewer none", (tail) => {
  const losses = Array(fewestPairs(tail)).fill(-1);
  expect(pairedInterval(losses, tail)).toEqual({ low: -1, high: -1 });
  expect(pairedInterval(losses.slice(1), tail)).toBeUndefined();
});

test("the pairs needed are those of the textbook formula for a power of 80%", () => {
  const random = seededRandom(3);
  const noise = Array.from({ length: 50 }, () => random() - 0.5);
  const differences = [...noise, ...noise.map((each) => -each)].map((each) => each + 0.03);
  const variance = total(noise.map((each) => each ** 2)) / 50;
  const textbook = ((1.96 + 0.84) ** 2 * variance) / 0.03 ** 2;
  expect(pairsNeeded(differences, pairedInterval(differences, 0.025)) / textbook).toBeCloseTo(1, 0.7);
});
