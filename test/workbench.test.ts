import { expect } from "vitest";
import {
  browserTest,
  downloaded,
  eventually,
  expectEveryViewSound,
  expectSound,
  MARKUP,
  openPage,
  openView,
  PHONE,
  panel,
  rowsOf,
  saved,
} from "./browser.ts";
import { sharedServer } from "./serving.ts";
import { parseLines, readLines } from "./support.ts";
import { DOCUMENTS, expectScores, tiny } from "./tiny.ts";

const address = sharedServer();
const [{ source, summary }] = DOCUMENTS;
/** What Transformers computed for the same document. */
const [EXPECTED] = readLines(tiny("bart-summarizer+bart-pretrained.jsonl"));

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function written(texts, options) {
  const page = await openPage(await address(), options);
  for (const [name, text] of Object.entries(texts)) await page.getByRole("textbox", { name }).fill(text);
  return page;
}

browserTest(
  "striking and editing sentences moves each word's probability, and one word gets a slow method",
  async () => {
    const page = await written({ Article: source, Summary: summary });
    await press(page, "Explain");
    await panel(page, "Summary").getByRole("button", { name: /^will/ }).click();
    await press(page, "occlusion");
    await page.locator('.switch [aria-pressed="true"]', { hasText: "occlusion" }).waitFor();
    const [{ decisions }] = parseLines(
      await downloaded(page, page.getByRole("button", { name: "Save them as JSON Lines" })),
    );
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
  const page = await written({ Article: source }, PHONE);
  await press(page, "Generate a summary");
  await eventually(() => page.getByRole("textbox", { name: "Summary" }).inputValue()).not.toBe("");
  await press(page, "Explain");
  const [{ decisions }] = parseLines(
    await downloaded(page, page.getByRole("button", { name: "Save them as JSON Lines" })),
  );
  expect(decisions.map(({ token }) => token)).toEqual(EXPECTED.generatedIds);

  await openView(page, "Write");
  for (const name of ["Article", "Summary"]) await page.getByRole("textbox", { name }).fill(MARKUP);
  await press(page, "Explain");
  await eventually(async () => (await rowsOf(page, "Source"))[0]?.[1]).toBe(MARKUP);
  await expectSound(page);
});

browserTest("slow work shows its progress and can be cancelled, and a failure says why", async () => {
  const page = await written({ Article: source, Summary: `${summary} `.repeat(25) });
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
  const page = await written({ Article: source });
  const box = (name) => page.getByRole("textbox", { name });
  const shown = () => panel(page, "Summary").locator(".word .text").allTextContents();
  const evidence = () => panel(page, "Source").locator("mark.same").allTextContents();
  await press(page, "Check support");
  await panel(page, "Edit the summary").waitFor();
  const own = await box("Summary").inputValue();
  expect(await shown()).toEqual(own.match(/\S+/g));
  expect(await page.locator("main > .notice").first().textContent()).toMatch(/coefficients were fitted for/);

  await box("Summary").fill("Zeppelins will land.");
  await page.getByText("The risks shown are for another summary.").waitFor();
  await page.keyboard.press("Control+Enter");
  await eventually(shown).toEqual(["Zeppelins", "will", "land."]);
  // The cursor stays in the box, ready for the next edit.
  expect(await page.evaluate("document.activeElement.ariaLabel")).toBe("Summary");
  await panel(page, "Summary")
    .getByRole("button", { name: /^Zeppelins/ })
    .click();
  expect(await evidence()).toEqual([]);

  await press(page, "Edit the source");
  await box("Article").fill(`${source}\nZeppelins land here. ${MARKUP}`);
  await page.keyboard.press("Control+Enter");
  await page.locator(".steps", { hasText: "3 of 3" }).waitFor();
  await panel(page, "Summary")
    .getByRole("button", { name: /^Zeppelins/ })
    .click();
  await eventually(evidence).toEqual(["Zeppelins"]);
  await expectSound(page);
  const checks = parseLines(
    await downloaded(page, page.getByRole("button", { name: "Save the checks as JSON Lines" })),
  );
  expect(checks.map(({ summary }) => summary)).toEqual([own, "Zeppelins will land.", "Zeppelins will land."]);

  await page.reload();
  await press(page, "Previous check");
  await press(page, "Restore the checked texts");
  await openView(page, "Write");
  expect(await box("Article").inputValue()).toBe(source);
});
