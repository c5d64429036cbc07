import fc from "fast-check";
import { expect, test } from "vitest";
import { shortNames } from "./format.ts";

test("names that differ only in their middles keep that part", () => {
  const names = ["short", "laboratory/model-v1-tuned-on-the-news", "laboratory/model-v2-tuned-on-the-news"];
  expect(shortNames(names, 14)).toEqual(["short", "…l-v1-t…e-news", "…l-v2-t…e-news"]);
});

test("every name fits, and names that are alike stay so", () => {
  const name = fc.string({ unit: fc.constantFrom("aaaaaaaa", "b", "😀", "…") });
  const fits = fc.property(fc.array(name), (names) => {
    const short = shortNames([...names, ...names], 12);
    expect(short.filter((each) => [...each].length > 12)).toEqual([]);
    expect(short.slice(names.length)).toEqual(short.slice(0, names.length));
  });
  fc.assert(fits, { seed: 1 });
});
