import { expect, test } from "vitest";
import { topIndices } from "./describe.ts";

test.each([
  [1, [1]],
  [3, [1, 4, 2]],
  [9, [1, 4, 2, 3, 0, 5]],
])("the top %i come highest first, and the earlier of two equals first", (count, expected) => {
  expect(topIndices([1, 3, 2, 2, 3, -Infinity], count)).toEqual(expected);
});
