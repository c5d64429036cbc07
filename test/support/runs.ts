// A corpus that takes long enough to be interrupted, and what an undisturbed run makes of it.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { fixture, sumscope } from "./process.ts";
import { DOCUMENTS, tiny } from "./tiny.ts";

export const RECORDS = 24;
export const MODEL = ["--model", tiny("t5-summarizer"), "--threads", "1"];

/** Two of its records are bad. */
export function writeCorpus(folder) {
  const lines = Array.from({ length: RECORDS }, (_, id) => {
    const { source, summary } = DOCUMENTS[id % DOCUMENTS.length];
    return JSON.stringify({ id, source: `${id} ${source}`, summary: id === 9 ? "" : summary });
  });
  const path = join(folder, "corpus.jsonl");
  writeFileSync(path, `${lines.with(2, "{oops").join("\n")}\n`);
  return path;
}

export const filesOf = (folder) =>
  ["results.jsonl", "errors.jsonl"].map((name) => readFileSync(join(folder, name), "utf8"));

export function countResults(folder) {
  const path = join(folder, "results.jsonl");
  return existsSync(path) ? readFileSync(path, "latin1").split("\n").length - 1 : 0;
}

export async function runUndisturbed(folder) {
  const [input, out] = [writeCorpus(folder), join(folder, "undisturbed")];
  const command = ["explain", input, ...MODEL, "--json"];
  const { stdout, stderr } = await sumscope([...command, "--out", out]);
  expect(countResults(out), stderr).toBe(RECORDS - 2);
  return { input, command, stdout, files: filesOf(out) };
}

/** With this environment, `score` never lets go of the event loop once it reaches this record. */
export const HOLD_RECORD = { NODE_OPTIONS: `--import=${pathToFileURL(fixture("hold-record.mjs"))}` };
export const HELD_RECORD = JSON.stringify({ summary: "hold here", reference: "a" });
