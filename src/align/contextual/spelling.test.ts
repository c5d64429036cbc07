import { expect, test } from "vitest";
import { spelledTogether } from "./spelling.ts";

const wordsOf = (text) => text.split(" ").map((word, index) => ({ index, text: word, tokens: 1 }));

/** The parts of the longest group, as they are written, the leading part first. */
function partsOf(word, text) {
  const [whole, parts] = [wordsOf(word), wordsOf(text)];
  const groups = spelledTogether({ summary: whole, source: parts });
  const mirrored = spelledTogether({ summary: parts, source: whole });
  expect(mirrored).toEqual(groups.map((group) => group.map(([j, i]) => [i, j])));
  const [longest = []] = groups.sort((a, b) => b.length - a.length);
  return longest.map(([, i]) => parts[i].text);
}

test.each([
  ["£4.2m", "cost £ 4.2 m in all", ["4.2", "m", "£"]],
  ["£4.2m,", "cost (£ 4.2 m).", ["4.2", "m)."]],
  ["$4.2m", "cost £ 4.2 m", ["4.2", "m"]],
  ["Healthcare.", "free health care for all", ["health", "care"]],
  ["well-known", "a well known - and rich", ["known", "well"]],
  ["well-known", "a well - known man", ["known", "well", "-"]],
  ["didn’t", "he did n't go", ["did", "n't"]],
  ["storm.", ", storm . ,", ["storm", "."]],
  ["storm.", ". storm ,", []],
  ["12", "won 1 - 2", []],
  ["healthcare", "health and care", []],
])("%s is spelled in %j by %j", (word, text, parts) => {
  expect(partsOf(word, text)).toEqual(parts);
});

test("words that meet only in a passage, and not in the source, spell nothing", () => {
  const source = [
    { index: 3, text: "health", tokens: 1 },
    { index: 40, text: "care", tokens: 1 },
  ];
  expect(spelledTogether({ summary: wordsOf("healthcare"), source })).toEqual([]);
});
