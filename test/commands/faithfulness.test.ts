import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { faithfulness } from "../../src/index.ts";
import { readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { tiny } from "../support/tiny.ts";

const runs = mkdtempSync(join(tmpdir(), "sumscope-"));
const [BART, T5] = ["bart-summarizer", "t5-summarizer"].map((name) => join(runs, name));
const QUICK = { threads: 1, settings: ["display-tokens"] };

async function explain(out, model, ...flags) {
  const models = ["--model", tiny(`${model}-summarizer`), "--lm", tiny(`${model}-pretrained`), "--threads", "1"];
  const { status, stderr } = await sumscope(["explain", tiny("documents.jsonl"), ...models, "--out", out, ...flags]);
  expect(status, stderr).toBe(0);
  return out;
}

function writeLines(name, lines) {
  const path = join(scratchFolder(), name);
  writeFileSync(path, lines.map((line) => JSON.stringify(line)).join("\n"));
  return path;
}

const lossesOf = ({ settings }, name) => settings[0].methods.find(({ method }) => method === name).losses;

beforeAll(() => Promise.all([explain(BART, "bart", "--all-decisions"), explain(T5, "t5", "--all-decisions")]), 120_000);
afterAll(() => rmSync(runs, { recursive: true }));

test.each(["bart-summarizer", "t5-summarizer"])("%s: every cell is Transformers'", async (name) => {
  const expected = readJson(tiny("faithfulness.json"))[name];
  const methods = ["lead", "attention", "input-gradient"];
  const result = await faithfulness(join(runs, name), { threads: 1, allDecisions: true, methods });
  const cells = ({ method, losses }) => [method, losses.map(({ value }) => expect.closeTo(value, 3))];
  expect(expected).toEqual(
    Object.fromEntries(
      result.settings.map(({ setting, methods }) => [setting, Object.fromEntries(methods.map(cells))]),
    ),
  );
  expect(readJson(join(runs, name, "faithfulness.json"))).toEqual(result);
});

test("a person gets the tables, paired differences and costs", async () => {
  const { status, stdout } = await sumscope(["faithfulness", T5, "--sample", "12", "--threads", "1"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Mean loss \(-ln p\) of 12 decisions from \d/);
  expect(stdout).toMatch(
    /^remove-tokens \(higher is better\) +0 +1 +2 +4 +8 +16 +change\nrandom( +\d+\.\d\d){6} +\S+ \[/m,
  );
  expect(stdout).toMatch(/^input-gradient over attention( +\S+){4} *\nThere are too few documents to test/m);
  expect(stdout).toMatch(/^lead +0\.0 +0\.0 +0\.0\nattention +0\.[1-9]/m);
});

test("the sample follows its seed, and a second run takes its losses from the first", async () => {
  const folder = join(scratchFolder(), "run");
  cpSync(T5, folder, { recursive: true, filter: (path) => !path.includes("faithfulness") });
  const run = (seed) => faithfulness(folder, { ...QUICK, sample: 5, seed });
  const first = await run(1);
  const cache = join(folder, "faithfulness.cache");
  const saved = readFileSync(cache, "utf8");
  expect(await run(1)).toEqual({ ...first, costs: expect.any(Array) });
  expect(readFileSync(cache, "utf8")).toBe(saved);

  // A number that a crash cut short is computed again.
  writeFileSync(cache, saved.slice(0, -16));
  expect(lossesOf(await run(1), "attention")).toEqual(
    lossesOf(first, "attention").map((loss) => expect.objectContaining({ value: expect.closeTo(loss.value, 4) })),
  );
  expect(lossesOf(await run(2), "lead")).not.toEqual(lossesOf(first, "lead"));
});

describe("imported scores", () => {
  const copies = () =>
    readLines(join(T5, "results.jsonl")).map(({ id, decisions, sourceTokens }) => ({
      id,
      scores: decisions.map(({ attribution }) => attribution.attention),
      sourceTokens,
    }));

  test("enter by token, by span or from another run, and tie with their original", async () => {
    const bySpan = copies().map(({ id, scores, sourceTokens }) => {
      const kept = [...sourceTokens.keys()].filter((i) => sourceTokens[i].start !== null).reverse();
      return {
        id,
        method: "spans",
        spans: kept.map((i) => sourceTokens[i]),
        scores: scores.map((row) => kept.map((i) => row[i])),
      };
    });
    const imports = [writeLines("mine.jsonl", copies().reverse()), writeLines("b.jsonl", bySpan), T5];
    const result = await faithfulness(T5, { ...QUICK, imports });
    expect(lossesOf(result, "mine")).toEqual(lossesOf(result, "attention"));
    expect(lossesOf(result, "t5-summarizer:attention")).toEqual(lossesOf(result, "attention"));
    // Tokens that share a character share its score, so only the strongest token is sure to be the same.
    expect(lossesOf(result, "spans")[1].value).toBeCloseTo(lossesOf(result, "attention")[1].value, 1);
    expect(lossesOf(result, "spans")[1].value).not.toBeCloseTo(lossesOf(result, "lead")[1].value, 3);
    expect(result.costs.map(({ method }) => method)).toEqual(["random", "lead", "attention", "input-gradient"]);
  });

  test("that cover some documents narrow the test for all methods", async () => {
    const onWarning = vi.fn();
    const result = await faithfulness(T5, {
      ...QUICK,
      onWarning,
      imports: [writeLines("a.jsonl", copies().slice(0, 1))],
    });
    expect(result.documents).toBe(1);
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining("left out for every method"));
  });

  test.each([
    [(line) => ({ ...line, scores: [[1], ...line.scores] }), /line 1 has \d+ rows of scores.*start tokens/],
    [
      (line) => ({ ...line, scores: line.scores.map((row) => row.slice(1)) }),
      /a row of \d+ scores for \d+ source tokens/,
    ],
    [(line) => ({ ...line, scores: "high" }), /line 1 is wrong at "scores"/],
    [(line) => ({ ...line, id: `other ${line.id}` }), /Check the ids/],
    [(line) => ({ ...line, id: "same" }), /line 2: a already has scores for id same/],
    [(line) => ({ ...line, method: "attention" }), /has a method named attention too/],
  ])("that do not fit are refused (%#)", async (change, message) => {
    const imports = [writeLines("a.jsonl", copies().map(change))];
    await expect(faithfulness(T5, { ...QUICK, imports })).rejects.toThrow(message);
  });
});

test.each([
  [["--method", "occlusion"], 1, "Run explain with --method occlusion"],
  [["--method", "lime"], 2, "This run has: random, lead, attention, input-gradient"],
  [["--setting", "hide"], 2, "Choose from: display-tokens"],
  [["--import", BART], 1, "explains another summary"],
])("%j gets a message that names the fix", async (flags, status, message) => {
  expect(await sumscope(["faithfulness", T5, ...flags])).toMatchObject({
    status,
    stderr: expect.stringContaining(message),
  });
});

test("a folder without the needed run or scores is refused", async () => {
  await expect(faithfulness(scratchFolder())).rejects.toThrow("is not a run folder");
  const bare = await explain(join(scratchFolder(), "run"), "t5", "--method", "none");
  await expect(faithfulness(bare)).rejects.toThrow("holds no attributions to test. Run explain with `methods:");
});

test("a two-stage run of the released preset is tested by token only", async () => {
  const run = await explain(join(scratchFolder(), "run"), "bart", "--two-stage", "--preset", "released");
  const { settings } = await faithfulness(run, { threads: 1, sample: 3 });
  expect(settings.map(({ setting }) => setting)).toEqual(["display-tokens", "remove-tokens"]);
  await expect(faithfulness(run, { settings: ["remove-sentences"] })).rejects.toThrow("without `twoStage`");
});

test("a model that has moved is asked for", async () => {
  const folder = join(scratchFolder(), "run");
  cpSync(T5, folder, { recursive: true });
  const manifest = readJson(join(folder, "manifest.json"));
  manifest.models.summarizer.name = join(folder, "gone");
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  await expect(faithfulness(folder, QUICK)).rejects.toThrow("name it with `model`");
  expect((await faithfulness(folder, { ...QUICK, sample: 2, model: tiny("t5-summarizer") })).decisions).toBe(2);
});
