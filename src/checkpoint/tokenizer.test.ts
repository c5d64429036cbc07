import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DOCUMENTS, tiny } from "../../test/tiny.ts";
import { openRepository } from "./repository.ts";
import { Tokenizer } from "./tokenizer.ts";
import { readTokenizerFiles } from "./tokenizer-files.ts";

const load = async (name) =>
  new Tokenizer(await readTokenizerFiles(await openRepository(tiny(name), {}), name.split("-")[0]));
const [bart, t5, fromVocabulary] = await Promise.all(["bart-summarizer", "t5-summarizer", "bart-pretrained"].map(load));
const textsOf = (text, tokens) => tokens.map(({ start, end }) => text.slice(start, end));

const PARTS = [
  "The",
  "island",
  " ",
  "  ",
  "\n",
  "\t",
  "é",
  "e\u0301",
  "🍞",
  "👩‍👧",
  "東京",
  "£",
  "'s",
  "</s>",
  "<mask>",
  ".",
];
const texts = fc.array(fc.constantFrom(...PARTS), { maxLength: 12 }).map((parts) => parts.join(""));

describe.each(Object.entries({ bart, t5 }))("%s", (_, tokenizer) => {
  test("tokens are in order, split no character, and cover all but white space", () => {
    const property = fc.property(texts, (text) => {
      const tokens = tokenizer.encode(text);
      const starts = tokens.map(({ start }) => start);
      expect(starts).toEqual(starts.toSorted((a, b) => a - b));
      expect(textsOf(text, tokens).every((piece) => piece.isWellFormed())).toBe(true);
      const uncovered = text.split("").filter((_, i) => !tokens.some(({ start, end }) => start <= i && i < end));
      expect(uncovered.join("").trim()).toBe("");
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("a special token's spelling is only text", () => {
    const tokens = tokenizer.encode("a </s> <mask> <pad> <s> <extra_id_0>");
    const special = tokens.map(({ id }) => tokenizer.pieces[id]).filter((_, i) => tokenizer.isSpecial(tokens[i].id));
    // The tiny T5 has no "<", so that is unknown to it.
    expect(special.filter((piece) => piece !== "<unk>")).toEqual([]);
  });

  test("decoding gives the text back, with the same offsets", () => {
    const { summary } = DOCUMENTS[1];
    const tokens = tokenizer.encode(summary);
    expect(tokenizer.decode(tokens.map(({ id }) => id))).toEqual({ text: summary, tokens });
  });
});

test("each byte of a split character spans the whole character", () => {
  const text = "The 😀 island";
  const tokens = bart.encode(text);
  const pieces = textsOf(text, tokens);
  expect([...new Set(pieces)]).toEqual(["The", "😀", "island"]);
  expect(pieces.length).toBeGreaterThan(3);
  expect(bart.decode(tokens.map(({ id }) => id)).tokens).toEqual(tokens);
});

test("a run of unknown characters is one token", () => {
  const text = "a 東京 a";
  expect(
    textsOf(
      text,
      t5.encode(text).filter(({ id }) => id === t5.idOf("<unk>")),
    ),
  ).toEqual(["東京"]);
});

test("vocab.json with merges.txt gives what tokenizer.json does", () => {
  for (const { source } of DOCUMENTS) expect(fromVocabulary.encode(source)).toEqual(bart.encode(source));
  expect(fromVocabulary.isSpecial(fromVocabulary.idOf("<mask>"))).toBe(true);
});

test.each([
  ["BPE", bart],
  ["Unigram", t5],
])("%s takes a word as long as an inline image, and places the words after it", (_, tokenizer) => {
  const text = `a ${"gp".repeat(75_000)} island`;
  const tokens = tokenizer.encode(text);
  expect(textsOf(text, tokens).join("").replaceAll(" ", "")).toBe(text.replaceAll(" ", ""));
  expect(tokenizer.decode(tokens.map(({ id }) => id)).tokens.at(-1).end).toBe(text.length);
});
