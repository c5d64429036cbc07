// The report of a ground run, in a browser. Most runs here are written by hand, so that their risks are known.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { writeReport } from "../../src/index.ts";
import {
  browserTest,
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
  textsIn,
} from "../support/browser.ts";
import { writeRun } from "../support/compare.ts";
import { readLines, scratchFolder, sumscope } from "../support/process.ts";
import { notices } from "../support/review.ts";
import { DOCUMENTS, tiny } from "../support/tiny.ts";

const SOURCE = `The ferry stops on Sunday.\n${"Nothing else happens.\n".repeat(80)}Repairs take weeks.`;

const spanOf = (text) => ({ start: SOURCE.indexOf(text), end: SOURCE.indexOf(text) + text.length });
const [FIRST, LAST] = ["The ferry stops on Sunday.", "Repairs take weeks."].map(spanOf);
const EVIDENCE = {
  ferry: { kind: "same", ...spanOf("ferry"), sentence: FIRST },
  halts: { kind: "related", ...spanOf("stops"), sentence: FIRST },
  12: { kind: "sentence", ...LAST, sentence: LAST },
};

function resultOf(risk, summary, risks, fields) {
  const words = [...summary.matchAll(/\S+/g)].map(({ 0: text, index: start }, i) => ({
    ...{ text, start, end: start + text.length, risk: risks[i] ?? 0 },
    ...{ evidence: EVIDENCE[text] ?? null, reason: `because of ${text}` },
  }));
  return { source: SOURCE, summary, risk, truncated: false, words, ...fields };
}

const groundRun = (parent, results, manifest) => writeRun(parent, "run", results, { command: "ground", ...manifest });

const shared = sharedFolder((folder) => {
  const results = [
    resultOf(0.1, "ferry halts", [0.05, 0.15], { id: "sound", system: "ours" }),
    resultOf(0.3, MARKUP, [0.6], { id: MARKUP, system: MARKUP, source: MARKUP }),
    resultOf(0.57, "ferry halts 12 =days", [0.1, 0.4999, 0.57, 0.9], { id: "worst", system: "ours", truncated: true }),
  ];
  return writeReport(groundRun(folder, results, { notes: [`Fitted for ${MARKUP}`] }));
});
const open = async (address, options) => openReport(join(await shared(), "run"), address, options);

const savedRows = async (page, title) => parse(await saved(page, title, "CSV"), { columns: true, bom: true });
const ranked = async (page) => (await rowsOf(page, "Summaries by risk")).map(([risk]) => risk);

mainPathTest("the ranking leads to a summary, whose words show their risk, reason and evidence", async () => {
  const page = await open("#view=ranking");
  await eventually(() => ranked(page)).toEqual(["▲ 0.57", "0.30", "0.10"]);
  await page.getByLabel("Show").selectOption("with a flagged word");
  await eventually(() => ranked(page)).toEqual(["▲ 0.57", "0.30"]);
  await page.getByLabel("Show").selectOption("");
  await page.getByLabel("System").selectOption("ours");
  await eventually(() => ranked(page)).toEqual(["▲ 0.57", "0.10"]);

  await page.getByRole("link", { name: "ferry halts 12 =days" }).press("Enter");
  const labels = () => panel(page, "Summary").locator(".label").allTextContents();
  await eventually(labels).toEqual([".10", ".49", "▲.57", "▲.90"]);
  expect(await notices(page)).toEqual([`Fitted for ${MARKUP}`, expect.stringMatching(/read only the start/)]);
  expect(await panel(page, "Is “=days” supported?").textContent()).toMatch(
    /0\.90▲ Flagged\. Because of =days.*nothing in/,
  );
  expect(await panel(page, "Summary").locator(".chips button").allTextContents()).toEqual(["12"]);

  /** What is marked in the source, and whether it has been scrolled into sight. */
  const cited = () =>
    panel(page, "Source")
      .locator(".cited")
      .evaluate((sentence) => {
        const [own, box] = [sentence, sentence.closest(".scroller")].map((each) => each.getBoundingClientRect());
        const isInSight = own.top >= box.top && own.bottom <= box.bottom + 1;
        return [sentence.textContent, sentence.querySelector("mark")?.textContent, isInSight];
      });
  await panel(page, "Summary").getByRole("button", { pressed: true }).press("ArrowLeft");
  await eventually(cited).toEqual(["Repairs take weeks.", undefined, true]);
  await page.keyboard.press("ArrowLeft");
  await eventually(cited).toEqual(["The ferry stops on Sunday.", "stops", true]);
  expect(await panel(page, "Source").locator(".passage").textContent()).toBe(SOURCE);

  await page.getByRole("slider").press("ArrowLeft");
  await eventually(() => page.url()).toMatch(/threshold=0\.49/);
  await page.reload();
  await eventually(labels).toEqual([".10", "▲.49", "▲.57", "▲.90"]);
  expect(await panel(page, "Is “halts” supported?").textContent()).toMatch(/Flagged.*a related word/);
  await expectSound(page);

  const words = await savedRows(page, "Words by risk");
  expect(words.map(({ Word }) => Word)).toEqual(["'=days", "12", "halts", "ferry"]);
  expect(words[2]).toMatchObject({ Risk: "0.4999", Flagged: "true", "Source word": "stops" });
  expect(textsIn(parseXml(await saved(page, "Summary", "SVG")).root)).toEqual(expect.arrayContaining(["halts", ".49"]));

  await page.getByRole("button", { name: "Next summary" }).click();
  await eventually(labels).toEqual([".05", ".15"]);
  expect(await notices(page)).toHaveLength(1);
});

