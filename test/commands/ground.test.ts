import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rowMaker } from "../../src/commands/export/csv.ts";
import { coefficientsFor } from "../../src/commands/ground/coefficients.ts";
import { explain, ground, loadCoefficients } from "../../src/index.ts";
import { inventLabelled, MODEL, RISK_V1, riskOf } from "../support/ground.ts";
import { parseLines, readJson, scratchFolder, sumscope } from "../support/process.ts";
import { toLines } from "../support/quality.ts";
import { DOCUMENTS, loadTiny, tiny } from "../support/tiny.ts";

const [FERRY] = DOCUMENTS;
const MIXED = { id: "mixed", source: FERRY.source, summary: "The ferry stops.  Zebras expect repairs twice ." };
const QUIET = { onWarning() {} };

describe("the library", () => {
  test("applies a version 1 file, and places each word and its evidence", async () => {
    const warnings = [];
    const options = { coefficients: await loadCoefficients(RISK_V1), onWarning: (message) => warnings.push(message) };
    const { risk, words, source, summary } = await ground(await loadTiny("t5-summarizer"), MIXED, options);
    const risks = [0, 0, 0].map(() => riskOf(0, 0)).concat([1, 0, 0, 0, 0].map((absent) => riskOf(absent, 1 / 4)));
    expect(words.map((word) => word.risk)).toEqual(risks.map((each) => expect.closeTo(each, 3)));
    expect(risk).toBeCloseTo((riskOf(1, 1 / 4) + 3 * riskOf(0, 1 / 4)) / 4, 3);
    expect(words.map(({ start, end }) => summary.slice(start, end))).toEqual(summary.split(/ +/));
    const quote = ({ start, end }) => source.slice(start, end);
    expect([2, 5].map((i) => quote(words[i].evidence))).toEqual(["stop", "repair"]);
    expect(quote(words[3].evidence.sentence)).toBe("Engineers expect the repair to take three weeks.");
    expect(words[3].reason).toContain("does not have this word");
    expect(warnings).toEqual([expect.stringContaining("fitted for an/other-model, not")]);
  });

  test("capitals change no risk, and a word that nothing resembles has no evidence", async () => {
    const model = await loadTiny("bart-summarizer");
    const figures = async (summary) =>
      (await ground(model, { ...MIXED, summary }, QUIET)).words.map(({ text, ...rest }) => rest);
    expect(await figures(MIXED.summary.toUpperCase())).toEqual(await figures(MIXED.summary.toLowerCase()));
    expect(await figures("Жук")).toMatchObject([{ evidence: null }]);
  });

  test("a wrong number points to the one that its sentence gives", async () => {
    const source = "Tickets cost £3. Volunteers raised £1.4 million for the repairs.";
    const record = { source, summary: "Volunteers raised £2 million." };
    const { words } = await ground(await loadTiny("bart-summarizer"), record, QUIET);
    expect(words[2].evidence).toMatchObject({ kind: "related", start: source.indexOf("£1.4") });
  });

  test("finds evidence beyond the point at which the model stops reading", async () => {
    const model = await loadTiny("bart-summarizer", { maxSourceTokens: 8 });
    const { truncated, words } = await ground(model, { ...FERRY, summary: "A smaller boat" }, QUIET);
    expect(truncated).toBe(true);
    expect(words[2].evidence).toMatchObject({ kind: "same", start: FERRY.source.indexOf("boat") });
  });

  test("keeps an explanation's words and the user's own risk, however often it is run", async () => {
    const model = await loadTiny("t5-summarizer");
    const explained = await explain(model, { ...FERRY, risk: "low" }, { ...QUIET, methods: [], probe: false });
    const once = await ground(model, explained, QUIET);
    expect(once).toMatchObject({ givenWords: explained.words, givenRisk: "low", decisions: explained.decisions });
    expect(await ground(model, once, QUIET)).toEqual(once);
    const [wholeRows, usualRows] = [await rowMaker("summary"), await rowMaker()];
    expect(wholeRows(once, 1)[0]["words.CT"]).toBe(wholeRows(explained, 1)[0]["words.CT"]);
    expect(usualRows(once, 1)[2]).toMatchObject({ text: "ferry", "evidence.text": "ferry", "record.risk": once.risk });
  });

  test("grounds the model's own summary if the record has none", async () => {
    const { summary, words } = await ground(await loadTiny("bart-summarizer"), { source: FERRY.source }, QUIET);
    expect(words.map(({ text }) => text)).toEqual(summary.match(/\S+/g));
  });

  test.each(["google-t5/t5-small", "facebook/bart-large-cnn"])(
    "has coefficients for %s under any name",
    async (name) => {
      const own = await loadCoefficients(name.split("/")[1]);
      expect(own.model.name).toBe(name);
      expect(await coefficientsFor({ name: "a/copy", revision: own.model.revision })).toEqual(own);
      expect(await coefficientsFor({ name: `${name}@main`, revision: "newer" })).toEqual(own);
    },
  );
});

