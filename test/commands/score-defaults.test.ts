// With no profile, `score` gives the figure that its user means. A named profile stays exactly its tool.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createScorer, loadPredictor, readRecords, scoreAll } from "../../src/index.ts";
import { fixture, parseLines } from "../support/process.ts";

function scored(record, options) {
  const warnings = [];
  const result = createScorer({ ...options, onWarning: (message) => warnings.push(message) }).score(record);
  return { scores: result.scores, predictions: result.predictions, warnings };
}

const f1 = (summary, reference, metric = "rouge1", options = {}) =>
  scored({ summary, reference }, { metrics: [metric], ...options }).scores[metric].f1;

describe("words in any script", () => {
  test.each([
    ["Плотина выдержала 3 дня.", "ПЛОТИНА ВЫДЕРЖАЛА 3 ДНЯ", 1],
    ["Кошка съела 3 рыбы.", "Плотина выдержала 3 дня.", 0.25],
    ["Το φράγμα άντεξε.", "Το φράγμα έσπασε.", 0.66667],
    ["我们喜欢音乐。", "我们喜欢电影。", 0.66667],
    ["बाँध टिका रहा", "बाँध टूट गया", 0.33333],
    ["Der Bär läuft", "Der Bör la\u0308uft", 0.66667],
  ])("%s against %s is %d", (summary, reference, expected) => {
    expect(f1(summary, reference)).toBe(expected);
  });

  test("English is counted alike, whatever else its text holds", () => {
    const ascii = fc.string({ unit: fc.constantFrom(..."ab1 '-.,_\nZ", "running ", "geese ") });
    const countsAlike = (a, b) => f1(`${a} €`, b, "rouge2") === f1(a, b, "rouge2", { profile: "rouge155" });
    fc.assert(fc.property(ascii, ascii, countsAlike), { seed: 1 });
  });

  test("English on separate lines gets ROUGE-1.5.5's figures", () => {
    const isPlain = (text) => /^[\n -;=?-Z^-~]+$/.test(text) && /\S\n\S/.test(text) && !/\n\s*\n/.test(text);
    const cases = parseLines(readFileSync(fixture("rouge", "cases.jsonl"), "utf8")).filter(
      ({ profile, options, summary, references }) =>
        profile === "rouge155" && !options.maxBytes && [summary, ...references].every(isPlain),
    );
    expect(cases.length).toBeGreaterThan(10);
    for (const { options, expected, ...record } of cases) {
      const settings = { ...options, removeStopwords: options.stopwords, metrics: Object.keys(expected) };
      expect(scored(record, settings).scores).toMatchObject(expected);
    }
  });

  test("BLEU refuses a script without spaces", () => {
    expect(() => scored({ summary: "大坝挡住了洪水。", reference: "大坝挡住了洪水。" }, { metrics: ["bleu"] })).toThrow(
      "Use chrf",
    );
  });
});

test.each([
  "<think>Keep it short.</think>The dam held. It rained.",
  "<pad> The dam held.<n>It rained.</s><pad><pad>",
  "<S> The dam held. </S> <S> It rained. </S>",
  "<|im_start|>assistant\n<think>\nTwo points.\n</think>\n\nThe dam held. It rained.<|im_end|>",
  "<|start_header_id|>assistant<|end_header_id|>\n\nThe dam held. It rained.<|eot_id|>",
  "[CLS] The dam held. [SEP] It rained. [SEP] [PAD]",
  "The dam held. It rained.<end_of_turn><｜end▁of▁sentence｜>",
])("%j is an exact answer, by every metric", (marked) => {
  const [plain, options] = ["The dam held. It rained.", { metrics: ["rouge2", "rougeL", "bleu", "chrf"] }];
  const exact = scored({ summary: plain, reference: plain }, options);
  expect(scored({ summary: marked, reference: plain }, options)).toEqual(exact);
  expect(scored({ summary: plain, reference: marked }, options)).toEqual(exact);
  expect(f1(marked, plain, "rouge1", { profile: "rouge155" })).toBeLessThan(1);
});

