import { expect, test } from "vitest";
import { findWords, splitWords, tagSummary, tagWords } from "./words.ts";

test("a very long word stays one word, and the words after it keep their places and tags", async () => {
  const long = "é".repeat(1000);
  const text = `See ${long} and ${"1".repeat(100_000)} the dam.`;
  const words = (await tagWords(text)).map(({ start, end, pos }) => [text.slice(start, end), pos]);
  expect(words[1][0]).toBe(long);
  expect(words.slice(-3)).toEqual([
    ["the", "DET"],
    ["dam", "NOUN"],
    [".", "PUNCT"],
  ]);
});

const ENGLISH =
  "Ursula von der Leyen met Charles de Gaulle's heirs in Berlin, and the storm that hit the city was over.";
const GERMAN = "Der Regen in Berlin ist vorbei, und die Fähre wird nicht fahren, weil eine Welle gebrochen ist.";
const SWAHILI =
  "Kivuko cha kisiwa kitasimama Jumapili kwa sababu ya hitilafu. Wahandisi wanatarajia matengenezo kuchukua wiki tatu. ";

test.each([
  ["Storm hits Berlin", ENGLISH, true],
  ["Storm hits Berlin", GERMAN, true],
  ["Storm hits Berlin", "柏林遭遇风暴。", true],
  ["Ursula von der Leyen met de Gaulle", ENGLISH, true],
  ["Regen in Berlin", GERMAN, false],
  [GERMAN, ENGLISH, false],
  ["Kivuko kitasimama wiki tatu", SWAHILI.repeat(3), false],
  ["柏林遭遇风暴。", ENGLISH, false],
])("whether %s gets English tags, beside %s: %s", async (summary, source, isTagged) => {
  const tags = (await tagSummary(summary, source)).map(({ pos }) => pos);
  expect(tags.some((tag) => tag !== "X" && tag !== "PUNCT")).toBe(isTagged);
});

test("a script without spaces has real words, except where a word is a run between white space", async () => {
  const text = "今天北京下雨。 आज बारिश हुई।";
  const textsOf = (spans) => spans.map(({ start, end }) => text.slice(start, end));
  const tagged = await tagSummary(text, text);
  expect(textsOf(tagged)).toEqual(["今天", "北京", "下雨", "。", "आज", "बारिश", "हुई", "।"]);
  expect(tagged.map(({ pos }) => pos).join(" ")).toBe("X X X PUNCT X X X PUNCT");
  expect(textsOf(findWords(text))).toEqual(["今天", "北京", "下雨", "आज", "बारिश", "हुई"]);
  expect(textsOf(splitWords(text))).toEqual(["今天北京下雨。", "आज", "बारिश", "हुई।"]);
});
