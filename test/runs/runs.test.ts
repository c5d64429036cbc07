import { appendFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { explainAll, scoreAll, summarizeAll } from "../../src/index.ts";
import { runRecords } from "../../src/runs/batch.ts";
import { CLI, parseLines, readJson, readLines, run, scratchFolder, sumscope, until } from "../support/process.ts";
import { countResults, filesOf, RECORDS, runUndisturbed } from "../support/runs.ts";
import { alteredCopy, DOCUMENTS, loadTiny, tiny } from "../support/tiny.ts";

const home = mkdtempSync(join(tmpdir(), "sumscope-"));
let expected = {};
beforeAll(async () => {
  expected = await runUndisturbed(home);
}, 120_000);
afterAll(() => rmSync(home, { recursive: true }));

const PAIRS = ["a b", "c d", "e f", "a c", "b f"].map((summary, id) => ({
  id,
  summary,
  reference: "a b c",
  system: id % 2,
  topic: id >> 1,
}));
const linesOf = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const refusal = (message) => ({ status: 1, stdout: "", stderr: expect.stringContaining(message) });

async function all(outcomes) {
  const list = [];
  for await (const outcome of outcomes) list.push(outcome);
  return list;
}

describe("an interrupted run", () => {
  test("that is killed, stopped with Ctrl-C and cut within a line ends as an undisturbed one", async () => {
    const out = join(scratchFolder(), "run");
    const command = [...expected.command, "--out", out];
    for (const signal of ["SIGKILL", "SIGINT", "SIGKILL"]) {
      const before = countResults(out);
      const running = sumscope(command);
      await until(() => countResults(out) >= before + 3);
      running.child.kill(signal);
      const { status, stderr } = await running;
      expect([status, stderr.includes("repeat the command to go on")]).toEqual([null, true]);
    }
    expect(countResults(out)).toBeLessThan(RECORDS - 2);
    appendFileSync(join(out, "results.jsonl"), '{"id": 1, "sou');

    expect(await sumscope(command)).toMatchObject({ status: 1, stdout: expected.stdout });
    expect(filesOf(out)).toEqual(expected.files);
    expect(readJson(join(out, "manifest.json")).finished).toEqual({
      records: RECORDS,
      results: RECORDS - 2,
      errors: 2,
    });
    expect(readdirSync(out).filter((name) => name.startsWith("."))).toEqual([]);
  });

  test("that runs out of room keeps its whole lines, and goes on later", async () => {
    const out = join(scratchFolder(), "run");
    const command = [...expected.command, "--out", out];
    const blocks = Math.floor(expected.files[0].length / 2 / 1024);
    const full = await run("bash", ["-c", `ulimit -f ${blocks}; exec "$@"`, "-", process.execPath, CLI, ...command]);
    expect([full.status, full.stderr]).toEqual([
      1,
      expect.stringMatching(/Cannot write the run folder .* repeat the command/),
    ]);
    expect(filesOf(out)[0]).toBe(full.stdout);
    expect(countResults(out)).toBeGreaterThan(3);
    await sumscope(command);
    expect(filesOf(out)).toEqual(expected.files);
  });

  test("cannot be written by a second process", async () => {
    const out = join(scratchFolder(), "run");
    const first = sumscope([...expected.command, "--out", out]);
    await until(() => countResults(out) > 0);
    first.child.kill("SIGSTOP");
    const second = await sumscope([...expected.command, "--out", out]).finally(() => first.child.kill("SIGCONT"));
    expect(second).toMatchObject(refusal(`is being written by process ${first.child.pid}`));
    await first;
    expect(filesOf(out)).toEqual(expected.files);
  });

  test("on another machine holds its folder until its lock has lain still", async () => {
    const out = scratchFolder();
    const lock = join(out, ".lock.1.1.ab.elsewhere");
    writeFileSync(lock, "");
    await expect(all(scoreAll(PAIRS, { out }))).rejects.toThrow("process 1 on elsewhere");
    utimesSync(lock, 0, 0);
    expect(await all(scoreAll(PAIRS, { out }))).toHaveLength(PAIRS.length);
  });
});

describe("the same --out", () => {
  test("goes on past an earlier --limit, with means over the whole", async () => {
    const folder = scratchFolder();
    const [input, out] = [join(folder, "a.jsonl"), join(folder, "run")];
    writeFileSync(input, linesOf(PAIRS));
    await sumscope(["score", input, "--out", out, "--limit", "2"]);
    const { stdout } = await sumscope(["score", input, "--out", out]);
    expect(stdout).toBe((await sumscope(["score", input])).stdout);
    await sumscope(["score", input, "--out", out, "--limit", "1"]);
    expect(readLines(join(out, "results.jsonl")).map(({ id }) => id)).toEqual([0, 1, 2, 3, 4]);
    expect(readJson(join(out, "corpus.json")).systems).toMatchObject([{ summaries: 3 }, { summaries: 2 }]);
  });

  test("refuses other settings, an input with no record in common, or another shard, and changes nothing", async () => {
    const folder = scratchFolder();
    const [input, out] = [join(folder, "a.jsonl"), join(folder, "run")];
    const score = (...flags) => sumscope(["score", input, "--out", out, ...flags]);
    writeFileSync(input, linesOf(PAIRS));
    await score("--limit", "2");
    const before = filesOf(out);
    expect(await score("--no-stem")).toMatchObject(refusal("the setting stem was true"));
    expect(await score("--features")).toMatchObject(refusal("the setting features was false"));
    expect(await score("--shard", "1/2")).toMatchObject(refusal("the shard was not given"));
    expect(await score("--field", "reference=summary", "--field", "summary=reference")).toMatchObject(
      refusal("was read differently"),
    );
    writeFileSync(input, linesOf(PAIRS.slice(2)));
    expect(await score()).toMatchObject(refusal("a.jsonl) has no record in common"));
    expect(filesOf(out)).toEqual(before);
  });

  test("refuses another model", async () => {
    const out = join(scratchFolder(), "run");
    await all(summarizeAll(await loadTiny("t5-summarizer"), DOCUMENTS, { out, limit: 1 }));
    await expect(all(summarizeAll(await loadTiny("t5-pretrained"), DOCUMENTS, { out }))).rejects.toThrow(
      `the model (summarizer) was ${tiny("t5-summarizer")}`,
    );
  });

  test.each([
    ["config.json", { id2label: { 0: "other" } }],
    ["generation_config.json", { transformers_version: "0" }],
    ["tokenizer.json", { version: "0" }],
  ])("refuses a model with another %s, and takes one that has moved", async (file, change) => {
    const out = join(scratchFolder(), "run");
    const summarize = async (model, limit) => all(summarizeAll(await loadTiny(model), DOCUMENTS, { out, limit }));
    await summarize("t5-summarizer", 1);
    const { models, signature } = readJson(join(out, "manifest.json"));
    expect(signature).toContain(`@weights-55eb4af78a2ac30e+config-${models.summarizer.configDigest}|`);
    await expect(summarize(alteredCopy("t5-summarizer", { [file]: change }), 2)).rejects.toThrow(
      "had another configuration or tokenizer",
    );
    expect(await summarize(alteredCopy("t5-summarizer", {}), 2)).toMatchObject([{ resumed: true }, {}]);
  });

  test("checks a stream record by record", async () => {
    const out = join(scratchFolder(), "run");
    const score = (records, options) => all(scoreAll(records.values(), { out, ...options }));
    await score(PAIRS, { limit: 3 });
    await expect(score(PAIRS.slice(3))).rejects.toThrow("has no record in common");
    expect((await score(PAIRS.slice(0, 2))).map(({ resumed }) => resumed)).toEqual([true, true]);
    expect((await score(PAIRS)).map(({ resumed }) => resumed)).toEqual([true, true, true, undefined, undefined]);
    expect((await score(PAIRS)).every(({ resumed }) => resumed)).toBe(true);
  });

  test("is not a folder of other files", async () => {
    const out = scratchFolder();
    mkdirSync(join(out, "thesis"));
    await expect(all(scoreAll(PAIRS, { out }))).rejects.toThrow("is not a run folder");
    expect(readdirSync(out)).toEqual(["thesis"]);
  });
});

describe("shards", () => {
  test("counted from 0 or 1 merge into the undisturbed run", async () => {
    const folder = scratchFolder();
    const shards = ["0/3", "1/3", "2/3"].map((shard) => [shard, join(folder, shard[0])]);
    for (const [shard, out] of shards) await sumscope([...expected.command, "--shard", shard, "--out", out]);
    expect(readLines(join(shards[1][1], "results.jsonl")).map(({ id }) => id)).toEqual([0, 3, 6, 12, 15, 18, 21]);

    const out = join(folder, "whole");
    expect((await sumscope(["merge", ...shards.map(([, each]) => each), "--out", out])).status).toBe(0);
    expect(filesOf(out)).toEqual(expected.files);
    expect(await sumscope([...expected.command, "--out", out])).toMatchObject({ stdout: expected.stdout });
  });

  test("of a score get the whole corpus's means, and a wrong set is refused", async () => {
    const folder = scratchFolder();
    const score = async (name, options, records = PAIRS) => {
      await all(scoreAll(records, { out: join(folder, name), seed: 3, ...options }));
      return join(folder, name);
    };
    const merge = (...shards) => sumscope(["merge", ...shards, "--out", join(folder, "merged")]);
    const [first, second, whole] = [
      await score("1", { shard: "1/2" }),
      await score("2", { shard: "2/2" }),
      await score("w"),
    ];

    expect(await merge(first)).toMatchObject(refusal("Shard 2/2 (or 0/2) is missing"));
    expect(await merge(first, first, second)).toMatchObject(refusal("are both shard 1/2"));
    expect(await merge(first, whole)).toMatchObject(refusal("is not a shard"));
    expect(await merge(first, await score("s", { shard: "2/2", stem: false }))).toMatchObject(
      refusal("the setting stem"),
    );
    expect(await merge(first, await score("i", { shard: "2/2" }, PAIRS.toReversed()))).toMatchObject(
      refusal("the input"),
    );
    for await (const _ of scoreAll(PAIRS, { out: join(folder, "u"), shard: "2/2" })) break;
    expect(await merge(first, join(folder, "u"))).toMatchObject(refusal("is not finished"));

    await merge(second, first);
    expect(readJson(join(folder, "merged", "corpus.json"))).toEqual(readJson(join(whole, "corpus.json")));
    expect((await sumscope(["score", "--shard", "3/2"])).status).toBe(2);
  });
});

describe("the library", () => {
  test("yields results and errors in order, reports progress, stops on a signal and resumes", async () => {
    const [model, out, stop] = [await loadTiny("t5-summarizer"), join(scratchFolder(), "run"), new AbortController()];
    const shares = [];
    function onProgress(task, share) {
      if (task === "records") shares.push(share);
      if (task === "4: attention") stop.abort(new Error("Enough"));
    }
    const options = { out, onProgress, onWarning() {} };
    await expect(all(explainAll(model, expected.input, { ...options, signal: stop.signal }))).rejects.toThrow("Enough");
    expect(shares).toEqual([1, 2, 3, 4].map((done) => done / RECORDS));
    expect(countResults(out)).toBe(3);

    const outcomes = await all(explainAll(model, expected.input, options));
    expect(outcomes.flatMap(({ result }) => result ?? [])).toEqual(parseLines(expected.stdout));
    expect(outcomes.filter(({ error }) => error)).toMatchObject([
      { record: 3, resumed: true, error: expect.stringContaining("Not valid JSON") },
      { record: 10, id: 9, error: expect.stringContaining("The summary is empty") },
    ]);
    expect(filesOf(out)).toEqual([expected.files[0], expected.files[1].replace("--generate", "`generate`")]);
  });

  test("lets an unforeseen fault fail one record, but not ten in a row", async () => {
    const work = vi.fn(({ id }) => (id === 1 ? { id } : null.result));
    const task = { start: () => ({ description: {}, work }) };
    const entries = (count) => Array.from({ length: count }, (_, id) => ({ where: "", record: { id } }));
    expect((await all(runRecords(entries(11), task, {}))).map(({ result }) => result?.id).join("")).toBe("1");
    await expect(all(runRecords(entries(20), task, {}))).rejects.toThrow(TypeError);
    expect(work).toHaveBeenCalledTimes(11 + 12);
  });
});

describe("CSV", () => {
  test("has a row for each decision, or each summary", async () => {
    const out = join(home, "undisturbed");
    const results = parseLines(expected.stdout);
    const read = async (...flags) =>
      parse((await sumscope(["export", out, ...flags])).stdout, { columns: true, bom: true });
    const decisions = await read("--bom");
    expect(decisions.map((row) => [row.id, row.mode, Number(row["p.full"])])).toEqual(
      results.flatMap(({ id, decisions }) => decisions.map(({ mode, p }) => [String(id), mode, p.full])),
    );
    const row = decisions.find((each) => each["top.attention.text"]);
    const { source, sourceTokens, decisions: own } = results.find(({ id }) => String(id) === row.id);
    const scores = own[row.step].attribution.attention.filter((_, i) => sourceTokens[i].start !== null);
    expect(Number(row["top.attention.score"])).toBe(Math.max(...scores));
    expect(row["top.attention.text"]).toBe(source.slice(row["top.attention.start"], row["top.attention.end"]));
    expect((await read("--rows", "summary")).map((each) => each.source)).toEqual(results.map((each) => each.source));
  });

  test("keeps text as text and numbers as numbers, with every record's columns", async () => {
    const input = linesOf([
      { id: "=cmd()", summary: '-a, "b"\nc', references: ["a"], n: -1 },
      { summary: "@a", reference: "a", late: { ok: true } },
    ]);
    expect((await sumscope(["score", "--csv", "--metrics", "rouge1"], { input })).stdout).toBe(
      "id,summary,references,n,scores.rouge1.precision,scores.rouge1.recall,scores.rouge1.f1,reference,late.ok\n" +
        `'=cmd(),"'-a, ""b""\nc","[""a""]",-1,0.33333,1,0.5,,\n,'@a,,,1,1,1,a,true\n`,
    );
  });
});
