// The report of a file of results, and what a report says of a run that is not whole.
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { inUnit } from "../../src/commands/results.ts";
import { writeReport } from "../../src/index.ts";
import {
  browserTest,
  eventually,
  expectEveryViewSound,
  MARKUP,
  openPage,
  openReport,
  openView,
  PHONE,
  panel,
} from "../support/browser.ts";
import { writePair, writeRun } from "../support/compare.ts";
import { CHECKER, MODEL, RISK_V2 } from "../support/ground.ts";
import { fixture, parseLines, readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { inventTask, toLines } from "../support/quality.ts";
import { CHECKED, COVERED, EXPLAINED, notices, REPAIRS, STOPS } from "../support/review.ts";
import { MODEL_FLAGS } from "../support/serving.ts";
import { syntheticRecords } from "../support/synthetic.ts";
import { DOCUMENTS } from "../support/tiny.ts";

function fileOf(content) {
  const path = join(scratchFolder(), "saved.jsonl");
  writeFileSync(path, typeof content === "string" ? content : `${toLines(content)}\n`);
  return path;
}

const openFile = async (content, address = "", options = {}) =>
  openPage(pathToFileURL(await writeReport(fileOf(content))) + address, options);

/** What a page holds, and apart from it what it says of its run. */
function heldBy(path) {
  const html = readFileSync(path, "utf8");
  const { run, ...views } = JSON.parse(/id="data">(.*?)<\/script>/.exec(html)[1]);
  return { run, views, parts: html.match(/id="part-.*/g) };
}

const LSTM = ["--model", fixture("align", "lstm-v1"), "--threads", "1"];
const JUDGED = inventTask({ systems: 6, topics: 6 });

describe("what --json printed gives the views of its run folder", () => {
  test.each([
    ["summarize", [...MODEL, "--max-length", "6"], DOCUMENTS],
    ["align run", [...LSTM, "--method", "uam"], syntheticRecords(2, 7)],
    ["align eval", LSTM, syntheticRecords(2, 7)],
    ["cover", [...CHECKER, "--offsets", "code-points"], [{ summary: `🙂 ${STOPS}`, keyFacts: [STOPS] }]],
    ["correlate", [], JUDGED.map((record, i) => ({ ...record, mine: (i * i) % 7 }))],
  ])("%s", async (command, flags, records) => {
    const out = join(scratchFolder(), "run");
    const { stdout } = await sumscope([...command.split(" "), ...flags, "--json", "--out", out], {
      input: toLines(records),
    });
    const [ofFile, ofFolder] = [await writeReport(fileOf(stdout)), join(out, "report.html")].map(heldBy);
    expect(Object.keys(ofFile.views)).not.toEqual([]);
    expect([ofFile.views, ofFile.parts]).toEqual([ofFolder.views, ofFolder.parts]);
  });

  test("score, with its means worked out again, and fit", async () => {
    const [scored, fitted] = ["scored", "fitted"].map((name) => join(scratchFolder(), name));
    await sumscope(["score", "--out", scored], { input: toLines(JUDGED) });
    const { signature: _, ...corpus } = readJson(join(scored, "corpus.json"));
    for (const results of [readLines(join(scored, "results.jsonl")), [corpus]])
      expect(heldBy(await writeReport(fileOf(results))).views.systems).toMatchObject(corpus);

    const flags = ["--target", "responsiveness", "--features", "R1", "--repeats", "1", "--json", "--out", fitted];
    const { stdout } = await sumscope(["fit", ...flags], { input: toLines(JUDGED) });
    expect(heldBy(await writeReport(fileOf(stdout))).views.predictor).toEqual(
      heldBy(join(fitted, "report.html")).views.predictor,
    );
  });

  test("explain, faithfulness and trace, joined in one file", async () => {
    const [out, corpus] = [join(scratchFolder(), "run"), fileOf([{ text: DOCUMENTS[0].summary }])];
    const printed = [
      await sumscope(["explain", ...MODEL_FLAGS, "--json", "--out", out], { input: toLines([DOCUMENTS[0]]) }),
      await sumscope(["faithfulness", out, "--threads", "1", "--sample", "1", "--json"]),
      await sumscope(["trace", out, "--corpus", corpus, "--json"]),
    ];
    const ofFile = heldBy(await writeReport(fileOf(printed.map(({ stdout }) => stdout).join(""))));
    const { views, parts } = heldBy(join(out, "report.html"));
    expect(Object.keys(views)).toEqual(["documents", "faithfulness", "traced"]);
    expect([ofFile.views, ofFile.parts]).toEqual([views, parts]);
  });

  browserTest("compare, with its changes worked out again", async () => {
    const out = join(scratchFolder(), "run");
    const { stdout } = await sumscope(["compare", ...writePair(scratchFolder()), "--json", "--out", out]);
    const path = await writeReport(fileOf(stdout));
    const { changes, changed, shares } = readJson(join(out, "comparison.json"));
    expect(heldBy(path).views.comparison.figures).toMatchObject({ changes, changed, shares });
    await expectEveryViewSound(await openPage(pathToFileURL(path).href));
  });
});

browserTest("the files that the released workbench saved open as one page, beside them", async () => {
  const lines = ["explanations", "checks"].map((name) => readLines(fixture("workbench", `released-${name}.jsonl`)));
  const path = fileOf(lines.flat());
  const page = path.replace(/jsonl$/, "html");
  expect(await sumscope(["report", path])).toMatchObject({ status: 0, stderr: expect.stringContaining(page) });
  const opened = await openPage(pathToFileURL(page).href);
  const words = async () => (await panel(opened, "Summary").locator(".word .text").allTextContents()).join("");
  await eventually(words).toBe(lines[0][0].summary.replace(/\s/g, ""));
  await openView(opened, "Check");
  const riskiest = lines[1].toSorted((a, b) => b.risk - a.risk)[0];
  await eventually(words).toBe(riskiest.summary.replace(/\s/g, ""));
  expect(await opened.locator(".origin .signature").textContent()).toBe(riskiest.signature);
});

const signed = (command, model) => ({ signature: `${command}|summarizer:${model}@1|steps:8|sumscope:0.1.0` });

browserTest(
  "results of several models each name their own, and offsets in code points mark the same text",
  async () => {
    const edits = ["", "It never stops."].map((text, sentence) => ({ sentence, text }));
    const scored = { p: [0.25, 0.02, 0.9, 0.9] };
    const results = [
      { ...EXPLAINED, ...signed("explain", "mine"), notes: ["Mine has no parent."] },
      { ...EXPLAINED, ...signed("explain", MARKUP), workbench: { version: 1, edits, scored }, focus: null },
      { ...CHECKED, ...COVERED, ...signed("ground", "judge") },
      COVERED,
    ];
    const page = await openFile(
      await Promise.all(results.map((result) => inUnit(result, "code-points"))),
      "#read=citations&sentence=2",
      PHONE,
    );
    const mixed = expect.stringContaining(`different models or settings (mine, ${MARKUP}, judge)`);
    await eventually(() => notices(page)).toEqual([mixed, "Mine has no parent."]);
    expect(await page.locator(".quotes span").allTextContents()).toEqual([REPAIRS, STOPS]);
    await page.getByRole("button", { name: "Next document" }).click();
    await eventually(() => notices(page)).toEqual([mixed, expect.stringMatching(/edited in the workbench/)]);
    expect(await page.locator(".origin summary").textContent()).toBe(`Made with ${MARKUP}`);
    expect(await page.locator(".source :is(del, ins)").allTextContents()).toEqual([STOPS, "It never stops."]);
    await page.getByRole("img", { name: /^Ferry: 0.90 to 0.25/ }).waitFor();

    await openView(page, "Ranking");
    await page.getByRole("link", { name: /nine/ }).first().click();
    await eventually(() => page.locator(".cited, .cited mark").allTextContents()).toEqual([REPAIRS, "three"]);
    await expectEveryViewSound(page);
  },
);

browserTest("a result that went through explain, ground and align shows all three", async () => {
  let stdout = toLines([{ ...DOCUMENTS[0], ...signed("ground", "earlier") }]);
  for (const command of [
    ["explain", ...MODEL_FLAGS, "--method", "none"],
    ["ground", ...CHECKER, "--coefficients", RISK_V2],
    ["align", "run", ...MODEL, "--method", "string-match"],
  ])
    ({ stdout } = await sumscope([...command, "--json"], { input: stdout }));
  expect(parseLines(stdout)[0]).not.toHaveProperty("signature");
  const page = await openFile(stdout);
  await panel(page, "Summary")
    .getByRole("button", { name: /^ferry/ })
    .waitFor();
  for (const view of ["Check", "Alignment"]) await openView(page, view);
});

describe("a file that cannot be shown is refused, and says why", async () => {
  const { offsetUnit: _, ...unlabelled } = await inUnit(CHECKED, "code-points");
  test.each([
    ["an input", [{ source: "a", summary: "b" }], /line 1 is not a result \(it has: source, summary\)/],
    ["an input among results", [CHECKED, { id: 1 }], /line 2 is not a result/],
    ["what is printed for a person", "pool: risk 0.97\n", /line 1: Not valid JSON/],
    ["nothing", "\n", /is empty/],
    ["a broken line", `${toLines([CHECKED])}\n{"a\n${toLines([CHECKED])}`, /line 2: Not valid JSON/],
    ["code points that do not say so", [unlabelled], /offsets do not fit its summary/],
    ["an edited summary", [{ ...EXPLAINED, summary: `A ${EXPLAINED.summary}` }], /offsets do not fit its summary/],
    ["two tables", Array(2).fill({ systems: [], resamples: 1 }), /several results of score\. Give each a file/],
    [
      "two lists of summaries",
      [
        { summary: "a", scores: {} },
        { summary: "a", summaryTokens: [1] },
      ],
      /mixes results of summarize and of score/,
    ],
  ])("%s", async (_, content, reason) => {
    const path = fileOf(content);
    await expect(writeReport(path)).rejects.toThrow(reason);
    expect(existsSync(path.replace(/jsonl$/, "html"))).toBe(false);
  });

  test("only an earlier report is overwritten", async () => {
    const path = fileOf([CHECKED]);
    const page = await writeReport(path);
    expect(await writeReport(path)).toBe(page);
    writeFileSync(page, "<title>My article</title>");
    await expect(writeReport(path)).rejects.toThrow(/is not a report, and would be overwritten/);
    expect(readFileSync(page, "utf8")).toBe("<title>My article</title>");
  });
});

describe("a report says on every view that its run is not whole", () => {
  async function expectEverywhere(page, ...expected) {
    for (const view of await page.locator("nav a").allTextContents()) {
      await openView(page, view);
      expect(await notices(page)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
    }
  }

  browserTest.each([
    ["explain", EXPLAINED],
    ["ground", CHECKED],
    ["cover", COVERED],
    ["summarize", { source: "A ferry.", summary: "A ferry." }],
  ])("an unfinished shard of %s, in which a record failed", async (command, result) => {
    const errors = [{ record: 2, where: "line 2", error: "It is empty." }];
    const manifest = { command, errors, finished: undefined, shard: { index: 2, count: 8 } };
    const folder = writeRun(scratchFolder(), "run", [result, result], manifest);
    await writeReport(folder);
    await expectEverywhere(await openReport(folder), /unfinished.* after 2 results/, /shard 2 of 8/, /1 record failed/);
  });

  browserTest("a file that was cut off", async () => {
    await expectEverywhere(
      await openFile(toLines(Array(3).fill({ ...CHECKED, ...signed("ground", "judge") })).slice(0, -9)),
      /cut off/,
    );
  });

  test("score shows no means from an earlier, shorter try, and its results.jsonl stands for the folder", async () => {
    const out = join(scratchFolder(), "run");
    await sumscope(["score", "--out", out], { input: toLines(JUDGED) });
    expect(heldBy(join(out, "report.html"))).toMatchObject({ run: { cautions: [] }, views: { systems: {} } });

    const [manifest, results] = ["manifest.json", "results.jsonl"].map((name) => join(out, name));
    copyFileSync(fileOf(readLines(results).slice(0, 5)), results);
    expect((await sumscope(["report", out])).stderr).toContain(`only 5 results of the run's ${JUDGED.length}`);

    writeFileSync(manifest, JSON.stringify({ ...readJson(manifest), finished: undefined }));
    const { run, views } = heldBy(await writeReport(results));
    expect([run.cautions, views.systems]).toEqual([[expect.stringMatching(/unfinished/)], undefined]);
  });

  test("a training that was paused", async () => {
    const folder = scratchFolder();
    const history = readJson(fixture("align", "lstm-v1", "history.json"));
    copyFileSync(fixture("align", "lstm-v1", "config.json"), join(folder, "config.json"));
    writeFileSync(join(folder, "history.json"), JSON.stringify({ ...history, status: "paused" }));
    expect(heldBy(await writeReport(folder)).run.cautions).toEqual([expect.stringMatching(/unfinished/)]);
  });
});
