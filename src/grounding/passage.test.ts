import fc from "fast-check";
import { expect, test } from "vitest";
import { originalSpan } from "../text/tidy.ts";
import { givenWords, readSource, readSummary } from "./passage.ts";
import { sourceFeatures } from "./source-features.ts";

const SOURCE = "However, the new ferry to New Haven didn't sail.\nIts owner, NorthLink, blamed the US navy (again).";

test("a summary reads the same whatever its capitals and its tokenizing", async () => {
  const source = await readSource(SOURCE);
  const texts = [
    "The new ferry to New Haven didn’t sail, however. NorthLink’s boss Ann paid $5 (5%).",
    "the new ferry to new haven did n't sail , however . northlink 's boss ann paid $ 5 -LRB- 5 % -RRB- .",
    "THE NEW FERRY TO NEW HAVEN DIDN'T SAIL,  HOWEVER.\nNORTHLINK'S BOSS ANN PAID $5 (5%).",
  ];
  expect(texts.map((text) => readSummary(text, source).text)).toEqual(
    Array(3).fill("The new ferry to New Haven didn't sail, however. NorthLink's boss ann paid $5 (5%)."),
  );
});

test("offsets lead back to the text as it was given", async () => {
  const text = "  He said `` it  is n't İzmir '' .\n\nDone 🍞 ";
  const source = await readSource(text);
  const slices = source.words.map((word) => originalSpan(source, word)).map(({ start, end }) => text.slice(start, end));
  expect(slices).toEqual(["He", "said", "`` it", "is n't", "İzmir '' .", "Done", "🍞"]);
  expect(givenWords(text, readSummary(text, source)).map(({ became }) => became)).toEqual([
    0, 1, 2, 2, 3, 3, 4, 4, 4, 5, 6,
  ]);
});

test("any text keeps one origin for each character, and each given word finds a word", async () => {
  const source = await readSource(SOURCE);
  const piece = fc.constantFrom(
    " ",
    "\n",
    "\u0085",
    ".",
    "'",
    "`",
    "''",
    "(",
    "n't",
    "'s",
    "İ",
    "ß",
    "𐐀",
    "us",
    "5",
    "$",
    "。",
  );
  fc.assert(
    fc.property(fc.string({ unit: piece }), (rest) => {
      const summary = readSummary(`${rest}a`, source);
      expect(summary.origins).toHaveLength(summary.text.length);
      expect(summary.origins).toEqual(summary.origins.toSorted((a, b) => a - b));
      for (const { became } of givenWords(`${rest}a`, summary)) expect(summary.words[became]).toBeDefined();
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("source features, worked by hand", async () => {
  const source = await readSource("Goats climb cliffs. Goats eat moss daily. Eagles watch goats.");
  const features = sourceFeatures(source, readSummary("Goats eat moss. Eagles watch sheep. Goats eat.", source));
  // The fragments are "goats eat moss", "eagles watch" and "goats eat". The source has "goats" thrice, and 7 others once.
  expect(features).toEqual({
    "source.coverage": 7 / 8,
    "source.density": (9 + 4 + 4) / 8,
    "source.oneSentence": expect.closeTo((1 + 1 / 2 + 1) / 3, 12),
    "source.centrality": expect.closeTo(7 / (4 * Math.sqrt(6)), 12),
    "source.openingCentrality": expect.closeTo(5 / (4 * Math.sqrt(3)), 12),
    "source.prominence": expect.closeTo((Math.log(4) + 2 * Math.LN2 * (2 ** -0.5 + 3 ** -0.5)) / 6, 12),
    "source.continuity": 1 / 2,
    "source.repetition": expect.closeTo(1 / 7, 12),
  });
  expect(Object.values(sourceFeatures(source, readSummary("", source))).every(Number.isFinite)).toBe(true);
});
