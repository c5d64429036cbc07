import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { family } from "../../test/support/families.ts";
import { alteredCopy, DOCUMENTS, loadTiny, tiny } from "../../test/support/tiny.ts";
import { createNormalizer } from "./normalize.ts";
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

test("a byte that the vocabulary lacks does not shift the tokens after it", async () => {
  const definition = await readTokenizerFiles(await openRepository(family("smollm"), {}), "llama");
  delete definition.model.vocab.Ą;
  const text = "a\x04b\x04\x04 the";
  expect(textsOf(text, new Tokenizer(definition).encode(text))).toEqual(["a", "b", "the"]);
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

test("every character that has parts is composed again under NFC", () => {
  const normalize = createNormalizer({ type: "NFC" }, false);
  const characters = Array.from({ length: 0x30000 }, (_, code) => String.fromCodePoint(code));
  const decomposed = characters.filter((each) => each.normalize("NFD") !== each).map((each) => each.normalize("NFD"));
  expect([...decomposed, "가\u11a8"].filter((text) => normalize(text).bytes.toString() !== text.normalize())).toEqual(
    [],
  );
});

test("decomposed Hangul gets Transformers' ids, and each token spans its whole syllable", async () => {
  const { tokenizer } = await loadTiny(family("qwen2"));
  const text = "한국어 뉴스".normalize("NFD");
  const tokens = tokenizer.encode(text);
  expect(tokens.map(({ id }) => id)).toEqual([
    169, 243, 250, 166, 113, 255, 168, 244, 112, 220, 167, 231, 112, 168, 232, 97,
  ]);
  expect([...new Set(textsOf(text, tokens))].map((each) => each.normalize())).toEqual([..."한국어 뉴스"]);
});

test("PEGASUS's <n> is decoded as a line break, and stays text in a source", async () => {
  const folder = alteredCopy(family("pegasus"));
  const path = join(folder, "spiece.model");
  writeFileSync(path, readFileSync(path, "latin1").replace("\n\x03mar", "\n\x03<n>"), "latin1");
  const { tokenizer } = await loadTiny(folder);
  const written = "the sea.<n>the town";
  const read = tokenizer.encode(written);
  const ids = read.map(({ id }) => id);
  const { text, tokens } = tokenizer.decode(ids);
  expect(text).toBe("the sea.\nthe town");
  const place = ids.indexOf(tokenizer.idOf("<n>"));
  expect([textsOf(written, read)[place], textsOf(text, tokens)[place]]).toEqual(["<n>", "\n"]);
  expect(tokens.at(-1).end).toBe(text.length);
});
