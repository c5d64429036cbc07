// A generated summary must not pass for the one that people judged.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { align, correlate, explain, fit, summarize, summarizeAll, writeReport } from "../../src/index.ts";
import { browserTest, eventually, openReport, panel } from "../support/browser.ts";
import { readLines, scratchFolder, sumscope } from "../support/process.ts";
import { inventTask, toLines } from "../support/quality.ts";
import { DOCUMENTS, loadTiny, tiny } from "../support/tiny.ts";

const ABOUT_IT = { human: { relevance: 4.25 }, scores: { judge: { value: 0.875 } }, word_votes: [0, 2] };
const JUDGED = { source: DOCUMENTS[0].source, system: "theirs", summary: "Their summary", ...ABOUT_IT };
const OPTIONS = { maxLength: 6, minLength: 3, numBeams: 1, onWarning() {} };

const asSaved = (result) => JSON.parse(JSON.stringify(result));

test.each([
  ["summarize", summarize],
  ["align", align],
  ["explain", explain],
])("%s sets aside what the record said of the summary that it replaces", async (_, command) => {
  const options = { ...OPTIONS, generate: true, lm: tiny("bart-pretrained") };
  const result = asSaved(await command(await loadTiny("bart-summarizer"), JUDGED, options));
  const { human, scores, word_votes } = ABOUT_IT;
  expect(result).toMatchObject({ givenHuman: human, givenScores: scores, givenWordVotes: word_votes });
  expect(Object.keys(ABOUT_IT).filter((field) => field in result)).toEqual([]);
});

test("a summary that the model writes again keeps its scores", async () => {
  const model = await loadTiny("bart-summarizer");
  const { summary } = await summarize(model, JUDGED, OPTIONS);
  expect(await summarize(model, { ...JUDGED, summary }, OPTIONS)).toMatchObject(ABOUT_IT);
});

browserTest("the report shows no score of a replaced summary, though the first release set none aside", async () => {
  const [model, out] = [await loadTiny("bart-summarizer"), scratchFolder()];
  const records = [1, 2].map((id) => ({ id, ...JUDGED }));
  for await (const _ of summarizeAll(model, records, { ...OPTIONS, out }));
  const [first, { summary }] = readLines(join(out, "results.jsonl"));
  writeFileSync(join(out, "results.jsonl"), toLines([first, { ...records[1], summary, givenSummary: JUDGED.summary }]));

  await writeReport(out);
  const page = await openReport(out, "#doc=2");
  await eventually(() => page.locator(".stepper").textContent()).toContain("generated, in place of that by theirs");
  expect(await page.locator("main").textContent()).not.toMatch(/4\.25|0\.875/);
});

const FORMER = inventTask().map((record) => ({ ...record, givenSummary: "The one that people read." }));
const IN_DOUBT = /human scores or labels are probably of that one/;

browserTest("score's report of such results leaves the human scores out, and says why", async () => {
  const out = scratchFolder();
  await sumscope(["score", "--out", out], { input: toLines(FORMER.slice(0, 4)) });
  const page = await openReport(out, "#view=summaries");
  await eventually(() => page.locator(".notice").textContent()).toMatch(IN_DOUBT);
  expect(await panel(page, "Summaries").textContent()).not.toContain("human");
  expect(await page.locator("nav").textContent()).not.toContain("human");
  expect((await sumscope(["export", out])).stderr).toMatch(IN_DOUBT);
});

test("correlate and fit warn of such results, but not of generated summaries that were judged anew", () => {
  const warningsOf = (records) => {
    const warnings = [];
    const onWarning = (message) => warnings.push(message);
    const measured = records.map((record) => ({ ...record, length: record.summary.length }));
    const [{ metrics }] = correlate(measured, { human: ["pyramid"], resamples: 10, onWarning });
    expect(metrics.map(({ metric }) => metric)).toEqual(["length"]);
    fit(records, { targets: ["pyramid"], features: ["R1"], repeats: 1, onWarning });
    return warnings.filter((message) => IN_DOUBT.test(message));
  };
  expect(warningsOf(FORMER)).toHaveLength(2);
  expect(warningsOf(FORMER.map((record) => ({ ...record, givenHuman: { pyramid: 1 } })))).toEqual([]);
});
