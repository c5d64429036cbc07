// Offsets in code points name the same text as those in UTF-16, and everything that reads a run understands them.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { rowMaker } from "../../src/commands/export/csv.ts";
import { inUnit } from "../../src/commands/results.ts";
import * as library from "../../src/index.ts";
import { MODEL, openChecker, RISK_V1, RISK_V2 } from "../support/ground.ts";
import { parseLines, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { loadTiny, tiny } from "../support/tiny.ts";

const POINTS = { offsets: "code-points" };
const QUIET = { onWarning() {} };
const EXPLAINING = { lm: tiny("bart-pretrained"), methods: ["attention"], probe: false, allDecisions: true, ...QUIET };
/** The two texts have different numbers of emoji before their shared words. */
const RECORD = {
  source: ["🍞🍞🍞 The café won a prize.", "Its 𠮷 owner bakes rye."],
  summary: "🎉 The owner won a prize.",
};

/** As Python slices. */
const slice = (text, { start, end }) => [...text].slice(start, end).join("");

/** Every pair of offsets in a value, with its path. */
function spansIn(value, path = "") {
  if (typeof value !== "object" || value === null) return [];
  const inner = Object.entries(value).flatMap(([key, child]) => spansIn(child, `${path}.${key}`));
  return typeof value.start === "number" ? [{ path, ...value }, ...inner] : inner;
}

async function expectSameTexts(points, plain, inSource, other = plain.summary) {
  const textOf = ({ path }) => (inSource.test(path) ? plain.source : other);
  expect(spansIn(plain).length).toBeGreaterThan(3);
  expect(spansIn(points).map((span) => [span.path, slice(textOf(span), span)])).toEqual(
    spansIn(plain).map((span) => [span.path, textOf(span).slice(span.start, span.end)]),
  );
  expect(points.offsetUnit).toBe("code-points");
  expect(await inUnit(points)).toEqual(plain);
}

async function all(outcomes) {
  const results = [];
  for await (const { result, error } of outcomes) results.push(result ?? error);
  return results;
}

describe("one record", () => {
  test("from explain, whose spans are asked for in code points too", async () => {
    const model = await loadTiny("bart-summarizer");
    const explain = (start, options) =>
      library.explain(
        model,
        { ...RECORD, focus: [{ start, end: start + 3 }] },
        { ...EXPLAINING, focus: [{ start: start + 4, end: start + 9 }], ...options },
      );
    const [points, plain] = [await explain(2, POINTS), await explain(3)];
    expect(points.focus.map(({ text }) => text)).toEqual(["The", "owner"]);
    await expectSameTexts(points, plain, /^\.(documents|sentences|sourceTokens)/);
    expect((await library.explain(model, points, { ...EXPLAINING, ...POINTS })).focus).toEqual(points.focus);
  });

  test("from ground, with what explain added in either unit", async () => {
    const model = await loadTiny("bart-summarizer");
    const options = { coefficients: await library.loadCoefficients(RISK_V1), ...QUIET };
    const explained = await library.explain(model, RECORD, EXPLAINING);
    const points = await library.ground(model, explained, { ...options, ...POINTS });
    const plain = await library.ground(model, await inUnit(explained, "code-points"), options);
    await expectSameTexts(points, plain, /^\.(documents|sentences|sourceTokens)|evidence/);
  });

  test("from a checker, and the rows of its claims", async () => {
    const checker = await openChecker();
    const options = { coefficients: await library.loadCoefficients(RISK_V2), ...QUIET };
    const points = await library.ground(checker, RECORD, { ...options, ...POINTS });
    const plain = await library.ground(checker, RECORD, options);
    await expectSameTexts(points, plain, /^\.documents|evidence/);
    const rowsOf = await rowMaker("claim");
    const texts = (result) => rowsOf(result, 1).map(({ text, evidence }) => [text, evidence]);
    expect(texts(points)).toEqual(texts(plain));
  });

  test("from cover, whose evidence is in the summary", async () => {
    const keyFacts = ["The owner won a prize.", "The owner bakes rye."];
    const [checker, record] = [await openChecker(), { ...RECORD, summary: `🎉 ${keyFacts.join(" ")}`, keyFacts }];
    const points = await library.cover(checker, record, { ...QUIET, ...POINTS });
    await expectSameTexts(points, await library.cover(checker, record, QUIET), /^\.documents/);
  });

  test("from align, of a reference", async () => {
    const [model, record] = [
      await loadTiny("bart-summarizer"),
      { source: RECORD.source, references: [RECORD.summary] },
    ];
    const [points, plain] = [await library.align(model, record, POINTS), await library.align(model, record)];
    await expectSameTexts(points, plain, /^\.(documents|sourceWords)/, RECORD.summary);
  });

  test("with claims, facts and citations, but not the user's own fields of such names", async () => {
    const [texts, span] = [{ source: "🍞🍞 ab", summary: "🍞 ab" }, (start) => ({ start, end: start + 2 })];
    const fields = (inSource, inSummary) => ({
      ...texts,
      words: [{ ...inSummary, risk: 0, evidence: null }],
      claims: [{ ...inSummary, risk: 0, evidence: [inSource] }],
      skipped: [inSummary],
      factsFrom: "source",
      facts: [{ presence: 1, evidence: [inSummary] }],
      ...{ decisions: [], sentences: [], sourceTokens: [], citations: [{ ...inSummary, scores: [] }] },
    });
    expect(await inUnit(fields(span(5), span(3)), "code-points")).toMatchObject(fields(span(3), span(2)));
    const names = ["documents", "sentences", "words", "claims", "skipped", "facts", "citations"];
    const own = { ...texts, ...Object.fromEntries(names.map((name) => [name, [span(3)]])) };
    expect(await inUnit(own, "code-points")).toMatchObject(own);
  });

  test("refuses an unknown unit", async () => {
    await expect(all(library.scoreAll([], { offsets: "bytes" }))).rejects.toThrow("must be utf-16 or code-points");
  });
});

test("score converts the documents, and otherwise leaves an earlier result as it is", async () => {
  const [scored] = await all(library.scoreAll([{ ...RECORD, reference: "a" }], POINTS));
  expect(scored.documents.map((span) => slice(scored.source, span))).toEqual(RECORD.source);
  expect(await all(library.scoreAll([scored]))).toEqual([scored]);
});

test("a run in code points resumes, merges, and gives the same report, tests, traces and comparison", async () => {
  const model = await loadTiny("bart-summarizer");
  const records = [RECORD, { ...RECORD, summary: "🍞 Rye 🍞 won." }];
  async function analyse(options) {
    const folder = scratchFolder();
    const [out, shard, corpus, imported] = ["run", "shard", "corpus.txt", "mine.jsonl"].map((name) =>
      join(folder, name),
    );
    const explain = (own) => all(library.explainAll(model, records, { ...EXPLAINING, ...options, ...own }));
    await explain({ out: shard, shard: "1/1", limit: 1 });
    const results = await explain({ out: shard, shard: "1/1" });
    await library.mergeRuns([shard], { out });
    expect(readLines(join(out, "results.jsonl"))).toEqual(JSON.parse(JSON.stringify(results)));

    const lines = results.map(({ decisions, sentences }) => ({
      spans: sentences,
      scores: decisions.map(() => sentences.map((_, i) => i)),
    }));
    writeFileSync(imported, lines.map((line) => JSON.stringify(line)).join("\n"));
    writeFileSync(corpus, RECORD.summary);
    const compared = [];
    const { movedMost } = await library.compareRuns(out, out, {
      ...QUIET,
      ...options,
      onSummary: (each) => compared.push(each),
    });
    const page = readFileSync(join(out, "report.html"), "utf8");
    const { signature, costs, ...faithfulness } = await library.faithfulness(out, {
      ...QUIET,
      sample: 2,
      resamples: 5,
      imports: [imported],
    });
    const { phrases } = await library.trace(out, { ...QUIET, corpus: [corpus], modes: ["CT", "LM", "mixed"] });
    const same = {
      parts: page.match(/H4sI[\w+/=]+/g),
      contexts: movedMost.map(({ context }) => context),
      phrases: phrases.map(({ phrase }) => phrase),
      faithfulness,
    };
    return { out, compared, same };
  }
  const [points, plain] = [await analyse(POINTS), await analyse({})];
  expect(plain.same.phrases).toContain("The owner");
  expect(plain.same.parts.length).toBeGreaterThanOrEqual(2);
  expect(points.same).toEqual(plain.same);
  await expectSameTexts(points.compared[0], plain.compared[0], /^\.documents/);
  expect(points.compared[0].sourceRead.first).toBe([...points.compared[0].source].length);
  await expect(all(library.explainAll(model, records, { ...EXPLAINING, out: points.out }))).rejects.toThrow(
    'the setting offsets was "code-points"',
  );

  const rows = parse((await sumscope(["export", points.out])).stdout, { columns: true, group_columns_by_name: true });
  for (const row of rows) {
    const span = { start: Number(row["top.attention.start"]), end: Number(row["top.attention.end"]) };
    expect(row["top.attention.text"]).toBe(slice(RECORD.source.join("\n\n"), span));
  }
  expect((await sumscope(["export", plain.out, "--offsets", "code-points"])).stdout).toBe(
    (await sumscope(["export", points.out])).stdout,
  );
});

test("the CLI prints code points, and shows a person the same as ever", async () => {
  const ground = (...flags) =>
    sumscope(["ground", ...MODEL, "--coefficients", RISK_V1, ...flags], { input: JSON.stringify(RECORD) });
  const flag = ["--offsets", "code-points"];
  const [{ summary, words }] = parseLines((await ground(...flag, "--json")).stdout);
  expect(words.map((word) => slice(summary, word))).toEqual(RECORD.summary.split(" "));
  expect((await ground(...flag)).stdout).toBe((await ground()).stdout);
  const rows = parse((await ground(...flag, "--csv")).stdout, { columns: true });
  expect(rows.find(({ text }) => text === "owner")["evidence.text"]).toBe("owner");
});
