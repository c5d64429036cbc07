// The workbench as it starts with no flags: the default summarizer, and the language model that goes with it.
import { expect } from "vitest";
import { browserTest, panel } from "../support/browser.ts";
import { sharedServer } from "../support/serving.ts";
import { box, press, savedResults, written } from "../support/workbench.ts";

const address = sharedServer(async () => []);

const ARTICLE =
  "The island ferry will stop for three weeks in March. Engineers must replace a cracked propeller. " +
  "A smaller boat will carry foot passengers twice a day.";

browserTest("Generate and Explain work with no flags", async () => {
  const page = await written(address(), { Article: ARTICLE });
  page.setDefaultTimeout(500_000);
  await press(page, "Generate a summary");
  await expect.poll(() => box(page, "Summary").inputValue(), { timeout: 500_000, interval: 1000 }).toMatch(/ferry/);
  const summary = await box(page, "Summary").inputValue();

  await press(page, "Explain");
  await panel(page, "Source").locator("tbody .shade").first().waitFor();
  const [explanation] = await savedResults(page);
  expect(explanation).toMatchObject({ summary, signature: expect.stringContaining("facebook/bart-large-cnn@") });
  // No model could guess this word without the source, and only the second sentence has it.
  const { mode, sentenceP } = explanation.decisions[explanation.words.find(({ text }) => text === "cracked").decision];
  expect([mode, sentenceP.indexOf(Math.max(...sentenceP))]).toEqual(["CT", 1]);
});
