import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { loadPredictor, readyPredictors } from "../../src/commands/measure/predictor-files.ts";
import { createScorer } from "../../src/commands/score/score.ts";
import { groupBy } from "../../src/stats/describe.ts";
import { CLI, fixture, node, parseLines, scratchFolder, sumscope } from "../support/process.ts";
import { toLines } from "../support/quality.ts";

const score = (records, ...flags) => sumscope(["score", ...flags], { input: toLines(records) });
const PAIR = { summary: "the dam held", reference: "the old dam held" };
const VERSION_1 = fixture("quality", "predictor-v1.json");

describe("gives the exact numbers of ROUGE-1.5.5 and rouge-score", () => {
  const flagsOf = ({ profile, options }) =>
    [
      `--profile ${profile} --multi-reference ${options.multiReference} --${options.stem ? "" : "no-"}stem`,
      options.stopwords && "--remove-stopwords",
      options.maxWords && `--max-words ${options.maxWords}`,
      options.maxBytes && `--max-bytes ${options.maxBytes}`,
    ]
      .filter(Boolean)
      .join(" ");
  const cases = parseLines(readFileSync(fixture("rouge", "cases.jsonl"), "utf8"));

  const metricsOf = (group) => [...new Set(group.flatMap(({ expected }) => Object.keys(expected)))];
  const groups = [...groupBy(cases, flagsOf)];

  test.each(groups)("in the library, as with %s", (_, group) => {
    const [{ profile, options }] = group;
    const scorer = createScorer({ profile, ...options, removeStopwords: options.stopwords, metrics: metricsOf(group) });
    for (const each of group) expect(scorer.score(each)).toMatchObject({ id: each.id, scores: each.expected });
  });

  const FLAGS = [
    "rouge-score",
    "rouge155 --multi-reference best",
    "--no-stem",
    "stopwords",
    "--max-words",
    "--max-bytes",
  ];
  test.each(FLAGS)("on the command line, with %s", async (flag) => {
    const [flags, group] = groups.find(([each]) => each.includes(flag));
    const { stdout } = await score(group, "--json", "--metrics", metricsOf(group).join(), ...flags.split(" "));
    expect(parseLines(stdout)).toMatchObject(group.map(({ id, expected }) => ({ id, scores: expected })));
  });
});

test("scores that a record already has are kept, and a clashing field is never overwritten", () => {
  const scorer = createScorer({ metrics: ["rouge1"] });
  expect(scorer.score({ ...PAIR, scores: { bleu: 0.3 } }).scores).toMatchObject({
    bleu: 0.3,
    rouge1: { recall: 0.75 },
  });
  expect(() => scorer.score({ ...PAIR, scores: [1, 2] })).toThrow("Rename that field");
});

test("prints one pair for a person, with a signature", async () => {
  const { stdout, stderr } = await score([PAIR]);
  expect(stdout).toMatch(/^rouge1 +1.00000 +0.75000 +0.85714$/m);
  expect(stdout).toMatch(
    /Signature: profile:sumscope\|icu:.*\|stem:yes\|.*\|sentences:paragraphs\|reasoning:dropped\|markers:dropped/,
  );
  expect(stderr).toBe("");
});

test("plain ROUGE imports no model, no other metric and no schema library, and so starts quickly", async () => {
  const asModule = (code) => `data:text/javascript,${encodeURIComponent(code)}`;
  const hook = `export function load(url, context, next) {
    if (/zod|onnxruntime|dist.models|measure.metrics/.test(url)) throw new Error("Imported " + url);
    return next(url, context);
  }`;
  const guard = asModule(`import { register } from "node:module"; register(${JSON.stringify(asModule(hook))});`);
  const guarded = (...flags) => node(["--import", guard, CLI, "score", ...flags], { input: toLines([PAIR]) });
  expect(await guarded()).toMatchObject({ status: 0, stderr: "" });
  expect((await guarded("--metrics", "bleu")).stderr).toContain("Imported ");
});

test("a named tool warns once of dropped letters and of sentences on one line, and not after the fix", async () => {
  const records = Array(3).fill({ summary: "Кошка спит. Собака лает.", reference: "Кошка спит" });
  const warnings = (await score(records, "--profile", "rouge155")).stderr.trim().split("\n");
  expect(warnings).toEqual([expect.stringContaining("--profile unicode"), expect.stringContaining("--sentences auto")]);
  expect((await score(records, "--profile", "unicode", "--sentences", "auto")).stderr).toBe("");
});

test("a bad record fails alone, and the run folder keeps everything", async () => {
  const out = join(scratchFolder(), "run");
  const { status, stdout, stderr } = await score([{ summary: "x" }, { ...PAIR, note: 1 }], "--json", "--out", out);
  expect(status).toBe(1);
  expect(stderr).toContain("stdin, line 1: The record has no reference");
  expect(parseLines(stdout)).toMatchObject([{ ...PAIR, note: 1 }]);
  expect(readFileSync(join(out, "results.jsonl"), "utf8")).toBe(stdout);
  expect(JSON.parse(readFileSync(join(out, "corpus.json"), "utf8")).systems[0].summaries).toBe(1);
});

