import { expect, test } from "vitest";
import { withOneProbe } from "./one-probe.ts";

test("a stored decision is judged by its restarted probes, and keeps the others", () => {
  const stored = { id: 1, decisions: [{ sentenceP: [0.1] }, { sentenceP: [0.2], restartedP: [0.9] }] };
  const today = { id: 1, decisions: [{ sentenceP: [0.1] }, { sentenceP: [0.9], wholePrefixP: [0.2] }] };
  expect(withOneProbe(stored)).toEqual(today);
  expect(withOneProbe(today)).toEqual(today);
});

test.each([{}, { decisions: "none" }, { decisions: [null, "Ship it."] }])(
  "a user's own %j stays as it is",
  (record) => {
    expect(withOneProbe(record)).toEqual(record);
  },
);
