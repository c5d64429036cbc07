// The method `contextual` on a tiny encoder, whose random vectors can match only words that are spelt alike.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { align, alignAll, evaluateAlignment } from "../../src/index.ts";
import { openEncoder, tinyEncoder } from "../support/encoders.ts";
import { parseLines, readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { loadTiny, tiny } from "../support/tiny.ts";

const ENCODER = tinyEncoder("deberta");
const FLAGS = ["--method", "contextual", "--encoder", ENCODER, "--threads", "1"];
const RECORD = { source: "The council paid £ 4.2 m for the bridge", summary: "council paid £4.2m for the bridge" };
const LINKS = "1-0 2-1 3-2 4-2 5-2 6-3 7-4 8-5";
const input = JSON.stringify(RECORD);
const pharaohOf = ({ links }) => links.map(({ source, summary }) => `${source}-${summary}`).join(" ");

test("a word links to all the words that spell it, in either text", async () => {
  const encoder = await openEncoder(ENCODER);
  const result = await align(encoder, RECORD, { matrices: true });
  expect([pharaohOf(result), result.method, result.omitted]).toEqual([LINKS, "contextual", [0]]);
  const { pick, otherPicks } = result.matrices.contextual.rows[2];
  expect([pick, ...otherPicks].sort()).toEqual([3, 4, 5]);
  const mirrored = await align(encoder, { source: RECORD.summary, summary: RECORD.source });
  expect(pharaohOf(mirrored)).toBe("0-1 1-2 2-3 2-4 2-5 3-6 4-7 5-8");
});

test("a long source is covered to its end, and a matrix that would be huge is left out", async () => {
  const source = `${"The museum hired a caretaker. ".repeat(4000)}Zebras crossed the bridge.`;
  const record = { source, summary: `${"- ".repeat(100)}\n- **Zebras** crossed the bridge.` };
  const warnings = [];
  const options = { matrices: true, onWarning: (message) => warnings.push(message) };
  const result = await align(await openEncoder(ENCODER), record, options);
  expect(pharaohOf(result)).toBe("20000-101 20001-102 20002-103 20003-104");
  expect([result.truncated, result.omitted.length, result.matrices]).toEqual([false, 20_000, undefined]);
  expect(warnings).toEqual([expect.stringContaining("105 by 20004 words is too large")]);
});

test("each kind of model refuses the other's methods", async () => {
  const [encoder, summarizer] = [await openEncoder(ENCODER), await loadTiny("bart-summarizer")];
  await expect(align(encoder, RECORD, { method: "attention" })).rejects.toThrow(/attention reads a summarizer/);
  await expect(align(summarizer, RECORD, { method: "contextual" })).rejects.toThrow(/from loadEncoder/);
  await expect(evaluateAlignment(encoder, [RECORD], { methods: ["uam"] })).rejects.toThrow(/uam reads a summarizer/);
});

test("alignAll warns of a language that the encoder does not know, and leaves the encoder loaded", async () => {
  const encoder = await openEncoder(ENCODER);
  const german = { source: "Der Rat ist für die Brücke und das Geld.", summary: "Der Rat ist für die Brücke." };
  const [warnings, found] = [[], []];
  const options = { onWarning: (message) => warnings.push(message) };
  for await (const { result, error } of alignAll(encoder, [german, { ...RECORD, summary: " " }], options)) {
    found.push(error ?? result.method);
  }
  expect(found).toEqual(["contextual", expect.stringContaining("The summary is empty")]);
  expect(warnings).toEqual([expect.stringContaining("Use a multilingual encoder: loadEncoder(")]);
  expect(pharaohOf(await align(encoder, RECORD))).toBe(LINKS);
});

test("align run loads no summarizer, saves its own matrix, and resumes", async () => {
  const out = join(scratchFolder(), "run");
  const command = ["align", "run", ...FLAGS, "--model", "./missing", "--out", out];
  const { stdout } = await sumscope([...command, "--matrix"], { input });
  expect(stdout).toMatch(/^£4\.2m +\S+ +#3 .*\[£\].*\n +\S+ +#4 .*\[4\.2\].*\n +\S+ +#5 .*\[m\]/m);
  expect(stdout).toMatch(/^£4\.2m +[·░▒▓█]{9} +£ 4\.2 m$/m);
  expect(Object.keys(readJson(join(out, "manifest.json")).models)).toEqual(["encoder"]);
  expect(Object.keys(readLines(join(out, "results.jsonl"))[0].matrices)).toEqual(["contextual"]);
  expect(readFileSync(join(out, "report.html"), "utf8")).toContain("contextual");

  const again = await sumscope([...command, "--pharaoh"], { input });
  expect(again).toMatchObject({ status: 0, stdout: `${LINKS}\n`, stderr: expect.stringContaining("Resuming") });
});

test("a summarizer writes the summary that a record lacks", async () => {
  const model = ["--model", tiny("bart-summarizer"), "--max-length", "8", "--json"];
  const given = { input: JSON.stringify({ source: RECORD.source }) };
  const [written] = parseLines((await sumscope(["summarize", "--threads", "1", ...model], given)).stdout);
  const [result] = parseLines((await sumscope(["align", "run", ...FLAGS, ...model], given)).stdout);
  expect(result).toMatchObject({ method: "contextual", aligned: "summary", summary: written.summary });
});

test("align eval measures it when asked, alone or beside a summarizer's methods", async () => {
  const given = { input: JSON.stringify({ ...RECORD, alignment: LINKS }) };
  const [alone] = parseLines((await sumscope(["align", "eval", ...FLAGS, "--json"], given)).stdout);
  expect(alone.accuracy).toEqual({ contextual: 1 });
  const both = [...FLAGS, "--method", "string-match,contextual", "--model", tiny("bart-summarizer"), "--json"];
  const [{ methods }] = parseLines((await sumscope(["align", "eval", ...both], given)).stdout);
  // Matching strings finds 5 of the 8 links, and no wrong one.
  expect([methods.contextual.errorRate.value, methods["string-match"].errorRate.value]).toEqual([0, 3 / 13]);
});

test.each([
  [["run", "--model", tiny("bart-summarizer"), "--encoder", ENCODER], "Add --method contextual"],
  [["eval"], "Name a summarizer with --model"],
  [["eval", "--method", "contextual,attention"], "Name a summarizer with --model"],
])("align %j is refused", async (flags, message) => {
  const expected = { status: 2, stderr: expect.stringContaining(message) };
  expect(await sumscope(["align", ...flags], { input })).toMatchObject(expected);
});
