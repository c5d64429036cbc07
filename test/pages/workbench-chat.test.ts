// The workbench with a decoder-only chat model, whose coefficients name a language model that is missing at first.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { loadCoefficients } from "../../src/commands/ground/coefficients.ts";
import { sum } from "../../src/stats/describe.ts";
import { browserTest, eventually, openView, panel, saved, sharedFolder } from "../support/browser.ts";
import { expectedOf, family } from "../support/families.ts";
import { sharedServer } from "../support/serving.ts";
import { DOCUMENTS, expectScores } from "../support/tiny.ts";
import { press, written } from "../support/workbench.ts";

const [{ source, summary }] = DOCUMENTS;
const { steps, documents } = expectedOf("qwen2");
const [{ attribution, content }] = documents;
/** The decision that writes "stop". */
const STEP = 4;

const folder = sharedFolder(async (folder) => {
  const ready = await loadCoefficients("t5-small");
  const model = { ...ready.model, lm: join(folder, "moved") };
  writeFileSync(join(folder, "risk.json"), JSON.stringify({ ...ready, model }));
});
const address = sharedServer(async () => [
  "--method",
  "likelihood",
  ...["--model", family("qwen2"), "--lm", family("qwen2-base"), "--threads", "1", "--steps", String(steps)],
  ...["--coefficients", join(await folder(), "risk.json")],
]);

const TEXTS = { Article: source, Summary: summary };

browserTest("the prompt's scores stay out of the shading, and gradients are taken at the embeddings", async () => {
  const page = await written(address(), TEXTS);
  await page.getByLabel("Also probe").check();
  await press(page, "Explain");
  await panel(page, "Summary").getByRole("button", { name: /^stop/ }).click();
  await press(page, "integrated-gradients");
  await page.locator('.switch [aria-pressed="true"]', { hasText: "integrated-gradients" }).waitFor();

  const savedRows = async () => parse(await saved(page, "Source", "CSV"), { columns: true, bom: true });
  const byToken = await savedRows();
  await press(page, "by sentence");
  const bySentence = await savedRows();
  for (const method of ["attention", "input-gradient", "integrated-gradients"]) {
    const own = attribution[method][STEP].slice(...content);
    const [tokens, sentences] = [byToken, bySentence].map((rows) => rows.map((row) => Number(row[method])));
    expectScores(tokens, own, 5e-3);
    expect(Math.abs(sum(sentences) - sum(own))).toBeLessThan(5e-3 * sum(own.map(Math.abs)));
  }

  // The deepest shade is the source's largest score, though the prompt has a larger one.
  const all = attribution.attention[STEP];
  const largest = Math.max(...all.slice(...content));
  expect(Math.max(...all)).toBeGreaterThan(1.1 * largest);
  await press(page, "by token");
  await press(page, "attention");
  const scale = await panel(page, "Source").locator(".scale").textContent();
  expect(Number(/highest ([\d.]+)/.exec(scale)[1]) / largest).toBeCloseTo(1, 1);
  expect(scale).toContain(`${Math.round(100 - (100 * sum(all.slice(...content))) / sum(all))}% fell on the prompt`);

  await press(page, "Strike sentence 1");
  await panel(page, "Words that moved most").waitFor();
  await openView(page, "About");
  expect(await page.locator("main").textContent()).toMatch(/^(?!.*encoder).*layer:embeddings/s);
});

browserTest("the page says why support cannot be checked, and checks it once that is mended", async () => {
  const page = await written(address(), TEXTS);
  await press(page, "Check support");
  await eventually(() => page.getByRole("status").textContent()).toMatch(/cannot be checked.*moved.*--coefficients/s);

  cpSync(family("qwen2-base"), join(await folder(), "moved"), { recursive: true });
  await press(page, "Check support");
  await eventually(() => panel(page, "Summary").locator(".word .text").allTextContents()).toEqual(
    summary.match(/\S+/g),
  );
});
