// The report of a comparison, in a browser.
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { compareRuns } from "../../src/index.ts";
import {
  browserTest,
  eventually,
  expectEveryViewSound,
  MARKUP,
  mainPathTest,
  openReport,
  PHONE,
  panel,
  rowsOf,
  saved,
  sharedFolder,
  textsIn,
} from "../support/browser.ts";
import { resultOf, writePair, writeRun } from "../support/compare.ts";
import { scratchFolder } from "../support/process.ts";

const quiet = { onWarning() {} };

const shared = sharedFolder((folder) =>
  compareRuns(...writePair(folder, { id: MARKUP, source: MARKUP }), { out: join(folder, "out"), ...quiet }),
);
const open = async (options) => openReport(join(await shared(), "out"), "", options);

const listed = (page) => panel(page, "Words").locator("tbody b").allTextContents();

mainPathTest("the keyboard goes from a cell to its words, and on to their summary under both models", async () => {
  const page = await open();
  await eventually(() => listed(page)).toEqual(["again", "Ferry", "Café", "stops", "today", "wins"]);
  expect((await rowsOf(page, "Words"))[0]).toEqual(["Café wins again", "FT", "mixed", "0.640", "0.010", "−4.16"]);

  await page.getByRole("button", { name: "LM to LM, 1 word" }).focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await eventually(() => listed(page)).toEqual(["stops", "wins"]);
  expect(await page.locator('.matrix [aria-pressed="true"]').textContent()).toMatch(/^CT to LM, 2 words.*33\.3%/);

  await panel(page, "Words").getByRole("link", { name: "Café wins again" }).press("Enter");
  const modes = (title) => panel(page, title).locator(".word .label").allTextContents();
  await eventually(() => modes("First model")).toEqual(["CT", "CT", "FT"]);
  expect(await modes("Second model")).toEqual(["CT", "LM", "mix"]);
  expect(await panel(page, "Second model").locator(".word:has(.differs) .text").allTextContents()).toEqual([
    "wins",
    "again",
  ]);

  await panel(page, "Second model").getByRole("button", { pressed: true }).press("ArrowRight");
  await eventually(() => panel(page, "First model").locator('[aria-pressed="true"] .text').textContent()).toBe("again");
  expect(await rowsOf(page, "The chosen word")).toEqual(
    expect.arrayContaining([
      ["p with the source", "0.640", "0.010"],
      ["First token", "again", "a"],
    ]),
  );
});

browserTest("every view is sound on a phone, and the table of changes is saved", async () => {
  const page = await open(PHONE);
  const rows = parse(await saved(page, "Mode changes", "CSV"), { columns: true, bom: true });
  expect(rows).toHaveLength(25);
  expect(rows[5]).toMatchObject({ "First mode": "CT", "Second mode": "LM", Words: "2", "Share of the row": "0.5" });
  const texts = textsIn(parseXml(await saved(page, "Mode changes", "SVG")).root);
  expect(texts).toEqual(expect.arrayContaining(["mixed", "16.7%", "33.3%"]));
  expect(await panel(page, "What is compared").textContent()).toMatch(/50\.0% \[33\.3, 66\.7\].*different summaries/);
  await expectEveryViewSound(page);
  expect((await rowsOf(page, "Records left out")).map(([, id]) => id)).toEqual(["c"]);
});

browserTest("a large run's tables count every word, while its list is a sample", async () => {
  const parent = scratchFolder();
  const runOf = (name, mode, fields) =>
    writeRun(
      parent,
      name,
      Array.from({ length: 1200 }, (_, id) => resultOf(`Word@${mode},0.5`, { id, ...fields })),
    );
  const out = join(parent, "out");
  const runs = [runOf("one", "CT"), runOf("two", "PT", { truncated: true, sentences: [{ end: 10 }] })];
  await compareRuns(...runs, { out, resamples: 10, ...quiet });
  const page = await openReport(out);
  await page.getByRole("button", { name: "CT to PT, 1,200 words" }).click();
  expect(await panel(page, "Words").locator(".help").textContent()).toMatch(/^1,000 words in this page's sample/);
  await panel(page, "Words").getByRole("link").first().click();
  await eventually(() => panel(page, "Source").textContent()).toMatch(
    /The source✂ Read only by the first model: of \d+\./,
  );
});
