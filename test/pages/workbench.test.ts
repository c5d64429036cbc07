import { expect } from "vitest";
import {
  browserTest,
  eventually,
  expectEveryViewSound,
  expectSound,
  MARKUP,
  mainPathTest,
  openView,
  PHONE,
  panel,
  rowsOf,
  saved,
} from "../support/browser.ts";
import { CHECKER } from "../support/ground.ts";
import { readLines } from "../support/process.ts";
import { MODEL_FLAGS, sharedServer } from "../support/serving.ts";
import { DOCUMENTS, expectScores, tiny } from "../support/tiny.ts";
import { box, press, savedResults, written } from "../support/workbench.ts";

const address = sharedServer();
const withChecker = sharedServer(async () => [...MODEL_FLAGS, ...CHECKER]);
const [{ source, summary }] = DOCUMENTS;
/** What Transformers computed for the same document. */
const [EXPECTED] = readLines(tiny("bart-summarizer+bart-pretrained.jsonl"));

browserTest(
  "striking and editing sentences moves each word's probability, and one word gets a slow method",
  async () => {
    const page = await written(address(), { Article: source, Summary: summary });
    await press(page, "Explain");
    await panel(page, "Summary").getByRole("button", { name: /^will/ }).click();
    await press(page, "occlusion");
    await page.locator('.switch [aria-pressed="true"]', { hasText: "occlusion" }).waitFor();
    const [{ decisions }] = await savedResults(page);
    const step = decisions.findIndex(({ text }) => text.trim() === "will");
    expect(decisions.flatMap(({ attribution }, i) => (attribution?.occlusion ? i : []))).toEqual([step]);
    expectScores(decisions[step].attribution.occlusion, EXPECTED.decisions[step].attribution.occlusion);

    /** How the word's probability under the changes compares with an expected one. */
    async function ratioTo(p) {
      const csv = await saved(page, "Words that moved most", "CSV");
      return Number(/^will,.*,(.*)\r$/m.exec(csv)[1]) / p;
    }
    // With one sentence left, the probability is that sentence's probe.
    const { sentenceP, p } = EXPECTED.decisions[step];
    await press(page, "Strike sentence 1");
    await press(page, "Strike sentence 3");
    expect(await ratioTo(sentenceP[1])).toBeCloseTo(1, 2);
    await press(page, "Edit sentence 2");
    await page.getByRole("textbox", { name: "Sentence 2" }).fill(source.split("\n")[2]);
    await page.keyboard.press("Enter");
    expect(await ratioTo(sentenceP[2])).toBeCloseTo(1, 2);
    await expectSound(page);

    await press(page, "Explain with the changed source");
    await eventually(async () => (await rowsOf(page, "Source")).map((row) => row[1])).toEqual([source.split("\n")[2]]);
    await press(page, "Strike sentence 1");
    expect(await ratioTo(p.empty)).toBeCloseTo(1, 2);

    await page.reload();
    await page.locator(".steps", { hasText: "2 of 2" }).waitFor();
    await expectEveryViewSound(page);
  },
);

browserTest("a generated summary is explained by its own tokens, and markup stays text", async () => {
  const page = await written(address(), { Article: source }, PHONE);
  await press(page, "Generate a summary");
  await eventually(() => page.getByRole("textbox", { name: "Summary" }).inputValue()).not.toBe("");
  await press(page, "Explain");
  const [{ decisions }] = await savedResults(page);
  expect(decisions.map(({ token }) => token)).toEqual(EXPECTED.generatedIds);

  await openView(page, "Write");
  for (const name of ["Article", "Summary"]) await page.getByRole("textbox", { name }).fill(MARKUP);
  await press(page, "Explain");
  await eventually(async () => (await rowsOf(page, "Source"))[0]?.[1]).toBe(MARKUP);
  await expectSound(page);
});

browserTest("slow work shows its progress and can be cancelled, and a failure says why", async () => {
  const page = await written(address(), { Article: source, Summary: `${summary} `.repeat(25) });
  await page.getByLabel("integrated-gradients").check();
  await press(page, "Explain");
  await page.getByRole("progressbar", { name: "integrated-gradients" }).waitFor();
  await expectSound(page);
  await press(page, "Cancel");

  await page.getByRole("textbox", { name: "Summary" }).fill("word ".repeat(2000));
  await press(page, "Explain");
  await eventually(() => page.getByRole("status").textContent()).toMatch(/The summary has \d+ tokens.*Shorten it/);
  expect(await page.locator("nav a").allTextContents()).toEqual(["Write", "About"]);
});

browserTest("a summary's support is checked, and checked again as it and its source are edited", async () => {
  const page = await written(address(), { Article: source });
  const shown = () => panel(page, "Summary").locator(".word .text").allTextContents();
  const evidence = () => panel(page, "Source").locator("mark.same").allTextContents();
  await press(page, "Check support");
  await panel(page, "Edit the summary").waitFor();
  const own = await box(page, "Summary").inputValue();
  expect(await shown()).toEqual(own.match(/\S+/g));
  expect(await page.locator("main > .notice").first().textContent()).toMatch(/coefficients were fitted for/);

  await box(page, "Summary").fill("Zeppelins will land.");
  await page.getByText("Your changes to the summary have not been checked.").waitFor();
  await page.keyboard.press("Control+Enter");
  await eventually(shown).toEqual(["Zeppelins", "will", "land."]);
  // The cursor stays in the box, ready for the next edit.
  expect(await page.evaluate("document.activeElement.ariaLabel")).toBe("Summary");
  await panel(page, "Summary")
    .getByRole("button", { name: /^Zeppelins/ })
    .click();
  expect(await evidence()).toEqual([]);

  await press(page, "Edit the source");
  await box(page, "Article").fill(`${source}\nZeppelins land here. ${MARKUP}`);
  await page.keyboard.press("Control+Enter");
  await page.locator(".steps", { hasText: "3 of 3" }).waitFor();
  await panel(page, "Summary")
    .getByRole("button", { name: /^Zeppelins/ })
    .click();
  await eventually(evidence).toEqual(["Zeppelins"]);
  await expectSound(page);
  const checks = await savedResults(page, "checks");
  expect(checks.map(({ summary }) => summary)).toEqual([own, "Zeppelins will land.", "Zeppelins will land."]);

  await page.reload();
  await press(page, "Previous check");
  await press(page, "Edit the source");
  expect(await box(page, "Article").inputValue()).toBe(source);
});

mainPathTest(
  "a summary is checked for support and coverage, explained, cited and edited, and all of it is kept",
  async () => {
    const page = await written(withChecker(), { Article: source, Summary: summary });
    await page.getByText("What it should cover").click();
    await box(page, "Key facts").fill("The ferry will stop.\nA café won a prize.");
    await press(page, "Check coverage too");
    await page.locator(".stepper", { hasText: /of 1 claim supported.*of 2 facts left out/ }).waitFor();

    await openView(page, "Write");
    await press(page, "Explain");
    await press(page, "Find citations");
    await panel(page, "Source").getByText("Marked as cited").waitFor();
    await press(page, "Strike sentence 2");
    await panel(page, "Words that moved most").waitFor();

    await page.reload();
    await panel(page, "Words that moved most").waitFor();
    expect(await savedResults(page)).toMatchObject([
      { citations: [{ start: 0, end: summary.length }], workbench: { edits: [{ sentence: 1, text: "" }] } },
    ]);
    await openView(page, "Write");
    expect(await box(page, "Article").inputValue()).toBe(source);
    expect(await savedResults(page, "checks")).toMatchObject([{ summary, factsFrom: "keyFacts" }]);
  },
);
