import { expect, test } from "vitest";
import { tagWords } from "./words.ts";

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
