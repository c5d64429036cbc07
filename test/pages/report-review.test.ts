// Claims, omissions and citations beside the source, in a browser.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { writeReport } from "../../src/index.ts";
import {
  browserTest,
  downloaded,
  eventually,
  expectEveryViewSound,
  expectSound,
  MARKUP,
  mainPathTest,
  openReport,
  openView,
  PHONE,
  panel,
  rowsOf,
  saved,
  sharedFolder,
} from "../support/browser.ts";
import { writeRun } from "../support/compare.ts";
import { CHECKER, MODEL, RISK_V2 } from "../support/ground.ts";
import { parseLines, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { toLines } from "../support/quality.ts";
import { CHECKED, COVERED, EXPLAINED, isInSight, notices, REPAIRS, STOPS } from "../support/review.ts";
import { REVIEW_FLAGS, sound, sources, writeFiles } from "../support/systems.ts";

const CAVEAT = "It has no separate parent, so PT and FT mean little.";

const shared = sharedFolder(async (folder) => {
  const both = { ...CHECKED, ...COVERED };
  const reviews = [
    { ...both, system: "ours" },
    { ...both, system: MARKUP, risk: 0.2, coverage: 0.7 },
    { ...both, system: "ours", risk: 0.5, coverage: 0.2, source: `${both.source} `, documents: undefined },
  ];
  await writeReport(writeRun(folder, "reviewed", reviews, { command: "cover" }));
  await writeReport(writeRun(folder, "explained", [EXPLAINED, EXPLAINED], { notes: [CAVEAT] }));
});
const open = async (name, address, options) => openReport(join(await shared(), name), address, options);

const textsOf = (page, title, selector) => panel(page, title).locator(selector).allTextContents();

mainPathTest("a claim's evidence is marked and brought into sight, by a click or by the keyboard", async () => {
  const page = await open("reviewed", "#view=document");
  await eventually(() => textsOf(page, "Claims", ".row")).toEqual([
    "chatter Here it is:",
    "✓ supported 0.10 - The ferry stops 🙂 soon. [1]",
    "✕ contradicted 0.90 - Repairs take nine weeks.",
    `? unsupported 0.70 Nobody minds ${MARKUP}`,
  ]);
  expect(await textsOf(page, "Claims", "[title^='Not checked']")).toEqual(["Here it is:", "[1]"]);
  expect(await textsOf(page, "Claims", "mark")).toEqual(["nine", "minds"]);
  expect(await page.locator(".stepper").textContent()).toMatch(/1 of 3 claims supported.*2 of 3 facts left out/);

  // The riskiest is chosen to begin with.
  const cited = panel(page, "Source").locator(".cited");
  expect([await cited.textContent(), await textsOf(page, "Source", "mark")]).toEqual([REPAIRS, ["three"]]);
  expect(await isInSight(cited)).toBe(true);
  expect(await textsOf(page, "Claims", ".detail")).toEqual([
    `“nine”: the source has another number here.Document 2 of 2 ${REPAIRS}Rightly judgedWrongly judged`,
  ]);

  await panel(page, "Claims").getByRole("button", { pressed: true, name: /nine/ }).press("ArrowUp");
  await eventually(() => cited.textContent()).toBe(STOPS);
  expect(await isInSight(cited)).toBe(true);
  expect(await textsOf(page, "Source", ".help")).toEqual([expect.stringContaining("Document 1 of 2")]);

  await page.getByRole("button", { name: /Nobody minds/ }).click();
  await eventually(() => cited.count()).toBe(0);
  await page.reload();
  await eventually(() => textsOf(page, "Claims", ".detail")).toEqual([expect.stringMatching(/Nothing in the source/)]);
});

browserTest("the facts left out are listed, and one that is held is marked in the summary", async () => {
  const page = await open("reviewed", "#view=document");
  const listed = () => panel(page, "Facts left out").locator(".row:visible").allTextContents();
  await eventually(listed).toEqual(["0.10 Lambs go unsold.", `0.20 ${MARKUP}`]);
  await page.getByText("1 fact that the summary holds").click();
  await page.getByRole("button", { name: "0.90 The ferry stops." }).click();
  await eventually(() => textsOf(page, "Claims", ".held")).toEqual(["The ferry stops 🙂 soon."]);
  await expectSound(page);

  const claims = parse(await saved(page, "Claims", "CSV"), { columns: true, bom: true });
  expect(claims[1]).toMatchObject({ verdict: "contradicted", evidence: REPAIRS, documents: "Document 2 of 2" });
  await page.getByRole("button", { name: "by word" }).click();
  // A word that was not checked has no risk to show.
  await eventually(async () => (await textsOf(page, "Summary", ".label")).slice(0, 5).join(" ")).toBe("– – – .00 .00");
  expect(await notices(page)).toEqual([expect.stringMatching(/earlier run of ground/)]);
});

browserTest("systems stand side by side, for one source and over the run, also on a phone", async () => {
  const page = await open("reviewed", "", PHONE);
  expect(await page.locator(".headlines p").allTextContents()).toEqual([
    `There are too few sources to compare ${MARKUP} with ours in support and coverage.`,
  ]);
  expect((await rowsOf(page, "Systems")).map((row) => row.slice(0, 3))).toEqual([
    ["ours", "0.30", "0.30"],
    [MARKUP, "0.80", "0.70"],
  ]);
  expect(await page.locator(".contrast h4 small").allTextContents()).toEqual(
    ["0.10 · coverage 0.40", "0.50 · coverage 0.20", "0.80 · coverage 0.70"].map((figures) =>
      expect.stringContaining(figures),
    ),
  );
  const side = page.locator(".contrast article").last();
  expect(await side.locator("mark, blockquote").allTextContents()).toEqual([
    "Repairs take nine weeks.",
    `Nobody minds ${MARKUP}`,
    REPAIRS,
  ]);
  await page.getByRole("combobox", { name: "Baseline" }).selectOption(MARKUP);
  await eventually(async () => (await rowsOf(page, "Against the baseline"))[0][2]).toMatch(/^−0.50/);
  await expectEveryViewSound(page);
});

browserTest("from two files to a marked false alarm, and on to a gate that passes", async () => {
  const folder = scratchFolder();
  const paraphrasing = sound(6).map(({ id, summary }) => ({ id, summary: `${summary} Mending takes weeks.` }));
  const files = writeFiles(folder, { sources: sources(6), old: sound(6), new: paraphrasing });
  const [out, verdicts] = ["review", "verdicts.json"].map((name) => join(folder, name));
  const gate = [
    "review",
    files.old,
    files.new,
    "--join",
    files.sources,
    ...REVIEW_FLAGS,
    "--out",
    out,
    "--fail-if-worse",
  ];
  expect((await sumscope(gate)).status).toBe(1);

  const page = await openReport(out);
  const headline = () => page.locator(".headlines p").textContent();
  const save = page.getByRole("button", { name: "Save verdicts" });
  expect(await headline()).toBe("new is worse than old in support.");
  await page.getByLabel("Wrongly judged").first().check();
  await page.reload();
  await expectSound(page);
  writeFileSync(verdicts, await downloaded(page, save));
  expect(await sumscope([...gate, "--verdicts", verdicts])).toMatchObject({ status: 0 });

  await page.reload();
  expect([await headline(), await save.count()]).toEqual(["new is not clearly better or worse than old.", 0]);
  const accepted = page.locator(".contrast li", { hasText: "by a person" });
  expect(await accepted.locator("p").first().textContent()).toBe("✓ supported (by a person) Mending takes weeks.");
  // A second file keeps the first one's verdict.
  await openView(page, "Document");
  await page.getByLabel("Rightly judged").check();
  expect(JSON.parse(await downloaded(page, save)).verdicts).toMatchObject([
    { id: "0", claim: "Mending takes weeks.", verdict: "supported" },
    { id: "1", claim: "Mending takes weeks.", verdict: expect.not.stringMatching(/^supported/) },
  ]);
});

const RECORDS = [
  { system: "a", source: [STOPS, REPAIRS], summary: "The ferry stops.\nRepairs take years.", keyFacts: [STOPS] },
  { system: "b", source: [STOPS, REPAIRS], summary: "The ferry stops.", keyFacts: [STOPS] },
];
const FLAGS = { ground: [...CHECKER, "--coefficients", RISK_V2], cover: CHECKER };

browserTest.each([
  ["ground", "cover"],
  ["cover", "ground"],
])("%s and then %s on its run give one report of both", async (first, second) => {
  const [before, after] = [first, second].map((name) => join(scratchFolder(), name));
  await sumscope([first, ...FLAGS[first], "--offsets", "code-points", "--out", before], { input: toLines(RECORDS) });
  expect((await sumscope([second, before, ...FLAGS[second], "--out", after])).status).toBe(0);
  const page = await openReport(after, "#view=document");
  await eventually(() => textsOf(page, "Source", ".cited")).toContain(REPAIRS);
  expect(await textsOf(page, "Source", ".help")).toContainEqual(expect.stringContaining("Document 2 of 2"));
  const [fact] = parse(await saved(page, "Facts left out", "CSV"), { columns: true, bom: true });
  const [{ facts }] = readLines(join(after, "results.jsonl"));
  expect([fact.fact, Number(fact.presence)]).toEqual([STOPS, facts[0].presence]);
});

test("what was found in a summary goes when a generated one takes its place", async () => {
  const input = toLines([{ ...CHECKED, ...COVERED }]);
  const [result] = parseLines(
    (await sumscope(["summarize", ...MODEL, "--max-length", "4", "--json"], { input })).stdout,
  );
  expect(result.givenSummary).toBe(CHECKED.summary);
  expect(["risk", "words", "claims", "skipped", "coverage", "facts"].filter((field) => field in result)).toEqual([]);
});

mainPathTest("a summary's sentence leads to the source sentences that it relied on", async () => {
  const page = await open("explained");
  await page.getByRole("button", { name: "citations", exact: true }).first().click();
  await eventually(() => textsOf(page, "Summary", ".row")).toEqual([
    "from none Ferry stops.",
    "from 63, 1 Repairs begin.",
  ]);
  expect(await textsOf(page, "Source", ".relied")).toEqual([]);

  await page.getByRole("button", { name: /Ferry stops/ }).press("ArrowDown");
  await eventually(() => textsOf(page, "Source", ".relied")).toEqual([`1${STOPS}2.00cited`, `63${REPAIRS}10.00cited`]);
  const marked = panel(page, "Source").locator(".relied");
  expect(await isInSight(marked.last())).toBe(true);
  await page.getByRole("button", { name: /Document 1 of 2 · Sentence 1 · \+2.00 nats/ }).click();
  await eventually(() => isInSight(marked.first())).toBe(true);
  expect(await textsOf(page, "Source", ".document-name")).toEqual(["Document 1 of 2", "Document 2 of 2"]);
});

browserTest("a word's panel says which way the source moved it, and its best sentence is marked", async () => {
  const page = await open("explained", "#word=2", PHONE);
  const verdict = () => page.locator(".verdict").textContent();
  await eventually(verdict).toMatch(/The source lowers this token's probability from 0\.40 to 0\.02/);
  expect(await verdict()).not.toMatch(/needed|best/);
  expect(await textsOf(page, "Source", ".best")).toEqual([]);

  await page.getByRole("button", { name: /^Repairs/ }).click();
  await eventually(verdict).toMatch(/raises .* from 0\.10 to 0\.90\. The best single sentence is number 63.* 0\.70/);
  expect(await textsOf(page, "Source", ".best")).toEqual([`63${REPAIRS}0.70best10.00`]);
  await page.getByRole("button", { name: /number 63/ }).click();
  await eventually(() => isInSight(panel(page, "Source").locator(".best"))).toBe(true);

  await page.getByRole("button", { name: "citations", exact: true }).first().click();
  await eventually(() => panel(page, "Source").locator(".relied").count()).toBe(2);
  await expectSound(page);
  for (const view of ["Map", "All documents", "Document"]) {
    await openView(page, view);
    expect(await notices(page)).toEqual([CAVEAT]);
  }
});
