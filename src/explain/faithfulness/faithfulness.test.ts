import { expect, test } from "vitest";
import { seededRandom } from "../../stats/random.ts";
import { BASELINES, rankByScore, takeWindows } from "./rankings.ts";
import { cellOf, queriesFor, SETTINGS } from "./settings.ts";
import { tabulate } from "./table.ts";

// An opening token, two sentences of two and four tokens, and a closing token.
const offsets = [null, ...[0, 1, 2, 3, 4, 5].map((start) => ({ start, end: start + 1 })), null];
const frame = { ids: [0, 11, 12, 13, 14, 15, 16, 2], offsets, content: { start: 1, end: 7 } };
const sentences = [
  { start: 0, end: 2 },
  { start: 2, end: 6 },
];

test("ranks the source alone, by absolute score with ties to the later, and sentences by their mean", () => {
  expect(rankByScore({ frame, sentences }, [9, -3, 1, 1, 2, 2, 2, 9])).toEqual({
    positions: [1, 6, 5, 4, 3, 2],
    sentences: [0, 1],
  });
});

test("the random baseline does not favour short sentences", () => {
  const random = seededRandom(0);
  const firsts = Array.from({ length: 2000 }, () => BASELINES.random({ frame, sentences }, random).sentences[0]);
  expect(firsts.filter((first) => first === 0).length / 2000).toBeCloseTo(0.5, 1);
});

test.each([
  [0, []],
  [1, [5]],
  [2, [4, 5]],
  [4, [1, 4, 5, 6]],
  [5, [1, 2, 4, 5, 6]],
  [16, [1, 2, 3, 4, 5, 6]],
])("a budget of %i tokens counts neighbours, and leaves the special tokens", (budget, expected) => {
  expect(takeWindows([5, 6, 1, 3, 2, 4], frame.content, budget)).toEqual(expected);
});

test("each setting builds its input", () => {
  const material = { frame, sentences, fillerToken: 1, comma: [6], excerpt: (ids) => ({ ids }) };
  const input = (name, budget) =>
    SETTINGS[name].input(material, { positions: [5, 1], sentences: [2, 0, 1] }, budget).ids;
  expect(input("display-tokens", 4)).toEqual([0, 11, 6, 14, 15, 16, 2]);
  expect(input("remove-tokens", 2)).toEqual([0, 11, 12, 13, 1, 1, 16, 2]);
  expect(input("display-sentences", 2)).toEqual([2, 0]);
  expect([1, 4].map((budget) => input("remove-sentences", budget))).toEqual([[0, 1], [1]]);
});

test("trials with the same input share a pass", () => {
  const trials = [
    [1, 0],
    [2, 0],
    [1, 3],
    [1, 0],
  ].map(([id, step]) => ({ input: { ids: [id] }, step }));
  expect(queriesFor(trials, []).map(({ input, steps }) => [input.ids, steps])).toEqual([
    [[1], [0, 3]],
    [[2], [0]],
  ]);
});

test("decisions count equally, intervals draw documents, and differences are paired", () => {
  // Method b always lowers the loss by 1 more than a does, while the documents differ by far more than that.
  const documents = [
    [1, 10],
    [3, 2],
  ].map(([decisions, fall]) => ({
    decisions,
    totals: new Map(
      [0, 1, 2, 3, 4].flatMap((budget) =>
        ["a", "b"].map((method, extra) => [
          cellOf("display-sentences", method, budget),
          decisions * (budget === 0 ? 20 : 20 - fall - extra),
        ]),
      ),
    ),
  }));
  const { methods, differences } = tabulate(documents, "display-sentences", ["a", "b"], {});
  expect(methods[0].change).toEqual({ value: -4, low: -10, high: -2 });
  expect(differences).toEqual([{ methods: ["b", "a"], advantage: { value: 1, low: null, high: null } }]);
  const enough = tabulate([...documents, ...documents, ...documents], "display-sentences", ["a", "b"], {});
  expect(enough.differences[0].advantage).toEqual({ value: 1, low: 1, high: 1 });
  const alone = tabulate(documents.slice(1), "display-sentences", ["a"], {});
  expect(alone.methods[0].change).toEqual({ value: -2, low: null, high: null });
});
