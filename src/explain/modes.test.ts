import { describe, expect, test } from "vitest";
import { distanceBetween } from "../scoring/distribution.ts";
import { modeOf } from "../scoring/modes.ts";
import { isFusion, isHard, ModeTally } from "./modes.ts";
import { createCleaner } from "./paper-code.ts";

test("the map has four regions, and its boundaries and strips are mixed", () => {
  const xs = [0, 0.49, 0.5, 0.51, 1.49, 1.5, 1.51, 2];
  const map = xs.toReversed().map((empty) => xs.map((lm) => modeOf({ lm, empty }).replace("mixed", "..")).join(" "));
  expect(map).toEqual([
    "PT PT .. CT CT CT CT CT",
    "PT PT .. CT CT CT CT CT",
    ".. .. .. CT CT CT CT CT",
    ".. .. .. CT CT CT CT CT",
    ".. .. .. CT CT CT CT CT",
    ".. .. .. .. .. .. .. ..",
    "LM LM .. .. .. .. FT FT",
    "LM LM .. .. .. .. FT FT",
  ]);
});

test("a third model counts only when it is nearer", () => {
  expect(modeOf({ lm: 1.9, empty: 0.1, other: 0.2 })).toBe("LM");
  expect(modeOf({ lm: 0.2, empty: 1.9, other: 1.9 })).toBe("PT");
});

test("a decision is hard in mode CT when no sentence reaches 0.5", () => {
  expect([isHard("CT", [0.1, 0.499]), isHard("CT", [0.1, 0.5]), isHard("PT", [0.1]), isHard("CT", undefined)]).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test("a pair fuses when it beats an insufficient best sentence by more than 0.3", () => {
  expect([
    isFusion(0.551, [0.25, 0]),
    isFusion(0.549, [0.25, 0]),
    isFusion(0.3, [0, 0]),
    isFusion(1, [0.5, 0]),
  ]).toEqual([true, false, false, false]);
});

test("shares leave out punctuation", () => {
  const tally = new ModeTally();
  tally.add([
    { pos: "NOUN", mode: "CT" },
    { pos: "PUNCT", mode: "LM" },
    { pos: "DET", mode: "LM" },
  ]);
  expect([tally.all, [...tally.byPos.keys()]]).toEqual([{ LM: 1, CT: 1, PT: 0, FT: 0, mixed: 0 }, ["NOUN", "DET"]]);
});

test("probability on tokens that the summarizer lacks counts toward the distance", () => {
  expect(distanceBetween(Float32Array.of(0.75, 0.25), Float32Array.of(0.25, 0.25))).toBe(1);
});

describe("the released preset's cleaning", () => {
  const pieces = [".", "Ġ.", "cat", "Ġcat", "Ġdog", "rare", "<mask>"];
  const idOf = (piece) => (pieces.includes(piece) ? pieces.indexOf(piece) : undefined);
  const clean = (p) => [...createCleaner({ pieces, idOf }, pieces.length)(Float32Array.from(p, Math.log))];

  test("sharpens, drops the full stop and the mask, merges spacings, floors and renormalises", () => {
    // Squared, these are .09, .01, .01, .04, .04, .000001 and .009801, which add up to .199802.
    const [stop, cat, dog] = [0.01, 0.05, 0.04].map((square) => square / 0.199802 - 1e-4);
    const expected = [stop, 0, cat, 0, dog, 0, 0].map((p) => expect.closeTo(p / (stop + cat + dog), 6));
    expect(clean([0.3, 0.1, 0.1, 0.2, 0.2, 0.001, 0.099])).toEqual(expected);
  });

  test("gives the full stop, not NaN, when nothing is left", () => {
    expect(clean([0.994, 0.001, 0.001, 0.001, 0.001, 0.001, 0.001])).toEqual([1, 0, 0, 0, 0, 0, 0]);
  });
});
