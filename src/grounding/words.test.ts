// From the facts about words to their features and reasons, and from people's marks to labels.
import { expect, test } from "vitest";
import { labelsOf } from "./labels.ts";
import { reasonsFor } from "./reasons.ts";
import { heldOutRisks } from "./training.ts";
import { wordFeatures } from "./word-features.ts";

const reading = (p) => ({ logProb: Math.log(p) });
const word = (facts = {}) => ({
  sentence: 0,
  absent: 0,
  inClosest: true,
  full: reading(0.3),
  empty: reading(0.05),
  ...facts,
});

test("means nearby and over the sentence stop at the sentence's end", () => {
  const words = [word({ absent: 1 }), word(), word(), word({ sentence: 1 })];
  expect(wordFeatures(words, ["absent", "absent.nearby", "absent.sentence"])).toEqual([
    [1, expect.closeTo(1 / 2.19, 12), 1 / 3],
    [0, expect.closeTo(0.7 / 2.4, 12), 1 / 3],
    [0, expect.closeTo(0.49 / 2.19, 12), 1 / 3],
    [0, 0, 0],
  ]);
});

test.each([
  [
    { absent: 1, empty: reading(0.3) },
    0.9,
    /not have this word, and the model would have written this without the article/,
  ],
  [{ absent: 1, isNumber: true }, 0.9, /^the article does not have this number$/],
  [{ inClosest: false, full: reading(0.04) }, 0.9, /in another context, and the article makes it no likelier/],
  [{}, 0.9, /sentence as a whole/],
  [{ probe: Math.log(0.6) }, 0.1, /one sentence of the article is enough/],
  [{ absent: 1, inClosest: false }, 0.1, /does not have this word, but/],
])("the reason for %j at a risk of %d", (facts, risk, reason) => {
  expect(reasonsFor([word(facts)], [risk])[0]).toMatch(reason);
});

test("a held-out risk owes nothing to the labels of its own source", () => {
  const words = Array.from({ length: 200 }, (_, i) => ({ group: i % 10, positive: i % 7 < 3, features: { x: i % 7 } }));
  const flipped = words.map((each) => (each.group === 0 ? { ...each, positive: !each.positive } : each));
  const [before, after] = [words, flipped].map((some) => heldOutRisks(some, ["x"]));
  const ofFirst = (risks) => risks.filter((_, i) => i % 10 === 0);
  expect(ofFirst(after)).toEqual(ofFirst(before));
  expect(after).not.toEqual(before);
});

const summary = " Two  boats sank.";

test.each([
  { unsupported: [0, 1, 0] },
  { unsupported: [false, true, false] },
  { Unsupported: "[False, True, False]" },
  { unsupported: "0 1 0" },
  { unsupported: "[0. 1. 0.]" },
  { unsupported: [{ start: 4, end: 8 }] },
  { unsupported: "[{'start': 6, 'end': 12}]" },
  { unsupported: null, word_votes: [1, 2, 0] },
])("reads the labels %j", (labels) => {
  expect(labelsOf({ summary, ...labels }, 2)).toEqual([false, true, false]);
});

test.each([
  [{}, "has no labels"],
  [{ unsupported: "" }, 'holds ""'],
  [{ unsupported: [0, 1] }, "2 label(s), but the summary has 3"],
  [{ unsupported: [0, 3, 0] }, 'votes go in "word_votes"'],
  [{ word_votes: [0, null, 0] }, "holds null"],
  [{ unsupported: [{ start: 4, end: 99 }] }, "Span 1"],
])("refuses the labels %j", (labels, message) => {
  expect(() => labelsOf({ summary, ...labels }, 2)).toThrow(message);
});
