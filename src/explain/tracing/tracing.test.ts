import fc from "fast-check";
import { expect, test } from "vitest";
import { createOverlapFinder, createPhraseFinder } from "./finders.ts";

const words = (vocabulary, minLength, maxLength) =>
  fc.array(fc.constantFrom(...vocabulary), { minLength, maxLength, size: "max" });

test("finds what a word-by-word comparison finds, overlaps included", () => {
  const vocabulary = ["a", "ab", "b", ","];
  const property = fc.property(fc.array(words(vocabulary, 1, 3)), words(vocabulary, 0, 40), (phrases, text) => {
    const counts = phrases.map(() => 0);
    const find = createPhraseFinder(
      phrases.map((phrase) => phrase.join(" ")),
      false,
    );
    find(text.join("  "), (phrase) => counts[phrase]++);
    const countOf = (phrase) => text.filter((_, at) => phrase.every((word, i) => text[at + i] === word)).length;
    expect(counts).toEqual(phrases.map(countOf));
  });
  fc.assert(property, { seed: 1 });
});

test("counts shared 7-grams as sets of strings do, within a reference's first 50 words", () => {
  const gramsOf = (list) => new Set(list.slice(6).map((_, i) => list.slice(i, i + 7).join(" ")));
  let matches = 0;
  const property = fc.property(
    fc.array(words("ab", 0, 70), { maxLength: 4 }),
    words("ab", 0, 40),
    (references, text) => {
      const expected = references
        .map((list, reference) => ({
          reference,
          shared: [...gramsOf(list.slice(0, 50))].filter((gram) => gramsOf(text).has(gram)).length,
        }))
        .filter(({ shared }) => shared > 3);
      matches += expected.length;
      const found = createOverlapFinder(
        references.map((list) => list.join(" ")),
        false,
      )(text.join("\t"));
      expect(found.sort((a, b) => a.reference - b.reference)).toMatchObject(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(matches).toBeGreaterThan(20);
});
