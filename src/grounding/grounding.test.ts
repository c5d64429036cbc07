import fc from "fast-check";
import { expect, test } from "vitest";
import { riskOfClaims } from "./grounding.ts";

const riskOf = (risks) => riskOfClaims(risks.map((risk) => ({ risk })));

test("a summary fails exactly when a claim does, and is no safer than its riskiest claim", () => {
  const risk = fc.oneof(fc.constantFrom(0, 5000, 5001, 10_000), fc.integer({ min: 0, max: 10_000 }));
  const property = fc.property(fc.array(risk, { minLength: 1 }), (whole) => {
    const risks = whole.map((each) => each / 10_000);
    expect(riskOf(risks) > 0.5).toBe(risks.some((each) => each > 0.5));
    expect(riskOf(risks)).toBeGreaterThanOrEqual(Math.max(...risks));
    expect(riskOf(risks)).toBeLessThanOrEqual(1);
  });
  fc.assert(property, { seed: 0 });
});

test("a second error raises the risk, and sound claims never hide the first", () => {
  expect(riskOf([0.8, 0.7, 0.1])).toBeGreaterThan(riskOf([0.8, 0.1, 0.1]));
  expect(riskOf([0.8, ...Array(99).fill(0)])).toBe(0.8);
  expect(riskOf([0.3])).toBe(0.3);
});