describe("corpus output", () => {
  const records = Array.from({ length: 20 }, (_, i) => [
    { system: "half", summary: i % 2 ? "a" : "a b c", reference: `a b c d${i}` },
    { system: "whole", summary: `a b c d${i}`, reference: `a b c d${i}` },
    { system: "alike", summary: i % 2 ? "a b c" : "a", reference: `a b c d${i}` },
  ]).flat();

  test("has means, repeatable intervals, and tests paired by reference", async () => {
    const [first, again] = await Promise.all([score(records, "--corpus"), score(records, "--corpus")]);
    expect(again.stdout).toBe(first.stdout);
    const [half, whole, alike] = JSON.parse(first.stdout).systems.map(({ means }) => means["scores.rouge1.recall"]);
    expect(half).toMatchObject({ value: 0.5, low: expect.closeTo(0.39, 1), high: expect.closeTo(0.61, 1) });
    expect(whole.versusBaseline).toEqual({ difference: 0.5, p: 1 / 1001, topics: 20 });
    expect(alike.versusBaseline).toEqual({ difference: 0, p: 1, topics: 20 });
  });

  test("ranks systems for a person", async () => {
    const { stdout } = await score(records, "--metrics", "rouge1", "--statistic", "recall", "--baseline", "whole");
    expect(stdout).toMatch(/rouge1.recall.*\nwhole +20 +1.0000 .* baseline\nhalf +20 +0.5000 .* -0.5000 +<0.001\n/);
  });
});

test("adds features and Nouveau-ROUGE", async () => {
  const { stdout } = await score(
    [{ ...PAIR, priorReferences: ["the dam leaks badly"] }],
    "--features",
    "--nouveau",
    "--json",
  );
  const [{ features, nouveau }] = parseLines(stdout);
  expect(Object.keys(features)).toHaveLength(21);
  expect(nouveau.N1).toBeCloseTo(-0.0271 - 7.355 * 0.5 + 13.4227 * 0.75, 9);
});

describe("predictors", () => {
  test("format version 1 opens, and applies its own settings", async () => {
    const record = { summary: "dams held", reference: "the dam held firm", judge: { score: 3 } };
    const [{ scores, predictions }] = parseLines((await score([record], "--json", "--predictor", VERSION_1)).stdout);
    expect(scores.rouge1.recall).toBe(0.5);
    // Unstemmed, R1 is 1/4.
    expect(predictions).toEqual({ "predictor-v1": 1 + 4 * 0.25 + 0.5 * 3 });
  });

  test("every ready predictor opens, and beat ROUGE-2 at its level", async () => {
    expect(readyPredictors()).toContain("realsumm-litePyramid");
    for (const name of readyPredictors()) {
      const { heldOut } = await loadPredictor(name);
      expect(heldOut[name.endsWith("-systems") ? "system" : "summary"].gain.value).toBeGreaterThan(0);
    }
  });

  test("every ready predictor knows its scale, which no manifest holds, so that earlier runs resume", async () => {
    for (const name of readyPredictors()) {
      const { target } = (await loadPredictor(name)).ranges;
      expect(target.max, name).toBe(name.startsWith("realsumm") ? 1 : 5);
    }
    const out = join(scratchFolder(), "run");
    const copied = { summary: PAIR.reference, reference: PAIR.reference };
    const { stderr } = await score(
      [copied],
      "--predictor",
      "summeval-relevance-systems",
      "--profile",
      "rouge155",
      "--out",
      out,
    );
    expect(stderr).toMatch(/gives \d\d.*outside the range of relevance that it was fitted on \(1 to 5\)/);
    expect(readFileSync(join(out, "manifest.json"), "utf8")).not.toContain("ranges");
  });

  test("a predictor that cannot read the text says so, whatever the profile of the other scores", async () => {
    const warnings = [];
    const predictors = { ready: await loadPredictor("realsumm-litePyramid") };
    const scorer = createScorer({ profile: "unicode", predictors, onWarning: (message) => warnings.push(message) });
    scorer.score({ summary: "Кошка спит", reference: "Кошка" });
    expect(warnings).toEqual([
      expect.stringContaining("the predictor ready reads only"),
      expect.stringContaining("outside the range of litePyramid"),
    ]);
  });

  test("picks the best candidate of each topic", async () => {
    // The last is too long to be rated.
    const summaries = ["a storm came", "the old dam held", "The old dam held. ".repeat(20)];
    const records = summaries.flatMap((summary, i) =>
      [1, 2].map((topic) => ({ ...PAIR, id: `${topic}/${i}`, topic, summary })),
    );
    const { stdout } = await score(records, "--json", "--predictor", "newsroom-relevance", "--best-per-topic");
    expect(parseLines(stdout).map(({ id }) => id)).toEqual(["1/1", "2/1"]);
  });

  test.each([
    [(text) => text.slice(0, 50), "is not valid JSON"],
    [() => "[]", "is not a predictor"],
    [(text) => text.replace('"formatVersion": 1', '"formatVersion": 3'), "newer than this Sumscope"],
    [(text) => text.replace('"R1": 4', '"R1": "4"'), 'is damaged at "weights.R1"'],
    [(text) => text, 'needs a number in the field "judge.score"'],
  ])("explains a file that cannot be applied (%#)", async (change, message) => {
    const path = join(scratchFolder(), "changed.json");
    writeFileSync(path, change(readFileSync(VERSION_1, "utf8")));
    expect(await score([PAIR], "--predictor", path)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
  });
});

test.each([
  ["--metrics rouge10", 'no metric named "rouge10"'],
  ["--max-words 5 --max-bytes 5", "not both"],
  ["--best-per-topic", "exactly one --predictor"],
  ["--predictor nothing", "or one of: "],
  ["--baseline nobody", 'no system named "nobody"'],
])("refuses %s", async (flags, message) => {
  const result = await score([PAIR], ...flags.split(" "));
  expect(result).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});
