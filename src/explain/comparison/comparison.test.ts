import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pairResults } from "./pairing.ts";
import { ChangeTally } from "./table.ts";
import { compareWords, keepMoved, MOST_MOVED } from "./words.ts";

const spansOf = (text, pattern) =>
  [...text.matchAll(pattern)].map(({ 0: match, index }) => ({ start: index, end: index + match.length, pos: "X" }));

/** Tokens are [start, end, p, mode]. Each word starts at the token that holds its first character. */
function tokenized(words, tokens) {
  const decisions = tokens.map(([start, end, p, mode = "CT"]) => ({
    ...{ start, end, mode },
    p: { full: p, empty: p / 2, lm: 1 },
    distance: { lm: 1, empty: 1 },
  }));
  const holder = ({ start }) => decisions.findIndex(({ end }) => end > start);
  return { decisions, words: words.map((word) => ({ ...word, decision: holder(word) })) };
}

const compared = (summary, words, first, second) =>
  compareWords(summary, { first: tokenized(words, first), second: tokenized(words, second) });

describe("words", () => {
  test("multiply their tokens' probabilities, a lone space's too, and have their first token's mode", () => {
    const words = spansOf("a ferry", /\w+/g);
    const first = tokenized(words, [
      [0, 1, 0.5],
      [2, 7, 0.4, "LM"],
    ]);
    const second = tokenized(words, [
      [0, 1, 0.5],
      [1, 2, 0.5, "FT"],
      [2, 5, 0.2],
      [5, 7, 0.5],
    ]);
    second.words[1].decision = 1;
    const [a, ferry] = compareWords("a ferry", { first, second });
    expect(a).toMatchObject({ text: "a", logRatio: 0, second: { tokens: 1 } });
    expect(ferry.first).toMatchObject({ mode: "LM", firstToken: "ferry", tokens: 1, p: { full: 0.4, empty: 0.2 } });
    expect(ferry.second).toMatchObject({ mode: "FT", firstToken: "", tokens: 3, p: { full: 0.05, empty: 0.00625 } });
    expect(ferry.logRatio).toBeCloseTo(Math.log(1 / 8), 12);
  });

  test("are joined where a token of either model runs across them", () => {
    const words = spansOf("don't go", /do|n't|go/g);
    const [parted, across] = [
      [
        [0, 2, 0.5],
        [2, 5, 0.5, "LM"],
        [6, 8, 0.1],
      ],
      [
        [0, 3, 0.1, "PT"],
        [3, 5, 0.9],
        [6, 8, 0.2],
      ],
    ];
    const joined = { start: 0, end: 5 };
    expect(
      compared("don't go", words, parted, across).map((word) => [
        word.joined,
        word.first.mode,
        word.second.mode,
        word.first.p.full,
        word.second.p.full,
      ]),
    ).toEqual([
      [joined, "CT", "PT", 0.25, expect.closeTo(0.09, 12)],
      [joined, "LM", "PT", 0.25, expect.closeTo(0.09, 12)],
      [undefined, "CT", "CT", 0.1, 0.2],
    ]);
    expect(compared("don't go", words, across, parted).map((word) => word.joined)).toEqual([joined, joined, undefined]);
  });

  test("keep every byte of an emoji, and a finite ratio at a probability of 0", () => {
    const [bread] = compared(
      "🍞",
      spansOf("🍞", /\S+/g),
      [
        [0, 2, 0.5],
        [0, 2, 0.5],
        [0, 2, 0.5],
      ],
      [[0, 2, 0]],
    );
    expect(bread.first).toMatchObject({ tokens: 3, p: { full: 0.125 } });
    expect(bread.logRatio).toBeCloseTo(-146 * Math.LN2, 9);
  });

  test("are found by offset if the second run divided the summary otherwise", () => {
    const tokens = [
      [0, 2, 0.5, "LM"],
      [2, 3, 0.5],
      [3, 5, 0.5, "FT"],
    ];
    const [first, second] = [/\w+|-/g, /\S+/g].map((pattern) => tokenized(spansOf("co-op", pattern), tokens));
    expect(compareWords("co-op", { first, second }).map((word) => word.second.mode)).toEqual(["LM", "CT", "FT"]);
  });

  test("cover the same characters under any two tokenizers", () => {
    // Each character halves the probability, so a span's probability tells its length however it is cut.
    const cuts = fc
      .uniqueArray(fc.integer({ min: 1, max: 11 }))
      .map((inner) => [0, ...inner.sort((a, b) => a - b), 12]);
    const pieces = (edges) => edges.slice(1).map((end, i) => [edges[i], end, 0.5 ** (end - edges[i])]);
    fc.assert(
      fc.property(cuts, cuts, cuts, (wordCuts, first, second) => {
        const words = pieces(wordCuts).map(([start, end]) => ({ start, end, pos: "X" }));
        const shared = wordCuts.filter((cut) => first.includes(cut) && second.includes(cut));
        const expected = words.map(({ start }) => {
          const p = 0.5 ** (shared.find((cut) => cut > start) - shared.findLast((cut) => cut <= start));
          return [p, p];
        });
        const actual = compared("abcdefghijkl", words, pieces(first), pieces(second));
        expect(actual.map((word) => [word.first.p.full, word.second.p.full])).toEqual(expected);
      }),
      { seed: 1 },
    );
  });
});

describe("pairing", () => {
  /** A result is "id source summary", with "-" for no id. */
  function paired(first, second, failed = { first: [], second: [] }) {
    const parsed = (results) =>
      results.map((text, place) => {
        const [id, source, summary] = text.split(" ");
        return { id: id === "-" ? undefined : id, source, summary, place };
      });
    const ids = { first: new Set(failed.first), second: new Set(failed.second) };
    return pairResults({ first: parsed(first), second: parsed(second) }, ids).map(({ first, second, reason }) =>
      `${first?.place ?? "-"}:${second?.place ?? "-"} ${reason ?? ""}`.trim(),
    );
  }

  test("goes by text in any order, whether ids are missing, repeated or renumbered", () => {
    expect(paired(["- A x", "- B y"], ["- B y", "- A x"])).toEqual(["0:1", "1:0"]);
    expect(paired(["d A x", "d A y"], ["d A y", "d A x"])).toEqual(["0:1", "1:0"]);
    expect(paired(["1 A x", "2 B y"], ["1 B y", "- A x"])).toEqual(["0:1", "1:0"]);
  });

  test("prefers the same id among equal texts, and uses each duplicate once", () => {
    expect(paired(["a A x", "b A x"], ["b A x"])).toEqual(["0:- onlyInFirst", "1:0"]);
    expect(paired(["a A x", "a A x"], ["a A x", "a A x", "a A x"])).toEqual(["0:0", "1:1", "-:2 onlyInSecond"]);
  });

  test("says why the rest cannot be compared", () => {
    const first = ["a A x", "- B x", "c C x", "d D x", "- E x"];
    const second = ["f F x", "- G x", "c Z x", "- B y", "a A y"];
    expect(paired(first, second, { first: ["f"], second: ["d"] })).toEqual([
      "0:4 summaryDiffers",
      "1:3 summaryDiffers",
      "2:2 sourceDiffers",
      "3:- failedInSecond",
      "4:- onlyInFirst",
      "-:0 failedInFirst",
      "-:1 onlyInSecond",
    ]);
  });
});

describe("intervals", () => {
  const summaryOf = (from, to, count) => ({
    words: Array(count).fill({ pos: "X", first: { mode: from }, second: { mode: to } }),
    logProbability: { first: -1, second: -2 },
  });
  function tableOf(summaries) {
    const tally = new ChangeTally({ confidence: 0.95, resamples: 1000, seed: 0 });
    for (const [document, summary] of summaries) tally.add(summary, String(document));
    return tally.table();
  }

  test.each([400, 5000])("are binomial in the %i documents, not in their summaries or words", (documents) => {
    const summaries = Array.from({ length: 2 * documents }, (_, i) => [
      i % documents,
      summaryOf("CT", i % 2 ? "CT" : "LM", 5),
    ]);
    const { changed, ...table } = tableOf(summaries);
    expect(table).toMatchObject({ documents, summaries: 2 * documents, words: 10 * documents });
    expect(changed.value).toBe(0.5);
    expect((changed.high - changed.low) / (2 * 1.96 * Math.sqrt(0.25 / documents))).toBeCloseTo(1, 0.7);
  });

  test("of a difference are paired", () => {
    const { shares } = tableOf(["CT", "LM", "CT", "LM"].map((mode, i) => [i, summaryOf(mode, mode, 3)]));
    expect(shares[0]).toEqual({
      mode: "LM",
      first: { value: 0.5, low: 0, high: 1 },
      second: { value: 0.5, low: 0, high: 1 },
      difference: { value: 0, low: 0, high: 0 },
    });
  });

  test("are absent where one document has all the words", () => {
    const { changes } = tableOf([
      [0, summaryOf("PT", "CT", 3)],
      [1, summaryOf("CT", "CT", 1)],
    ]);
    expect(changes.find(({ from, to }) => from === "PT" && to === "CT")).toMatchObject({
      share: { value: 0.75, low: 0, high: 1 },
      shareOfMode: { value: 1, low: null, high: null },
    });
  });
});

test("the words that moved most are kept by size, joined ones once", () => {
  const moved = [];
  for (let i = 1; i <= 300; i++) {
    const size = ((i * 7) % 300) + 1;
    const shared = { pos: "X", logRatio: i % 2 ? size : -size, joined: { start: 2, end: 7 } };
    const words = [
      { start: 2, ...shared },
      { start: 4, ...shared },
      { start: 7, pos: "PUNCT", logRatio: 999 },
    ];
    keepMoved(moved, { summary: "I don't.", words }, "id");
  }
  expect(moved.map(({ logRatio }) => Math.abs(logRatio))).toEqual(
    Array.from({ length: MOST_MOVED }, (_, i) => 300 - i),
  );
  expect(moved[0].context).toBe("I [don't].");
});