test("a paragraph on one line is split, and lines stay as they are", () => {
  const [rain, dam] = ["Rain fell hard.", "The dam held."];
  expect(f1(`${rain} ${dam}\n`, `${dam} ${rain}`, "rougeL")).toBe(1);
  expect(f1(`${rain} ${dam}\n\nGood news.`, `${dam} ${rain}\n\nGood news.`, "rougeL")).toBe(1);
  expect(f1(`${rain} ${dam}\nGood news.`, `${dam} ${rain}\nGood news.`, "rougeL")).toBe(0.625);
  expect(f1(`${rain} ${dam}`, `${dam} ${rain}`, "rougeL", { profile: "rouge155" })).toBe(0.5);
});

test("a blank reference is padding, but ROUGE-1.5.5 and sacreBLEU count it", () => {
  const [record, metrics] = [{ summary: "It held", references: ["It held all night long", " "] }, ["rouge1", "bleu"]];
  const figures = ({ scores }) => [scores.rouge1.precision, scores.bleu.value];
  expect(figures(scored(record, { metrics }))).toEqual([1, expect.closeTo(100 * Math.exp(1 - 5 / 2))]);
  expect(figures(scored(record, { metrics, profile: "rouge155" }))).toEqual([0.5, expect.closeTo(100)]);
});

describe("a reference that is a list", () => {
  const list = ["The dam held.", "It rained."];
  const longer = ["The dam held. It rained.", "It rained. All held."];
  const joined = { reference: list.join("\n") };
  test.each([
    [{ summary: list, reference: list }, {}, joined],
    [{ summary: "a", abstract: list }, { reference: "abstract" }, joined],
    [{ summary: "a", target: ["<S> a . </S>", "<S> b . </S>"] }, {}, { reference: "<S> a . </S>\n<S> b . </S>" }],
    [{ summary: list, reference: longer }, {}, { references: longer }],
    [{ summary: "a", reference: list }, { references: "reference" }, { references: list }],
    [{ summary: "a", reference: list }, {}, /list in "reference" may be one reference's sentences/],
  ])("%j with %j is %s", async (row, fields, expected) => {
    const { record, error } = (await readRecords([row], { fields }).next()).value;
    if (expected instanceof RegExp) expect(error.message).toMatch(expected);
    else expect(record).toEqual({ summary: expect.any(String), ...expected });
  });
});

describe("a ready predictor", async () => {
  const predictors = { coherence: await loadPredictor("summeval-coherence") };
  const reference = "The council will repair the old dam in May, and the ferry stops while workers are on the site.";
  const lines = [
    "The council met on Monday about the dam.",
    "Ana will ask three firms for a price.",
    "The ferry stops in May.",
  ];

  test("reads no Markdown as a feature", () => {
    const marked = `1. **${lines[0]}**\n2. [Ana](https://example.org/ana) will ask *three* firms for a price.\n\n---\n- [x] ${lines[2]}`;
    const plain = scored({ summary: lines.join("\n"), reference }, { predictors });
    expect(plain.predictions.coherence).toBeGreaterThan(1);
    expect(scored({ summary: marked, reference }, { predictors }).predictions).toEqual(plain.predictions);
  });

  test.each([
    [
      [...lines, ..."Tom books rooms,Sue signs,Bo pays,Li calls,Max drives,Eva types,Jo waits".split(",")].join(".\n"),
      /for 10 sentences/,
    ],
    ["Плотина выдержала.", /reads only the letters A to Z/],
  ])("gives no number for %j, and says why", (summary, reason) => {
    expect(scored({ summary, reference }, { predictors })).toMatchObject({
      predictions: { coherence: null },
      warnings: [expect.stringMatching(reason)],
    });
    expect(scored({ summary, reference }, { predictors, profile: "rouge155" }).predictions.coherence).toBeTypeOf(
      "number",
    );
  });
});

test("records without references are told once what can be scored instead", async () => {
  const notes = [];
  const records = Array(3).fill({ source: "The dam held.", summary: "It held." });
  for await (const { error } of scoreAll(records, { onNote: (note) => notes.push(note) }))
    expect(error).toContain("no reference");
  expect(notes).toEqual([expect.stringMatching(/support.*coverage/)]);
});
