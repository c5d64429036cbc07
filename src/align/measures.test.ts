import { expect, test } from "vitest";
import { splitWords } from "../text/words.ts";
import { countLinks, countNullSteps, goldOf, measured } from "./measures.ts";
import { rowWith } from "./task.ts";

const sourceWords = splitWords("The cat saw the dog leave.");
const summaryWords = splitWords("the hound left now leave");
const gold = (record) => goldOf(record, sourceWords, summaryWords);
const picking = (...picks) => picks.map((pick) => rowWith(sourceWords.map((_, i) => Number(i === pick))));

test("links are counted as worked out by hand", () => {
  const given = gold({
    alignment: [
      [3, 0],
      [4, 1],
      [5, 2],
      [5, 4],
    ],
    possible: [[2, 2]],
  });
  // The wrong "the", a right link, a possible one, one where gold has none, and no link.
  expect(countLinks({ sourceWords, summaryWords }, picking(0, 4, 2, 4, null), given)).toEqual({
    byPosition: [2, 4],
    byType: [3, 4],
    differentWords: [2, 2],
    // 1 - (|A ∩ S| + |A ∩ P|) / (|A| + |S|) = 1 - (1 + 2) / (4 + 4)
    errorRate: [5, 8],
    repeatedLinks: [1, 4],
    spread: [4, 4],
  });
});

test("without given links, only words that occur once in the source are judged", () => {
  const derived = gold({});
  expect(derived.sure).toEqual([[], [], [], [], [5]]);
  const rows = [...picking(0, 1, 1, null), rowWith([0, 0, 0, 0.1, 0.1, 0.1])];
  const { byPosition, errorRate, spread } = countLinks({ sourceWords, summaryWords }, rows, derived);
  expect([byPosition, errorRate]).toEqual([
    [0, 1],
    [2, 2],
  ]);
  expect(spread[0]).toBeCloseTo(1 + 1 + 1 + 3);
});

test("Pharaoh's notation gives the same gold as lists", () => {
  expect(gold({ alignment: "3-0  4-1 2?2" })).toEqual(
    gold({
      alignment: [
        [3, 0],
        [4, 1],
      ],
      possible: [[2, 2]],
    }),
  );
});

test.each([
  [[[6, 0]], /link \[6, 0\], but the source has 6 words/],
  [[[0, 5]], /its summary 5/],
  [[[0, -1]], /must list word indices/],
  ["0:1", /must list word indices/],
])("the alignment %j is refused", (alignment, message) => {
  expect(() => gold({ alignment })).toThrow(message);
});

test("a null step's pick among repeats of a word is shared between them", () => {
  const columns = [[0], [1], [2, 3], [4], [5], [6, 7]];
  const nulls = [
    [0.5, 0, 0, 0.5, 0, 0],
    [0, 0, 0.9, 0, 0, 0],
    [0, 0, 0, 0, 1, 0],
  ].map((row) => rowWith(row, "null"));
  const rows = [rowWith([0, 1, 0, 0, 0, 0], "end"), ...nulls];
  expect(countNullSteps({ columns }, rows, gold({ alignment: "3-0 4-1 5-2" }))).toEqual({
    onDeleted: [1.5, 3],
    chance: [3 * (4 / 8), 3],
    deletedCovered: [2, 3],
  });
});

test("ratios are pooled over records, and are null if nothing was counted", () => {
  const { some, none } = measured([
    { some: [1, 1], none: [0, 0] },
    { some: [0, 3], none: [0, 0] },
  ]);
  expect(some).toEqual({ value: 0.25, low: 0, high: 1 });
  expect(none).toEqual({ value: null, low: null, high: null });
});
