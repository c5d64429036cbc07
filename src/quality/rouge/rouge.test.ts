import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { expected } from "../../../test/support/quality.ts";
import { nltkStem, perlStem } from "../../text/porter.ts";
import { firstBytes, firstWords, untilLongSentence } from "./limits.ts";
import { exactPower } from "./power.ts";
import { createRouge } from "./rouge.ts";
import { rougeSettings } from "./settings.ts";
import { createAsciiTokenizer } from "./tokens.ts";

const { stems, powers } = expected("words");
const recall = (metric, summary, reference, options) =>
  createRouge([metric], rougeSettings(options))(summary, [reference])[metric].recall;

test("rouge-score's stemmer agrees with NLTK", () => {
  expect(Object.fromEntries(Object.keys(stems).map((word) => [word, nltkStem(word)]))).toEqual(stems);
});

test("ROUGE-1.5.5's stemmer removes up to three endings", () => {
  const words = "agreement document environmental professional commissioner accidentally occasionally says goose";
  expect(words.split(" ").map(perlStem).join(" ")).toBe("agreem docum environ profess commiss accid occas sai goos");
});

test("irregular forms meet unless the exception table is off", () => {
  expect(recall("rouge1", "children went", "child go")).toBe(1);
  expect(recall("rouge1", "children went", "child go", { exceptions: false })).toBe(0);
});

test("powers equal the C library's to the last bit", () => {
  expect(powers.map(([base, exponent]) => [base, exponent, exactPower(base, exponent)])).toEqual(powers);
});

test("the ASCII tokenizer finds the words that a regular expression finds", () => {
  const words = [];
  const tokenize = createAsciiTokenizer((word) => words.push(word) - 1);
  const piece = fc.oneof(
    fc.constantFrom("a", "B", "0", "aaaaa", " ", "\n", "é"),
    fc.string({ unit: "binary" }),
    fc.string(),
  );
  const texts = fc.array(piece, { maxLength: 60, size: "max" }).map((pieces) => pieces.join(""));
  const property = fc.property(texts, (text) => {
    const lines = text.split("\n").map((line) => line.match(/[A-Za-z0-9]+/g) ?? []);
    const { terms, sentenceEnds } = tokenize(text);
    expect(terms.map((term) => words[term])).toEqual(lines.flat().map((word) => word.toLowerCase()));
    expect(sentenceEnds).toHaveLength(lines.filter((line) => line.length > 0).length);
  });
  fc.assert(property, {
    numRuns: 300,
    examples: [["ab é ".repeat(20_000)], [`${"z".repeat(22)}a ${"z".repeat(22)}b`], ["a".repeat(300)]],
  });
});

test("limits cut raw text as the script does", () => {
  expect(firstWords(" a b \n\t\nc , d e\nf", 5)).toBe(" a b\n\nc ,");
  expect(firstBytes("ab\r\né cdef\ng", 8)).toBe("ab\r\né cd");
  expect(untilLongSentence("abc\nabc\nabcdef\nab", 4)).toBe("abc\nabc\nabcd");
});

test("a word cut by the byte limit leaves nothing behind for the next record", () => {
  const scorer = () => createRouge(["rougeL"], rougeSettings({ maxBytes: 8, stem: false }));
  const used = scorer();
  used("one\ntwo six", ["one\ntwo six"]);
  expect(used("s", ["s\ns\ns"])).toEqual(scorer()("s", ["s\ns\ns"]));
});

test("an empty text scores 0 on every metric and profile", () => {
  const metrics = ["rouge1", "rouge2", "rougeL", "rougeLsum", "rougeW", "rougeS4", "rougeSU"];
  for (const profile of ["rouge155", "rouge-score", "unicode"]) {
    const rouge = createRouge(metrics, rougeSettings({ profile, jackknife: true }));
    for (const scores of [rouge("", ["a b"]), rouge("a b", [""]), rouge("", ["", " "])]) {
      expect(Object.values(scores)).toEqual(metrics.map(() => ({ precision: 0, recall: 0, f1: 0 })));
    }
  }
});

test("sentences auto gives one line the score of several", () => {
  const [summary, reference] = ["Rain fell hard. The dam held.", "The dam held. Rain fell hard."];
  expect(recall("rougeL", summary, reference, { sentences: "lines" })).toBe(0.5);
  expect(recall("rougeL", summary, reference, { sentences: "auto" })).toBe(1);
});

describe("the unicode profile", () => {
  test.each([
    ["Russian", "Кошка спит.", "кошка спит на окне", 2 / 4],
    ["Chinese", "今天下雨", "今天天气", 1 / 2],
    ["Thai", "ฉันกินข้าว", "แมวกินปลา", 1 / 3],
    ["Hindi", "बिल्ली सोती", "बिल्ली खाती है", 1 / 3],
    ["German capitals", "STRASSE", "Straße", 1],
    ["Greek capitals", "ΟΔΟΣ", "οδος", 1],
    ["accents, composed or not", "cafe\u0301 cote", "café côte", 1 / 2],
    ["apostrophes and soft hyphens", "can’t co\u00adoperate", "can't cooperate", 1],
  ])("reads %s", (_, summary, reference, wanted) => {
    expect(recall("rouge1", summary, reference, { profile: "unicode" })).toBe(wanted);
  });
});

test.each([
  ["rougeW", 100_000, " "],
  ["rougeW", 5000, "\n"],
  ["rougeS", 100_000, " "],
  ["rougeSU90000", 100_000, " "],
])("%s refuses %d words joined by %j at once", (metric, words, space) => {
  const text = Array.from({ length: words }, (_, i) => `w${i % 500}`).join(space);
  const rouge = createRouge([metric], rougeSettings());
  expect(() => rouge(text, [text])).toThrow(`too long on texts of ${words} and ${words} words`);
  expect(createRouge([metric], rougeSettings({ maxWords: 10 }))(text, [text])[metric].precision).toBeGreaterThan(0);
});
