// A run folder of format 1, exactly as it was written. Never regenerate it: it stands for users' folders.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { alignAll, explainAll, faithfulness, groundAll, summarizeAll, trace } from "../../src/index.ts";
import { fixture, parseLines, readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { alteredCopy, DOCUMENTS, loadTiny, tiny } from "../support/tiny.ts";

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

test("is resumed by its command", async () => {
  const flags = ["--model", tiny("t5-summarizer"), "--method", "attention", "--json", "--out", copy()];
  const { stdout, stderr } = await sumscope(["explain", INPUT, ...flags]);
  expect(parseLines(stdout)).toEqual([STORED]);
  expect(stderr).toMatch(/Resuming.*1 of 2 records failed/s);
});

test.each([summarizeAll, explainAll, alignAll, groundAll])(
  "%o goes on with a manifest's generation settings, which put the task first",
  async (all) => {
    const model = await loadTiny(alteredCopy("t5-summarizer", { "generation_config.json": { max_length: 5 } }));
    const records = DOCUMENTS.slice(0, 2).map(({ source }) => ({ source }));
    const [stored, fresh] = [scratchFolder(), scratchFolder()];
    async function summaries(options) {
      const written = [];
      for await (const { result } of all(model, records, {
        generate: true,
        probe: false,
        methods: [],
        onWarning() {},
        ...options,
      }))
        written.push(result.summary);
      return written;
    }
    // The task's length is 16, and a manifest under rules 1 does not say its rules.
    const expected = await summaries({ maxLength: 16 });
    await summaries({ out: stored, maxLength: 16, limit: 1 });
    const path = join(stored, "manifest.json");
    writeFileSync(path, JSON.stringify({ ...readJson(path), rules: undefined }));

    expect(await summaries({ out: stored })).toEqual(expected);
    expect(await summaries({ out: fresh })).toEqual(await summaries({ maxLength: 5 }));
    expect(readJson(join(fresh, "manifest.json")).settings.generation.maxLength).toBe(5);
  },
);
