// Run folders of format 1, as the two releases wrote them. Never regenerate them: they stand for users' folders.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import * as library from "../../src/index.ts";
import { explainAll, faithfulness, mergeRuns, summarizeAll, trace } from "../../src/index.ts";
import { openRun } from "../../src/runs/open-run.ts";
import { fixture, readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { filesOf } from "../support/runs.ts";
import { loadTiny, tiny } from "../support/tiny.ts";

/** The default of those releases. */
const scoreAll = (input, options) => library.scoreAll(input, { profile: "rouge155", ...options });

const INPUT = fixture("run-v1-input.jsonl");
const [STORED] = readLines(fixture("run-v1", "results.jsonl"));

function copy(name = "run-v1") {
  const folder = join(scratchFolder(), "run");
  cpSync(fixture(name), folder, { recursive: true });
  return folder;
}

test("is exported, traced and tested for faithfulness", async () => {
  const folder = copy();
  expect((await sumscope(["export", folder])).stdout.trim().split("\n")).toHaveLength(1 + STORED.decisions.length);
  expect((await trace(folder, { corpus: [INPUT], modes: ["CT"], onWarning() {} })).phrases).not.toEqual([]);
  expect(await faithfulness(folder, { threads: 1, sample: 2 })).toMatchObject({ decisions: 2 });
});

test("is refused by its command, untouched, since its probes did not restart", async () => {
  const folder = copy();
  const flags = ["--model", tiny("t5-summarizer"), "--method", "attention", "--json", "--out", folder];
  const { status, stderr } = await sumscope(["explain", INPUT, ...flags]);
  expect([status, filesOf(folder)]).toEqual([1, filesOf(fixture("run-v1"))]);
  expect(stderr).toContain("name a new folder");
});

async function all(outcomes) {
  const list = [];
  for await (const outcome of outcomes) list.push(outcome);
  return list;
}

const worked = (outcomes) => outcomes.filter(({ resumed }) => !resumed).map(({ id }) => id);
const everything = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
const FILE = fixture("runs", "input.jsonl");
const RECORDS = readLines(FILE);

async function expectRefused(name, command, message) {
  const out = copy(name);
  await expect(all(command({ out, onWarning() {} }))).rejects.toThrow(message);
  expect(everything(out)).toEqual(everything(fixture(name)));
}

describe.each(["first", "second"])("a run that the %s release began", (release) => {
  test.each([
    ["file", FILE],
    ["stream", RECORDS],
  ])("of a %s goes on, and then takes a changed input", async (name, input) => {
    const [out, fresh] = [copy(`runs/${release}/${name}`), scratchFolder()];
    expect(worked(await all(scoreAll(input, { out })))).toEqual(["gate"]);
    await all(scoreAll(input, { out: fresh }));
    expect(filesOf(out)[0]).toBe(filesOf(fresh)[0]);
    const { formatVersion, rules } = readJson(join(out, "manifest.json"));
    expect([formatVersion, rules]).toEqual([2, undefined]);
    expect(worked(await all(scoreAll(RECORDS.toReversed(), { out })))).toEqual([]);
  });

  test("gives no record another's result, though its lines were moved", async () => {
    const out = copy(`runs/${release}/stream`);
    writeFileSync(join(out, "results.jsonl"), `${filesOf(out)[0].trim().split("\n").reverse().join("\n")}\n`);
    const outcomes = await all(scoreAll(RECORDS, { out }));
    expect(outcomes.map(({ result }) => result?.id)).toEqual(["dam", undefined, "roof", "gate"]);
  });

  test("in shards is merged, and goes on", async () => {
    const out = join(scratchFolder(), "run");
    const shards = [1, 2].map((shard) => fixture("runs", release, `shard-${shard}`));
    expect(await mergeRuns(shards, { out })).toEqual({ results: 3, errors: 1 });
    expect(worked(await all(scoreAll(FILE, { out })))).toEqual([]);
  });
});

test("a run of score does not go on under today's default, and names the profile that it had", async () => {
  await expectRefused("runs/second/file", (options) => library.scoreAll(FILE, options), 'profile was "rouge155"');
});

test("an input that has changed is taken only where the folder says which records it had", async () => {
  const changed = join(scratchFolder(), "changed.jsonl");
  writeFileSync(changed, readFileSync(FILE, "utf8").replace("The old dam", "A dam"));
  expect(worked(await all(scoreAll(changed, { out: copy("runs/second/file") })))).toEqual(["dam", "gate"]);
  await expectRefused("runs/first/file", (options) => scoreAll(changed, options), "once with that input");
});

test("a run goes on only if today's code gives the same kind of result", async () => {
  const model = await loadTiny("bart-summarizer");
  const commands = [
    ["sentences", (options) => scoreAll(FILE, { sentences: "auto", ...options }), "marks of other scripts"],
    ["summarize", (options) => summarizeAll(model, FILE, options), "a replaced summary's scores"],
  ];
  for (const [name, command, message] of commands) {
    await expectRefused(`runs/first/${name}`, command, message);
    expect(worked(await all(command({ out: copy(`runs/second/${name}`), onWarning() {} })))).toEqual(["gate"]);
  }
  const explain = (options) => explainAll(model, fixture("runs", "explain.jsonl"), options);
  await expectRefused("runs/second/explain", explain, "probed sentences otherwise");
});

test("an explanation is read with its restarted probes, and is not rewritten", async () => {
  const folder = copy("runs/second/explain");
  const [{ decisions }] = readLines(join(folder, "results.jsonl"));
  const [{ value }] = await all(openRun(folder).results());
  expect(decisions.some(({ restartedP }) => restartedP)).toBe(true);
  expect(value.decisions.map(({ sentenceP }) => sentenceP)).toEqual(
    decisions.map(({ sentenceP, restartedP }) => restartedP ?? sentenceP),
  );
  expect(everything(folder)).toEqual(everything(fixture("runs/second/explain")));
});
