// A run folder ends with each record's outcome once and in order, whatever was done to it in between.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { SumscopeError } from "../../src/errors.ts";
import { alignAll, mergeRuns, scoreAll, writeReport } from "../../src/index.ts";
import { runRecords } from "../../src/runs/batch.ts";
import { openRun } from "../../src/runs/open-run.ts";
import { readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { toLines } from "../support/quality.ts";
import { filesOf } from "../support/runs.ts";
import { loadTiny } from "../support/tiny.ts";

// On Windows, libuv takes the right to truncate from a file that is opened for appending.
vi.mock("node:fs", async (original) => ({
  ...(await original()),
  ftruncateSync() {
    throw new Error("EPERM: operation not permitted, ftruncate");
  },
}));

const FILES = ["errors.jsonl", "fingerprints.txt", "manifest.json", "results.jsonl"];
/** None has an id, some differ only in a field of the user's own, and the second and fifth fail. */
const RECORDS = ["a b", undefined, "a c", "a c", undefined, "b c"].map((summary, n) => ({
  summary,
  reference: "a b c",
  n,
}));

const write = (path, records) => writeFileSync(path, records.map((each) => `${JSON.stringify(each)}\n`).join(""));

function edit(path, change) {
  const lines = change(readFileSync(path, "utf8").split("\n").slice(0, -1));
  writeFileSync(path, lines.map((line) => `${line}\n`).join(""));
}

async function all(outcomes) {
  const list = [];
  for await (const outcome of outcomes) list.push(outcome);
  return list;
}

const worked = (outcomes) => outcomes.filter(({ resumed }) => !resumed).map(({ record }) => record);

function setUp(piped = false) {
  const folder = scratchFolder();
  const [input, out] = [join(folder, "in.jsonl"), join(folder, "run")];
  write(input, RECORDS);
  const score = (options) => all(scoreAll(piped ? readLines(input) : input, { out, onWarning() {}, ...options }));
  return { folder, input, out, score, at: (name) => join(out, name) };
}

const without = (line) => (lines) => lines.toSpliced(line - 1, 1);

describe.each([
  ["a file", false],
  ["a stream", true],
])("a run of %s", (_, piped) => {
  test.each([
    ["its errors were deleted", "errors.jsonl", rmSync, [2, 5]],
    ["its results were deleted", "results.jsonl", rmSync, [1, 3, 4, 6]],
    ["its fingerprints were deleted", "fingerprints.txt", rmSync, []],
    ["an error was deleted", "errors.jsonl", without(1), [2]],
    ["its first result was deleted", "results.jsonl", without(1), [1]],
    ["one of two like results was deleted", "results.jsonl", without(2), [3]],
    ["a result was cut short", "results.jsonl", (lines) => lines.with(2, lines[2].slice(0, 20)), [4]],
    ["an error was cut short", "errors.jsonl", (lines) => lines.with(0, lines[0].slice(0, 20)), [2]],
    ["its last result was doubled", "results.jsonl", (lines) => [...lines, lines.at(-1)], []],
    ["its results were reversed", "results.jsonl", (lines) => lines.toReversed(), []],
  ])("is whole again after %s", async (what, name, change, redone) => {
    const { out, score, at } = setUp(piped);
    await score();
    const whole = [...filesOf(out), readFileSync(at("fingerprints.txt"), "utf8")];
    if (change === rmSync) rmSync(at(name));
    else edit(at(name), change);

    expect(worked(await score())).toEqual(redone);
    expect([...filesOf(out), readFileSync(at("fingerprints.txt"), "utf8")]).toEqual(whole);
    expect(readJson(at("manifest.json")).finished).toMatchObject({ records: 6, results: 4, errors: 2 });
    const others = ["corpus.json", "report.html", ...(what === "a result was cut short" ? ["set-aside.jsonl"] : [])];
    expect(readdirSync(out).filter((name) => !FILES.includes(name))).toEqual(others);
  });

  test("keeps what a user added to a result, wherever its record goes", async () => {
    const { input, score, at } = setUp(piped);
    await score();
    const seen = () => readLines(at("results.jsonl")).map(({ seen }) => seen);
    const lines = readLines(at("results.jsonl")).map((result) => JSON.stringify({ seen: result.n, ...result }));
    writeFileSync(at("results.jsonl"), `\uFEFF${lines.join("\r\n")}`);
    write(input, RECORDS.slice(2).toReversed());
    expect([worked(await score()), seen()]).toEqual([[], [5, 3, 2]]);
    write(input, RECORDS);
    expect([worked(await score()), seen()]).toEqual([[2], [0, 2, 3, 5]]);
  });

  test("redoes only new and changed records, sets aside the results of others, and refuses strangers", async () => {
    const { input, out, score, at } = setUp(piped);
    await score();
    const before = filesOf(out);
    write(input, [{ ...RECORDS[0], summary: "c" }, RECORDS[5], RECORDS[2], RECORDS[5], { system: "s", topic: 1 }]);
    expect(worked(await score())).toEqual([1, 5]);
    expect(readLines(at("results.jsonl")).map(({ n }) => n)).toEqual([0, 5, 2, 5]);
    expect(readLines(at("errors.jsonl"))).toMatchObject([{ record: 5, system: "s", topic: 1 }]);
    expect(readLines(at("set-aside.jsonl")).map(({ result }) => result.n)).toEqual([0, 3]);

    const everything = () => readdirSync(out).map((name) => [name, readFileSync(at(name), "utf8")]);
    const changed = everything();
    write(input, [{ ...RECORDS[0], n: 9 }]);
    await expect(score()).rejects.toThrow("has no record in common");
    expect(everything()).toEqual(changed);

    write(input, RECORDS);
    expect([worked(await score()), filesOf(out)]).toEqual([[2, 5], before]);
    expect(readLines(at("set-aside.jsonl")).map(({ result }) => result.summary)).toEqual(["c"]);
  });

  test("tells a reader why it is not whole", async () => {
    const { input, out, score, at } = setUp(piped);
    const gaps = async (folder = out) => (await openRun(folder).gaps()).map(({ kind }) => kind);
    for await (const _ of scoreAll(piped ? RECORDS : input, { out })) break;
    expect(await gaps()).toEqual(["unfinished"]);
    await score({ limit: 2 });
    expect(await gaps()).toEqual(["limited", "failed"]);
    write(input, RECORDS.slice(0, 1));
    await score({ limit: 1 });
    expect(await gaps()).toEqual([]);
    rmSync(at("results.jsonl"));
    expect(await gaps()).toEqual(["altered"]);
    await score({ out: `${out}1`, shard: "1/2" });
    expect(await gaps(`${out}1`)).toEqual(["shard"]);
  });

  test("takes in the failed records once they are mended", async () => {
    const { folder, input, out, score } = setUp(piped);
    await score();
    const mended = RECORDS.with(1, { ...RECORDS[1], summary: "c" });
    write(input, mended);
    expect(worked(await score({ retryFailed: true }))).toEqual([2, 5]);
    expect(worked(await score())).toEqual([]);
    const fresh = join(folder, "fresh");
    await score({ out: fresh });
    expect(filesOf(out)).toEqual(filesOf(fresh));
    expect(readJson(join(out, "corpus.json"))).toEqual(readJson(join(fresh, "corpus.json")));
  });
});

test("with no fingerprints, as the first release left it, a run is mended", async () => {
  const [file, stream] = [setUp(), setUp(true)];
  for (const { score, at } of [file, stream]) {
    await score();
    for (const name of ["errors.jsonl", "fingerprints.txt"]) rmSync(at(name));
  }
  expect(worked(await file.score())).toEqual([2, 5]);
  expect(worked(await stream.score())).toEqual([2, 5]);
  for (const { at } of [file, stream]) expect(readLines(at("results.jsonl")).map(({ n }) => n)).toEqual([0, 2, 3, 5]);
});

describe("a retry", () => {
  const entries = Array.from({ length: 6 }, (_, id) => ({ where: `line ${id + 1}`, record: { id } }));
  function attempt(out, failing, retryFailed, settings) {
    function work(record) {
      if (failing.includes(record.id)) throw new SumscopeError("Out of memory.");
      return record;
    }
    const task = { start: () => ({ description: { command: "test", signature: "", settings: {} }, work }) };
    return runRecords(entries, task, { out, input: "test", inputDigest: "0", retryFailed, ...settings });
  }
  const ids = (out, name) => readLines(join(out, name)).map(({ id }) => id);

  test("that is killed after any record leaves the files whole, and loses nothing", async () => {
    const folder = scratchFolder();
    const out = join(folder, "run");
    await all(attempt(out, [0, 2, 3]));
    // A copy that is taken between two records is what a kill would leave.
    for await (const { record } of attempt(out, [2], true))
      cpSync(out, join(folder, `${record}`), { recursive: true, filter: (path) => !path.includes(".lock") });
    expect([ids(out, "results.jsonl"), ids(out, "errors.jsonl")]).toEqual([[0, 1, 3, 4, 5], [2]]);

    for (const record of [1, 2, 3, 4, 5, 6]) {
      const killed = join(folder, `${record}`);
      expect(ids(killed, "results.jsonl")).toEqual([1, 4, 5]);
      expect(worked(await all(attempt(killed, [2], true)))).toEqual(record < 4 ? [3, 4] : [3]);
      expect(filesOf(killed)).toEqual(filesOf(out));
      expect(readdirSync(killed)).toEqual(FILES);
    }
  });

  test("that is killed while it puts the files in order goes on from whichever it had replaced", async () => {
    const folder = scratchFolder();
    const [out, before] = [join(folder, "run"), join(folder, "before")];
    await all(attempt(out, [0, 2]));
    for await (const _ of attempt(out, [], true))
      cpSync(out, before, { recursive: true, filter: (path) => !path.includes(".lock") });
    const replaced = ["fingerprints.txt", "results.jsonl", "errors.jsonl"];
    for (const count of [0, 1, 2, 3]) {
      const killed = join(folder, `${count}`);
      cpSync(before, killed, { recursive: true });
      for (const name of replaced.slice(0, count)) renameSync(join(killed, `${name}.part`), join(killed, name));
      expect(worked(await all(attempt(killed, [])))).toEqual([]);
      expect([filesOf(killed), readdirSync(killed)]).toEqual([filesOf(out), FILES]);
    }
  });

  test("takes no mended input if each result depends on all of it", async () => {
    const out = join(scratchFolder(), "run");
    await all(attempt(out, [0]));
    const mended = { inputDigest: "1", readsTwice: true };
    await expect(all(attempt(out, [], true, mended))).rejects.toThrow("the input (test) was different");
  });

  test("is offered by the CLI, and needs a folder", async () => {
    const { input, out, at } = setUp();
    await all(scoreAll(input, { out }));
    expect((await sumscope(["score", input, "--out", out])).stderr).toContain("Add --retry-failed");
    write(
      input,
      RECORDS.map((record) => ({ ...record, summary: record.summary ?? "c" })),
    );
    expect((await sumscope(["score", input, "--out", out, "--retry-failed"])).status).toBe(0);
    expect(readLines(at("results.jsonl")).map(({ n }) => n)).toEqual([0, 1, 2, 3, 4, 5]);
    await expect(all(scoreAll(input, { retryFailed: true }))).rejects.toThrow("Name it with `out`");
  });
});

test("whatever becomes of the input, and wherever runs stop, no record is worked on again or loses its result", () => {
  const attempts = fc.array(fc.tuple(fc.array(fc.nat(7), { maxLength: 6 }), fc.nat(9)), { minLength: 2, maxLength: 5 });
  async function holds(inputs) {
    const [out, done] = [join(scratchFolder(), "run"), new Set()];
    for (const [i, [others, stopAt]] of inputs.entries()) {
      const ids = i === 0 ? [0, ...others] : [...others, 0];
      const known = new Set(done);
      function work(record) {
        expect(known).not.toContain(record.id);
        done.add(record.id);
        return { ...record, square: record.id ** 2 };
      }
      const task = { start: () => ({ description: { command: "test", signature: "", settings: {} }, work }) };
      const entries = ids.map((id) => ({ where: "", record: { id } }));
      for await (const { record, error } of runRecords(entries, task, { out, input: "test" })) {
        expect(error).toBeUndefined();
        if (record === stopAt) break;
      }
      const [results, setAside] = ["results", "set-aside"].map((name) => join(out, `${name}.jsonl`));
      const kept = [...readLines(results), ...(existsSync(setAside) ? readLines(setAside) : [])];
      expect(new Set(kept.map((line) => (line.result ?? line).id))).toEqual(done);
      if (stopAt === 0 || stopAt > ids.length)
        expect(readLines(results)).toEqual(ids.map((id) => ({ id, square: id ** 2 })));
    }
  }
  return fc.assert(fc.asyncProperty(attempts, holds), { seed: 1, numRuns: 40 });
});

test("merge refuses a shard that has lost lines, and brings its own folder up to date", async () => {
  const { folder, input, out, score, at } = setUp();
  const shards = [1, 2].map((index) => join(folder, `${index}`));
  const scoreShards = async () => {
    for (const [i, shard] of shards.entries()) await score({ out: shard, shard: `${i + 1}/2` });
  };
  await scoreShards();
  rmSync(join(shards[1], "errors.jsonl"));
  await expect(mergeRuns(shards, { out })).rejects.toThrow("has lost or gained lines");
  expect(existsSync(out)).toBe(false);

  await scoreShards();
  await mergeRuns(shards, { out });
  rmSync(at("errors.jsonl"));
  expect(await mergeRuns(shards, { out })).toEqual({ results: 4, errors: 2 });
  expect(readLines(at("results.jsonl")).map(({ n }) => n)).toEqual([0, 2, 3, 5]);
  expect(readLines(at("errors.jsonl")).map(({ record }) => record)).toEqual([2, 5]);
  expect(worked(await score())).toEqual([]);

  write(input, RECORDS.slice(1));
  await scoreShards();
  expect(await mergeRuns(shards, { out })).toEqual({ results: 3, errors: 2 });
  write(input, RECORDS);
  expect(worked(await score())).toEqual([]);
});

test("an alignment's report counts the unread words, which the first release listed as omitted", async () => {
  const [model, out] = [await loadTiny("bart-summarizer", { maxSourceTokens: 6 }), join(scratchFolder(), "run")];
  const records = Array(2).fill({ source: "a a a a a a a a a", summary: "a" });
  const options = { out, method: "string-match", matrices: true, onWarning() {} };
  const [{ result: today }] = await all(alignAll(model, records, options));
  const asReleased = { ...today, omitted: [1, 2, 3, 4, 5, 6, 7, 8], unreadWords: undefined };
  writeFileSync(join(out, "results.jsonl"), toLines([today, asReleased]));
  await writeReport(out);

  const parts = readFileSync(join(out, "report.html"), "utf8").match(/H4sI[\w+/=]+/g);
  const counted = parts.flatMap((part) => JSON.parse(gunzipSync(Buffer.from(part, "base64"))).unreadWords ?? []);
  expect(today.unreadWords).toBeGreaterThan(0);
  expect(counted).toEqual([today.unreadWords, today.unreadWords]);
});
