import { expect, test } from "vitest";
import { toDecimals, toSignedDecimals } from "./decimals.ts";

test.each([
  [-0.0004, "0.000", "0.000"],
  [0.0004, "0.000", "0.000"],
  [-0.0006, "-0.001", "-0.001"],
  [10, "10.000", "+10.000"],
])("%d is %s, and with a sign %s", (value, plain, signed) => {
  expect([toDecimals(value, 3), toSignedDecimals(value, 3)]).toEqual([plain, signed]);
});