browserTest("Document and its arrows follow the ranking's order and filter", async () => {
  const page = await open("#view=ranking");
  await page.getByLabel("System").selectOption("ours");
  for (const _ of ["down", "up"]) await page.getByRole("button", { name: /^Risk/ }).click();
  await openView(page, "Document");
  const shown = () => page.locator(".stepper > b").textContent();
  await eventually(shown).toBe("sound");
  await page.getByRole("button", { name: "Next summary" }).click();
  await eventually(shown).toBe("worst");
});

browserTest("markup stays text, and every view is sound on a phone", async () => {
  const page = await open("#view=document&doc=2", PHONE);
  expect(await panel(page, "Source").locator(".passage").textContent()).toBe(MARKUP);
  await expectEveryViewSound(page);
});

browserTest("a large run keeps its riskiest summaries, and its means count them all", async () => {
  // Each risk from 0 to 0.99 occurs 25 times, and the odd ones are of system 1.
  const results = Array.from({ length: 2500 }, (_, i) =>
    resultOf((i % 100) / 100, "ferry sinks", [0, (i % 100) / 100], { source: "ferry", system: i % 2 }),
  );
  const folder = groundRun(scratchFolder(), results);
  await writeReport(folder);
  const page = await openReport(folder, "#view=ranking&summaries-order=Risk&threshold=0.57");
  expect(await notices(page)).toEqual([expect.stringMatching(/the riskiest 2,000 of the run's 2,500/)]);
  expect(await ranked(page)).toEqual(Array(25).fill("0.20"));

  await openView(page, "Verdict");
  expect(await rowsOf(page, "Systems")).toEqual([
    ["0", "0.51", "2", "1,250"],
    ["1", "0.50", "2", "1,250"],
  ]);
});

browserTest("ground --out writes a page of its own results, with its caveats", async () => {
  const [input, out] = ["input.jsonl", "run"].map((name) => join(scratchFolder(), name));
  writeFileSync(input, JSON.stringify(DOCUMENTS[0]));
  const flags = [
    "--method",
    "likelihood",
    "--model",
    tiny("t5-summarizer"),
    "--threads",
    "1",
    "--max-source-tokens",
    "32",
    "--out",
    out,
  ];
  expect(await sumscope(["ground", input, ...flags])).toMatchObject({ status: 0 });
  const page = await openReport(out);
  const rows = (await savedRows(page, "Words by risk")).toSorted((a, b) => a.Start - b.Start);
  const [{ words }] = readLines(join(out, "results.jsonl"));
  expect(rows.map(({ Risk, Reason }) => [Number(Risk), Reason])).toEqual(
    words.map(({ risk, reason }) => [risk, reason]),
  );
  expect((await notices(page)).join(" ")).toMatch(/coefficients were fitted for.*read only the start/);
});

test.each([
  [{ risk: "high" }, /not a number from 0 to 1/],
  [{ words: [{ risk: 2 }] }, /not a number from 0 to 1/],
  [{ words: [] }, /no words/],
  [{ source: undefined }, /no "source"/],
])("a result with %o is refused by its line", async (damage, reason) => {
  const sound = resultOf(0.5, "ferry", [0.5]);
  const error = await writeReport(groundRun(scratchFolder(), [sound, { ...sound, ...damage }])).catch(String);
  expect(error).toMatch(/2 is not a result of ground/);
  expect(error).toMatch(reason);
});
