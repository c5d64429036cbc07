import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { fixture, parseLines, ROOT, readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { syntheticRecords } from "../support/synthetic.ts";
import { tiny } from "../support/tiny.ts";

/** Written by `align train` in format version 1, from `syntheticRecords`. They must keep opening. */
const [LSTM, HEAD, JOINT] = ["lstm-v1", "head-v1", "joint-v2"].map((name) => fixture("align", name));

const RECORDS = syntheticRecords(6, 7);
const input = RECORDS.map((record) => JSON.stringify(record)).join("\n");
const run = (args, options = { input }) => sumscope([...args, "--threads", "1"], options);

test("a record that fails keeps its line of Pharaoh links, and unread words are counted apart", async () => {
  const source = "The ferry is late today again";
  const input = [{ summary: "" }, "{", { summary: "ferry" }, { summary: "" }, { summary: "is" }]
    .map((each) => (each === "{" ? each : JSON.stringify({ source, ...each })))
    .join("\n");
  const command = ["align", "run", "--model", tiny("bart-summarizer"), "--method", "string-match"];
  expect(await sumscope([...command, "--pharaoh"], { input })).toMatchObject({ status: 1, stdout: "\n\n1-0\n\n2-0\n" });

  const cut = { input: JSON.stringify({ source: "a a a a a a a a a", summary: "a" }) };
  const { stdout } = await sumscope([...command, "--max-source-tokens", "6"], cut);
  const [, omitted, read, unread] = /Left out \((\d) of (\d) words.*\nNot read.* (\d) word/.exec(stdout).map(Number);
  expect([omitted + 1, read + unread]).toEqual([read, 9]);
});

test("a version 1 model writes its headlines through summarize", async () => {
  const { stdout } = await run(["summarize", "--model", LSTM]);
  expect(stdout.trim().split("\n")).toEqual(RECORDS.map(({ reference }) => reference));
});

test("align run prints the known alignment in the Pharaoh format", async () => {
  const { stdout } = await run(["align", "run", "--model", LSTM, "--method", "uam", "--pharaoh"]);
  const expected = RECORDS.map(({ alignment }) => alignment.map((link) => link.join("-")).join(" "));
  expect(stdout.trim().split("\n")).toEqual(expected);
});

test("align run shows links, left-out words and the matrix to a person, and saves all matrices", async () => {
  const out = join(scratchFolder(), "run");
  const record = { input: '{"id": "a", "source": "the dog ran today near river"}' };
  const { stdout } = await run(["align", "run", "--model", LSTM, "--method", "uam", "--matrix", "--out", out], record);
  expect(stdout).toMatch(/^hound +[01]\.\d\d +#1 +the \[dog\] ran today near$/m);
  expect(stdout).toContain("Left out (3 of 6 words): the … today near");
  expect(stdout).toMatch(/^<null> +[·░▒▓█]{6} +(the|today|near)$/m);

  expect(readJson(join(out, "manifest.json")).command).toBe("align run");
  const [{ summary, matrices, omitted }] = readLines(join(out, "results.jsonl"));
  expect([summary, omitted]).toEqual(["stream hound sprints", [0, 3, 4]]);
  expect(Object.keys(matrices)).toHaveLength(6);
  expect(matrices.uam.rows.map(({ label }) => label).join(" ")).toBe("stream hound sprints <eos> <null> <null>");
});

test("align eval prints one line of JSON, or a table", async () => {
  const [result, ...others] = parseLines((await run(["align", "eval", "--model", LSTM, "--json"])).stdout);
  expect(others).toEqual([]);
  expect(result).toMatchObject({ records: 6, words: 18, differentWords: 18, accuracy: { uam: 1, "string-match": 0 } });
  expect(result.accuracy.attention).toBe(result.methods.attention.byPosition.value);
  const { stdout } = await run(["align", "eval", "--model", LSTM, "--method", "uam"]);
  expect(stdout).toMatch(/^uam +100\.0 \[100\.0, 100\.0\] +100\.0 +100\.0 +0\.0 +0\.0 /m);
});

test.each([HEAD, JOINT])("saved head %# finds its base, and links the words that a summary copies", async (head) => {
  const record = { input: '{"source": "the dog ran near the river", "summary": "river dog"}' };
  const { stdout, stderr } = await run(["align", "run", "--model", head, "--method", "uam", "--pharaoh"], record);
  expect([stdout, stderr]).toEqual(["5-0 1-1\n", ""]);
});

test("Ctrl-C saves the run, and the same command resumes it", async () => {
  const folder = scratchFolder();
  const [data, out] = [join(folder, "train.jsonl"), join(folder, "model")];
  writeFileSync(data, input);
  const args = ["align", "train", data, "--out", out, "--width", "4", "--epochs", "1000000"];
  const child = spawn(process.execPath, [join(ROOT, "dist", "cli", "main.js"), ...args, "--threads", "1"]);
  while (child.exitCode === null && !existsSync(join(out, "history.json"))) await setTimeout(20);
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([130, null]);
  const { status, savedStep } = readJson(join(out, "history.json"));
  expect(status).toBe("paused");

  const { stdout, stderr } = await run([...args, "--minutes", "0.000001"]);
  expect(stderr).toContain(`Resuming after step ${savedStep}.`);
  expect(stdout).toBe(`Paused. The same command resumes. ${out} holds the model of step ${savedStep + 1}.\n`);
});

function copyWith(model, config) {
  const folder = scratchFolder();
  cpSync(model, folder, { recursive: true });
  writeFileSync(join(folder, "config.json"), JSON.stringify({ ...readJson(join(model, "config.json")), ...config }));
  return folder;
}

test.each([
  [() => ["run", "--model", tiny("t5-summarizer"), "--method", "uam"], input, 2, /has no UAM head\. Fit one with/],
  [() => ["run", "--model", copyWith(LSTM, { formatVersion: 2 })], input, 1, /newer than this Sumscope/],
  [() => ["run", "--model", copyWith(JOINT, { formatVersion: 3 })], input, 1, /newer than this Sumscope/],
  [() => ["train", "--out", scratchFolder(), "--joint"], input, 2, /--joint is for the model that --base names/],
  [() => ["run", "--model", copyWith(HEAD, {})], input, 1, /is a head on .*t5-summarizer.* was not found/],
  [() => ["eval", "--model", LSTM], '{"source": "a b", "reference": "a", "alignment": "2-0"}', 1, /line 1: .*\[2, 0\]/],
  [() => ["train", "--out", scratchFolder()], '{"source": "a b"}', 1, /line 1: The record has no "reference"/],
  [() => ["train", "--out", scratchFolder(), "--dropout", "1"], input, 2, /dropout is wrong/],
  [() => ["train", "--out", scratchFolder(), "--base", LSTM], input, 2, /already has UAM's head/],
])("wrong use %# is explained", async (args, text, code, message) => {
  const { status, stderr } = await run(["align", ...args()], { input: text });
  expect(stderr).toMatch(message);
  expect(stderr).not.toContain("may be a bug");
  expect(status).toBe(code);
});
