import { existsSync, readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { parseLines, readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { alteredCopy, DOCUMENTS, tiny } from "../support/tiny.ts";

const T5 = ["--model", tiny("t5-summarizer"), "--threads", "1"];
const [FERRY, CAFE] = DOCUMENTS.map((record) => JSON.stringify(record));

test("a person sees each word's mode, its evidence and the shares, with or without colour", async () => {
  const run = (env) => sumscope(["explain", ...T5, "--contrast", "weeks=days"], { input: FERRY, env });
  const { stdout, status } = await run({ FORCE_COLOR: "0" });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^The +island +ferry +will +stop +for +three +weeks *\.\n((CT\*?|LM|PT|FT|~) *){8}$/m);
  expect(stdout).toMatch(/^\w+ +CT\* +(\d\.\d\d +){3}\[\d\] \d\.\d\d +\w+, \w+, \w+ +\w+, \w+, \w+$/m);
  expect(stdout).toMatch(/^"weeks", not "days" +\[\d\] +\w+, /m);
  expect(stdout).toMatch(/^All +8( +\d+%){5}$/m);

  const coloured = (await run({ FORCE_COLOR: "1", NO_COLOR: undefined })).stdout;
  expect(coloured).not.toBe(stdout);
  expect(stripVTControlCharacters(coloured)).toBe(stdout);
});

test("plain text on stdin is summarized and explained", async () => {
  const { stdout } = await sumscope(["explain", "-", ...T5, "--json"], { input: DOCUMENTS[0].source });
  const [{ generatedIds }] = readLines(tiny("t5-summarizer+t5-pretrained.jsonl"));
  expect(parseLines(stdout).map(({ decisions }) => decisions.map(({ token }) => token))).toEqual([generatedIds]);
});

test("summarize prints a line a record, and takes generation flags and a limit", async () => {
  const input = `${FERRY}\n${CAFE}`;
  expect((await sumscope(["summarize", ...T5], { input })).stdout).toMatch(/^.+\n.+\n$/);
  const { stdout } = await sumscope(["summarize", ...T5, "--json", "--limit", "1", "--max-length", "4"], { input });
  expect(parseLines(stdout)).toMatchObject([{ id: "ferry", summaryTokens: { length: 3 }, truncated: false }]);
});

test("--out writes a run folder, and a bad record fails alone", async () => {
  const out = join(scratchFolder(), "run");
  const run = () =>
    sumscope(["explain", ...T5, "--json", "--out", out], {
      input: `{"id":"blank","source":""}\n${FERRY}\n{oops\n${CAFE}`,
    });
  const { status, stdout, stderr } = await run();
  expect([status, stderr.includes("2 of 4 records failed")]).toEqual([1, true]);
  expect(parseLines(stdout).map(({ id }) => id)).toEqual(["ferry", "café"]);
  expect(readLines(join(out, "errors.jsonl"))).toEqual([
    { record: 1, where: "stdin, line 1", id: "blank", error: expect.stringContaining("The source is empty") },
    { record: 3, where: "stdin, line 3", error: expect.stringContaining("Not valid JSON") },
  ]);
  expect(readJson(join(out, "manifest.json"))).toMatchObject({
    formatVersion: 2,
    command: "explain",
    signature: expect.stringMatching(/^explain\|summarizer:.+@weights-\w+\+config-\w+\|lm:.*\|preset:plain\|/),
    settings: { methods: ["attention", "input-gradient"], prompt: "summarize: {source}", generation: { numBeams: 3 } },
    notes: [expect.stringContaining("PT and FT mean little")],
  });

  expect(await run()).toMatchObject({ status: 1, stdout, stderr: expect.stringContaining("Resuming") });
  expect(readLines(join(out, "results.jsonl"))).toEqual(parseLines(stdout));
});

test.each([
  [["--model", "./no/such/folder"], 1, "was not found"],
  [["--model", tiny("gpt2")], 1, "not supported as a summarizer"],
  [["--model", "tiny/absent"], 1, "HF_HUB_OFFLINE"],
  [[...T5, "--lm", tiny("gpt2")], 1, "cannot be matched"],
  [["absent.txt", ...T5], 1, "no such file"],
  [[...T5, "--preset", "released"], 2, "needs a BART"],
  [[...T5, "--method", "shap"], 2, "Choose from"],
  [[...T5, "--limit", "0"], 2, "whole number"],
  [[...T5, "--memory", "lots"], 2, "such as 500MB"],
  [[...T5, "--prompt", "no place"], 2, "{source}"],
])("bad input %# gets one line and exit code", async (flags, code, message) => {
  const out = join(scratchFolder(), "run");
  const { status, stdout, stderr } = await sumscope(["explain", ...flags, "--out", out], {
    input: FERRY,
    env: { HF_HUB_OFFLINE: "1" },
  });
  expect([status, stdout, stderr.trim().split("\n"), existsSync(out)]).toEqual([
    code,
    "",
    [expect.stringContaining(message)],
    false,
  ]);
});

test("a cut-off weight file is named", async () => {
  const folder = alteredCopy("t5-summarizer");
  truncateSync(
    join(
      folder,
      readdirSync(folder).find((name) => name.endsWith("safetensors")),
    ),
    100_000,
  );
  const { status, stderr } = await sumscope(["summarize", "--model", folder], { input: FERRY });
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^error: .*model.safetensors is cut off or damaged.*\n$/),
  ]);
});

test("says which column is what, and whose summary is explained", async () => {
  const input = "ID,Document,Summary\na,The ferry stops.,It stops.\nb,The café opens.,It opens.";
  const explain = async (...flags) =>
    (await sumscope(["explain", ...T5, "--method", "none", ...flags], { input })).stderr;
  const given = await explain();
  expect(given).toContain('stdin: reading "ID" as id, "Document" as source, "Summary" as summary.');
  expect(given.match(/Explaining the given summary.*XSum.*--generate/g)).toHaveLength(1);
  expect(await explain("--field", "reference=summary")).toContain("Explaining the model's own summary.");
});

test("a flag whose name starts with no, and takes a value, reaches the model", async () => {
  const out = join(scratchFolder(), "run");
  await sumscope(["summarize", ...T5, "--no-repeat-ngram-size", "1", "--out", out], { input: "The dam held." });
  expect(readJson(join(out, "manifest.json")).settings.generation.noRepeatNgramSize).toBe(1);
});
