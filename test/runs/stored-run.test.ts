// A run folder of format 1, exactly as it was written. Never regenerate it: it stands for users' folders.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { faithfulness, trace } from "../../src/index.ts";
import { fixture, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { filesOf } from "../support/runs.ts";
import { tiny } from "../support/tiny.ts";

const INPUT = fixture("run-v1-input.jsonl");
const [STORED] = readLines(fixture("run-v1", "results.jsonl"));

function copy() {
  const folder = join(scratchFolder(), "run");
  cpSync(fixture("run-v1"), folder, { recursive: true });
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
  expect(stderr).toContain("Name a new folder");
});
