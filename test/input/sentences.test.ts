// Summaries of several sentences: restarted probes and citations (bench/fixtures/tiny_sentences.py).
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test, vi } from "vitest";
import { explain } from "../../src/index.ts";
import { sum } from "../../src/stats/describe.ts";
import { fixture, parseLines, readJson, scratchFolder, sumscope } from "../support/process.ts";
import { expectScores, loadTiny, tiny } from "../support/tiny.ts";

const { source, summary, models } = readJson(tiny("sentences.json"));
const RECORD = { source, summary };
const BART = models["reference/bart-summarizer"];
const FLAGS = ["--model", tiny("bart-summarizer"), "--lm", tiny("bart-pretrained"), "--threads", "1"];
const QUICK = { probe: false, methods: [], onWarning() {} };

const bestOf = (scores) => scores.indexOf(Math.max(...scores));

async function withBart(record, options, loadOptions) {
  const model = await loadTiny("bart-summarizer", loadOptions);
  return explain(model, record, { lm: tiny("bart-pretrained"), ...QUICK, ...options });
}

const command = (flags, record = RECORD) =>
  sumscope(["explain", ...FLAGS, "--method", "none", ...flags], { input: JSON.stringify(record) });

describe.each(Object.entries(models))("%s agrees with Transformers", (name, expected) => {
  const lm = name.includes("bart-") ? tiny("bart-pretrained") : fixture(name);

  test("on the citations of each method", async () => {
    const model = await loadTiny(fixture(name));
    for (const [citeMethod, wanted] of Object.entries(expected.citations)) {
      const { citations } = await explain(model, RECORD, { ...QUICK, lm, citeMethod });
      expect(citations.map(({ start, end }) => summary.slice(start, end))).toEqual(summary.split(/(?<=\.) /));
      for (const [i, scores] of wanted.entries()) expectScores(citations[i].scores, scores);
    }
  });

  test("on probing each sentence as if it stood alone", async () => {
    const options = { ...QUICK, lm, probe: true, pairs: 0, allDecisions: true };
    const { decisions, words } = await explain(await loadTiny(fixture(name)), RECORD, options);
    const stops = words.slice(0, -1).filter(({ text }) => text === ".");
    const openings = [0, ...stops.map(({ decision }) => decision + 1)];
    for (const [i, [first, last]] of expected.alone.entries()) {
      expectScores(decisions[openings[i]].sentenceP.map(Math.log), first.map(Math.log), 2e-4);
      expectScores(decisions.at((openings[i + 1] ?? 0) - 1).sentenceP.map(Math.log), last.map(Math.log), 2e-4);
    }
  });
});

describe("restarted probes", () => {
  test("are not the released preset's", async () => {
    const options = { preset: "released", probe: true, allDecisions: true, pairs: 0 };
    const [, second] = summary.split(/(?<=\.) /);
    const { decisions } = await withBart(RECORD, options);
    const alone = await withBart({ ...RECORD, summary: second }, options);
    const opening = decisions.find(({ end }) => end > summary.indexOf(second));
    expect(opening.sentenceP).not.toEqual(alone.decisions[0].sentenceP.map((p) => expect.closeTo(p, 6)));
  });

  test("choose the best sentence of a row, and the two that attribution stays within", async () => {
    const flags = ["--all-decisions", "--two-stage", "--method", "attention"];
    const [{ decisions }] = parseLines((await command([...flags, "--json"])).stdout);
    const rows = parse((await command([...flags, "--csv"])).stdout, { columns: true });
    expect(decisions.at(-1).start).toBeGreaterThan(summary.indexOf(". "));
    for (const decision of decisions) {
      const best = bestOf(decision.sentenceP);
      expect(rows[decisions.indexOf(decision)]["bestSentence.index"]).toBe(String(best));
      expect(decision.sentenceAttribution.attention[best]).toBeGreaterThan(0);
    }
  });

  test("are named in a new run's manifest", async () => {
    const folder = scratchFolder();
    const [input, manifest] = [join(folder, "input.jsonl"), join(folder, "run", "manifest.json")];
    writeFileSync(input, `${JSON.stringify(RECORD)}\n`.repeat(2));
    const run = (...flags) => command([input, "--out", join(folder, "run"), ...flags]);
    await run("--limit", "1");
    expect(readJson(manifest).signature).toContain("|probePrefix:sentence|");
    expect(readFileSync(manifest, "utf8")).not.toContain("citeMethod");
  });
});

