// The tiny random checkpoints, and ways to compare with what Transformers computed on them.
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { loadSummarizer } from "../../src/index.ts";
import { fixture, readJson, readLines, scratchFolder } from "./process.ts";

export const tiny = (name) => fixture("reference", name);

const folderOf = (name) => (/[/\\]/.test(name) ? name : tiny(name));

export const DOCUMENTS = readLines(tiny("documents.jsonl"));

/** A summarizer that is disposed when the current test ends. */
export async function loadTiny(name, options = {}) {
  const model = await loadSummarizer(folderOf(name), { threads: 1, ...options });
  onTestFinished(() => model.dispose());
  return model;
}

/** A copy of a checkpoint, with keys of its JSON files replaced or added. */
export function alteredCopy(name, changes = {}) {
  const folder = scratchFolder();
  cpSync(folderOf(name), folder, { recursive: true });
  for (const [file, keys] of Object.entries(changes)) {
    const path = join(folder, file);
    writeFileSync(path, JSON.stringify({ ...(existsSync(path) && readJson(path)), ...keys }));
  }
  return folder;
}

/** Within a share of the largest expected score. */
export function expectScores(actual, expected, share = 2e-3) {
  expect(actual).toHaveLength(expected.length);
  const gap = Math.max(...expected.map((score, i) => Math.abs(actual[i] - score)));
  expect(gap).toBeLessThanOrEqual(share * Math.max(...expected.map(Math.abs)) + 1e-5);
}
