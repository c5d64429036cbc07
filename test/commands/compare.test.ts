import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { compareRuns, explainAll, writeReport } from "../../src/index.ts";
import { resultOf, writePair, writeRun } from "../support/compare.ts";
import { parseLines, readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { DOCUMENTS, loadTiny, tiny } from "../support/tiny.ts";

const quiet = { onWarning() {} };

/** Transformers' tokens for the first document, grouped into words by the vocabulary's mark for a space. */
function referenceWords(model, lm) {
  const { vocab } = readJson(join(tiny(model), "tokenizer.json")).model;
  const pieceOf = (id) =>
    Array.isArray(vocab) ? vocab[id][0] : Object.keys(vocab).find((piece) => vocab[piece] === id);
  const words = [];
  for (const { token, mode, p } of readLines(tiny(`${model}+${lm}.jsonl`))[0].decisions) {
    if (words.length === 0 || /^[Ġ▁.]/.test(pieceOf(token))) words.push({ mode, tokens: 0, logP: 0 });
    words.at(-1).tokens++;
    words.at(-1).logP += Math.log(p.full);
  }
  return words;
}

test("one model's results go through another with its own tokenizer, and their words match Transformers'", async () => {
  const folders = { first: join(scratchFolder(), "bart"), second: join(scratchFolder(), "t5") };
  async function explainInto(out, family, input, options) {
    const all = { lm: tiny(`${family}-pretrained`), probe: false, out, ...quiet, ...options };
    for await (const { error } of explainAll(await loadTiny(`${family}-summarizer`), input, all)) {
      expect(error).toBeUndefined();
    }
  }
  await explainInto(folders.first, "bart", DOCUMENTS, { methods: ["attention"] });
  await explainInto(folders.second, "t5", join(folders.first, "results.jsonl"), { methods: [] });

  const summaries = [];
  const onSummary = (summary) => summaries.push(summary);
  const comparison = await compareRuns(folders.first, folders.second, { ...quiet, onSummary });
  expect(comparison.summaries).toBe(2);
  const [{ words }] = summaries;
  expect(words.map(({ text }) => text).join(" ")).toBe("The island ferry will stop for three weeks .");
  const expected = {
    first: referenceWords("bart-summarizer", "bart-pretrained"),
    second: referenceWords("t5-summarizer", "t5-pretrained"),
  };
  expect(expected.first.map(({ tokens }) => tokens)).not.toEqual(expected.second.map(({ tokens }) => tokens));
  for (const side of ["first", "second"]) {
    expect(words.map(({ [side]: { mode, tokens, p } }) => ({ mode, tokens, logP: Math.log(p.full) }))).toEqual(
      expected[side].map((word) => ({ ...word, logP: expect.closeTo(word.logP, 2) })),
    );
  }
  for (const { words, logProbability } of summaries) {
    const total = words.reduce((sum, { joined, start, logRatio }) => sum + (joined?.start < start ? 0 : logRatio), 0);
    expect(total).toBeCloseTo(logProbability.second - logProbability.first, 6);
  }
});

test("the figures are those counted by hand", async () => {
  const comparison = await compareRuns(...writePair(scratchFolder()), quiet);
  const cells = comparison.changes.filter(({ words }) => words > 0);
  expect(cells.map(({ from, to, words, shareOfMode }) => [from, to, words, shareOfMode.value])).toEqual([
    ["LM", "LM", 1, 1],
    ["CT", "LM", 2, 0.5],
    ["CT", "CT", 2, 0.5],
    ["FT", "mixed", 1, 1],
  ]);
  expect(comparison).toMatchObject({
    summaries: 2,
    words: 6,
    // A draw of two documents is "a" twice, "b" twice, or both.
    changed: { value: 0.5, low: 1 / 3, high: 2 / 3 },
    sameFirstToken: { words: 5, changed: { value: 0.4 } },
    leftOut: { summaryDiffers: 1, onlyInFirst: 0, onlyInSecond: 0 },
  });
  expect(comparison.shares.map(({ difference }) => 6 * difference.value)).toEqual([2, -2, 0, -1, 1]);
  expect(comparison.movedMost.map(({ label, context, logRatio }) => [label, context, logRatio / Math.LN2])).toEqual([
    ["b", "Café wins [again]", expect.closeTo(-6, 9)],
    ["a", "[Ferry] stops today .", expect.closeTo(-3, 9)],
    ["b", "[Café] wins again", expect.closeTo(2, 9)],
    ["a", "Ferry [stops] today .", expect.closeTo(-1, 9)],
  ]);
  expect(comparison.logProbability.difference.value).toBeCloseTo((-8 * Math.LN2) / 6, 9);
});

test("the command prints tables, JSON Lines or CSV", async () => {
  const runs = writePair(scratchFolder());
  const [text, json, csv] = await Promise.all(
    [["--top", "1"], ["--json"], ["--csv"]].map((flags) => sumscope(["compare", ...runs, ...flags])),
  );
  expect([text.status, json.status, csv.status]).toEqual([0, 0, 0]);
  expect(text.stdout).toMatch(/^CT +2 +2 +0 +0 +0 +4$/m);
  expect(text.stdout).toMatch(/^all +3 +2 +0 +0 +1 +6$/m);
  expect(text.stdout).toMatch(/^CT to LM +2 +33\.3 \[33\.3, 33\.3\] +50\.0 /m);
  expect(text.stdout).toMatch(/^Café wins \[again\] +b +FT to mixed +0\.640 +0\.010\n\nSignature/m);
  expect(text.stderr).toMatch(/Left out 1 record\(s\), such as c: the runs have different summaries/);
  expect(text.stderr).toContain(`explain ${join(runs[0], "results.jsonl")} --model student-model --lm lm`);

  const lines = parseLines(json.stdout);
  expect(lines.map(({ id, system, decisions, words }) => [id, system, decisions, words.length])).toEqual([
    ["a", "mine", undefined, 4],
    ["b", undefined, undefined, 3],
  ]);
  const rows = parse(csv.stdout, { columns: true });
  expect(rows).toHaveLength(7);
  expect(rows[1]).toMatchObject({ id: "a", text: "stops", "first.mode": "CT", "second.p.full": "0.25" });
  expect((await sumscope(["export"], { input: json.stdout })).stdout).toBe(csv.stdout);
});

test("--out writes a folder that can be completed and reported again, and refuses any other", async () => {
  const parent = scratchFolder();
  const [runs, out] = [writePair(parent), join(parent, "out")];
  const inOut = (name) => join(out, name);
  const { stdout } = await sumscope(["compare", ...runs, "--json", "--out", out]);
  expect(readFileSync(inOut("results.jsonl"), "utf8")).toBe(stdout);
  expect(readLines(inOut("errors.jsonl"))).toMatchObject([
    { record: 3, id: "c", error: expect.stringMatching(/different summaries/) },
  ]);
  expect(readJson(inOut("manifest.json"))).toMatchObject({ command: "compare", finished: { results: 2, errors: 1 } });
  const stored = readJson(inOut("comparison.json"));
  expect(stored).toMatchObject({ formatVersion: 1, words: 6 });
  const report = readFileSync(inOut("report.html"), "utf8");

  writeFileSync(inOut("results.jsonl"), stdout.slice(0, stdout.indexOf("\n") + 20));
  for (const name of ["errors.jsonl", "comparison.json", "report.html"]) rmSync(inOut(name));
  await expect(writeReport(out)).rejects.toThrow(/comparison.json is missing or damaged. Repeat/);
  const inLibrary = (text) => text.replace(/flags(, but without) --generate: .*/, "model and options$1 `generate`.");
  expect(await compareRuns(...runs, { out, ...quiet })).toEqual({ ...stored, caveats: stored.caveats.map(inLibrary) });
  expect(readFileSync(inOut("results.jsonl"), "utf8")).toBe(stdout);
  await sumscope(["compare", ...runs, "--out", out]);
  expect(readJson(inOut("comparison.json"))).toEqual(stored);

  await expect(compareRuns(...runs, { out, seed: 1 })).rejects.toThrow(/another run, in which the setting seed/);
  await expect(compareRuns(...runs, { out: runs[0] })).rejects.toThrow(/the command was explain/);
  writePair(parent, { source: "Edited." });
  await expect(compareRuns(...runs, { out })).rejects.toThrow(/the input .* was different/);

  for (const folder of runs) rmSync(folder, { recursive: true });
  rmSync(inOut("report.html"));
  expect(readFileSync(await writeReport(out), "utf8") === report).toBe(true);
  writeFileSync(inOut("comparison.json"), JSON.stringify({ ...stored, formatVersion: 2 }));
  await expect(writeReport(out)).rejects.toThrow(/format version 2, which is newer/);
});

const PLAIN = resultOf("Ferry@CT,0.5", { id: 1 });

test.each([
  [{ settings: { generate: true, methods: [], maxSourceTokens: 100 } }, [PLAIN], []],
  [{ settings: { preset: "released" } }, [PLAIN], [/presets differ \(plain and released\)/]],
  [{ settings: { prompt: "{source}" } }, [PLAIN], [/prompts differ/]],
  [{ settings: { summaryLanguage: "fr_XX" } }, [PLAIN], [/language codes differ .* the default to fr_XX/]],
  [{ models: { lm: { name: "moved", revision: "1" } } }, [PLAIN], []],
  [{ models: { lm: { name: "gpt2", revision: "2" } } }, [PLAIN], [/language models differ \(lm and gpt2\)/]],
  [{ models: { other: { name: "xsum", revision: "3" } } }, [PLAIN], [/third models differ \(none and xsum\)/]],
  [{ models: { summarizer: { name: "copy", revision: "one" } } }, [PLAIN], [/same summarizer weights/]],
  [{ finished: undefined, notes: ["Mind this."] }, [PLAIN], [/two is not finished/, /Mind this/]],
  [{ errors: [{ record: 2, error: "No source." }] }, [PLAIN], [/1 record\(s\) failed in .*two/]],
  [{}, [{ ...PLAIN, truncated: true, sentences: [{ end: 3 }] }], [/1 of 1 summaries one model read more/]],
  [{}, [resultOf("Fer+ry@CT,0.5", { id: 1 })], [/1 of 1 words start with different tokens/]],
  [{}, [PLAIN, resultOf("More@CT,0.5", { id: 2 })], [/Left out 1 record\(s\), such as 2: no result in .*one/]],
])("warns of just what may confound: case %#", async (manifest, results, expected) => {
  const [parent, warnings] = [scratchFolder(), []];
  const runs = [writeRun(parent, "one", [PLAIN]), writeRun(parent, "two", results, manifest)];
  const { caveats } = await compareRuns(...runs, { onWarning: (message) => warnings.push(message) });
  expect(warnings).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  expect(caveats).toEqual(warnings);
});

test("a record that failed in one run is told from one that is missing", async () => {
  const parent = scratchFolder();
  const first = writeRun(parent, "one", [PLAIN, ...[2, 3].map((id) => resultOf("More@CT,0.5", { id }))]);
  const second = writeRun(parent, "two", [PLAIN], { errors: [{ record: 2, id: "2", error: "Too long." }] });
  expect((await compareRuns(first, second, quiet)).leftOut).toMatchObject({ failedInSecond: 1, onlyInFirst: 1 });
});

test("refuses what it cannot compare, and leaves no file behind", async () => {
  const [parent, temporary] = [scratchFolder(), scratchFolder()];
  const good = writeRun(parent, "good", [PLAIN]);
  const refusal = (results, manifest) => expect(compareRuns(good, writeRun(parent, "bad", results, manifest))).rejects;
  await refusal([]).toThrow(/bad holds no results/);
  await refusal([PLAIN], { command: "score" }).toThrow(/is a run of score/);
  await refusal([PLAIN, { ...PLAIN, decisions: [] }]).toThrow(/line 2 is damaged at "words"/);
  await expect(compareRuns(good, good, { confidence: 95 })).rejects.toThrow(/option confidence is wrong/);
  await expect(compareRuns(good, good, { signal: AbortSignal.abort(new Error("Stop.")) })).rejects.toThrow("Stop.");

  const other = writeRun(parent, "other", [resultOf("Boat@CT,0.5", { id: 1 })]);
  const out = join(parent, "out");
  const { status, stderr } = await sumscope(["compare", good, other, "--out", out], { env: { TMPDIR: temporary } });
  expect(status).toBe(1);
  expect(stderr).toMatch(/share no summary.*different summaries.*without --generate: sumscope explain/s);
  expect([existsSync(out), readdirSync(temporary)]).toEqual([false, []]);
});