describe("the command", () => {
  const input = toLines([FERRY, MIXED]);
  const run = (...flags) => sumscope(["ground", ...MODEL, "--coefficients", RISK_V1, ...flags], { input });

  test("--fail-above sets the exit code, on a resumed run too", async () => {
    const out = join(scratchFolder(), "run");
    const passed = await run("--json", "--fail-above", "0.5", "--out", out);
    expect(passed.status, passed.stderr).toBe(0);
    expect(parseLines(passed.stdout).map(({ id }) => id)).toEqual(["ferry", "mixed"]);
    expect(readJson(join(out, "manifest.json"))).toMatchObject({
      command: "ground",
      notes: [expect.stringContaining("fitted for")],
    });

    const failed = await run("--fail-above", "0.3", "--out", out);
    expect(failed).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/Resuming.*above 0.3 in 1 of 2 summaries: mixed/s),
    });
    expect(failed.stdout).toContain("The ferry stops. [Zebras] expect");
    expect((await run("--fail-above", "50")).status).toBe(2);
  });

  test.each([
    ['"formatVersion": 1', '"formatVersion": 4', "newer than this Sumscope"],
    ["sumscope-risk", "sumscope-predictor", "is not a file of risk coefficients"],
    ["absent.sentence", "absent.always", "no feature named absent.always"],
    ["absent.sentence", "surpriseOfLm", "need a language model"],
  ])("explains coefficients in which %s became %s", async (from, to, message) => {
    const path = join(scratchFolder(), "changed.json");
    writeFileSync(path, readFileSync(RISK_V1, "utf8").replace(from, to));
    await expect(loadCoefficients(path)).rejects.toThrow(message);
  });

  test("fit learns the labels, and ground applies its file without a warning", async () => {
    const [records, save] = [inventLabelled(), join(scratchFolder(), "mine.json")];
    const fitted = await sumscope(
      ["ground", "fit", "--method", "likelihood", ...MODEL, "--lm", tiny("gpt2"), "--save", save],
      {
        input: toLines(records),
      },
    );
    expect(fitted.stdout, fitted.stderr).toMatch(/6 sources, 30 summaries, 150 words.*surpriseOfLm.*held out/s);
    expect(readJson(save).heldOut.risk.value).toBeGreaterThan(0.9);

    const { stdout, stderr } = await sumscope(["ground", ...MODEL, "--coefficients", save, "--json"], {
      input: toLines([records[2]]),
    });
    const [{ words, unsupported }] = parseLines(stdout);
    const risks = (label) => words.filter((_, i) => unsupported[i] === label).map(({ risk }) => risk);
    expect(Math.min(...risks(1))).toBeGreaterThan(Math.max(...risks(0)));
    expect(stderr).toBe("");
  });

  test.each([
    [(records) => records.with(3, { ...records[3], unsupported: [1] }), "line 4: The field"],
    [(records) => records.slice(0, 4), "Give at least 5"],
    [(records) => records.map((record) => ({ ...record, unsupported: [] })), "No word is labelled unsupported"],
  ])("fit refuses bad labels before it loads a model (%#)", async (change, message) => {
    const flags = ["--model", "./absent", "--save", join(scratchFolder(), "mine.json")];
    const result = await sumscope(["ground", "fit", "--method", "likelihood", ...flags], {
      input: toLines(change(inventLabelled())),
    });
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });
});