describe("citations", () => {
  /** What the source adds to the log-probability of the whole summary, less its line breaks. */
  const gainOf = ({ decisions }) =>
    sum(decisions.map(({ text, p }) => (text === "\n" ? 0 : Math.log(p.full / p.empty))));
  const totalOf = ({ citations }) => sum(citations.flatMap(({ scores }) => scores));

  test.each([
    ["one sentence", { source: "The island ferry will stop." }, {}, {}, 1],
    ["a list of documents", { source: [source, "", `${source}\n`] }, {}, {}, 10],
    ["a source, for a list of sentences", { summary: summary.split(/(?<=\.) /) }, {}, {}, 5],
    ["a source that is cut in a sentence", {}, {}, { maxSourceTokens: 24 }, 3],
    ["the released preset's source", {}, { preset: "released" }, {}, 5],
  ])("by Shapley values share out the gain from %s", async (_, fields, options, loadOptions, sentences) => {
    const result = await withBart({ ...RECORD, ...fields }, { citeMethod: "shapley", ...options }, loadOptions);
    expect(result.citations.map(({ scores }) => scores.length)).toEqual(Array(3).fill(sentences));
    expect(totalOf(result)).toBeCloseTo(gainOf(result), 3);
  });

  test("take one pass for each different subset, for all the summary's sentences", async () => {
    const model = await loadTiny("bart-summarizer");
    const logProbs = vi.spyOn(model, "logProbs");
    const record = { source: "The ferry will stop. A boat will run.", summary };
    await explain(model, record, { ...QUICK, lm: tiny("bart-pretrained"), cite: true });
    expect(logProbs.mock.calls.flatMap(([queries]) => queries)).toHaveLength(4);
  });

  test("keep a record's own, and do not outlive their explanation", async () => {
    const own = { ...RECORD, citations: ["Smith 2020"] };
    expect((await withBart(own)).citations).toEqual(["Smith 2020"]);
    const cited = await withBart(own, { cite: true });
    expect(cited).toMatchObject({ citations: { length: 3 }, givenCitations: ["Smith 2020"] });
    expect((await withBart(cited, { cite: true })).givenCitations).toEqual(["Smith 2020"]);
    expect((await withBart(cited, { generate: true })).citations).toBeUndefined();
    const [row] = parse((await command(["--no-probe", "--csv"], own)).stdout, { columns: true });
    expect(row.citations).toBe('["Smith 2020"]');
  });

  test.each([
    [{ citeMethod: "lime" }, "The option citeMethod is wrong"],
    [{ citeAblations: 1 }, "The option citeAblations is wrong"],
  ])("refuse %j", async (options, message) => {
    await expect(withBart(RECORD, options)).rejects.toThrow(message);
  });

  test("are printed for a person, kept in a run folder and exported", async () => {
    const out = join(scratchFolder(), "run");
    const expected = BART.citations.surrogate;
    const { stdout } = await command(["--cite", "--no-probe", "--out", out]);
    const best = bestOf(expected[1]);
    const line = `${expected[1][best].toFixed(2)}  [${best + 1}] ${source.split(/(?<=\.) /)[best]}`;
    expect(stdout.replace(/^ +/gm, "")).toContain(`Engineers expect three weeks.\n${line}\n`);
    expect(readJson(join(out, "manifest.json")).settings).toMatchObject({ citeMethod: "surrogate", citeAblations: 64 });

    const exported = async (...flags) => parse((await sumscope(["export", out, ...flags])).stdout, { columns: true });
    const rows = await exported("--rows", "citation");
    expectScores(
      rows.map((row) => Number(row["cited.score"])),
      expected.flat(),
    );
    expect(rows[5]).toMatchObject({ "sentence.text": "Engineers expect three weeks.", "cited.index": "0" });
    expect((await exported()).find(({ text }) => text === "three")["cited.index"]).toBe(String(best));
    expect((await command(["--no-probe", "--out", out])).stderr).toContain('citeMethod was "surrogate"');
  });
});
