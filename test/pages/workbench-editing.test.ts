// Nothing that the user types or changes is lost, or taken for something else.
import { expect } from "vitest";
import { browserTest, eventually, expectSound, openView, PHONE, panel } from "../support/browser.ts";
import { CHECKER, RISK_V2 } from "../support/ground.ts";
import { MODEL_FLAGS, sharedServer } from "../support/serving.ts";
import { DOCUMENTS } from "../support/tiny.ts";
import { box, button, explained, holdBack, press, said, savedResults, written } from "../support/workbench.ts";

const address = sharedServer(async () => [...MODEL_FLAGS, ...CHECKER, "--coefficients", RISK_V2]);
const [{ source, summary }, other] = DOCUMENTS;
const TEXTS = { Article: source, Summary: summary };

/** 3,500 words. The model reads the first 30 or so of its sentences. */
const LONG = Array.from({ length: 500 }, (_, i) => `The ferry will stop on day ${i}.`).join("\n");

const inSource = (page, selector) => panel(page, "Source").locator(selector).allTextContents();

async function checked() {
  const page = await written(address(), TEXTS);
  await press(page, "Check support");
  await panel(page, "Edit the summary").waitFor();
  return page;
}

browserTest("edits outlast another view, another sentence's box and a reload, and are in the saved file", async () => {
  const page = await explained(address(), TEXTS);
  await press(page, "Edit sentence 1");
  await box(page, "Sentence 1").fill("It was applied.");
  await press(page, "Apply");
  await openView(page, "Map");
  await openView(page, "Document");
  await press(page, "Edit sentence 2");
  await box(page, "Sentence 2").fill("It was left.");
  await press(page, "Edit sentence 3");
  await box(page, "Sentence 3").fill("It is still being typed");

  await page.reload();
  expect(await box(page, "Sentence 3").inputValue()).toBe("It is still being typed");
  expect(await inSource(page, "ins")).toEqual(["It was applied.", "It was left."]);
  const [{ workbench }] = await savedResults(page);
  expect(workbench.edits.map(({ text }) => text)).toEqual([
    "It was applied.",
    "It was left.",
    "It is still being typed",
  ]);

  await page.setViewportSize(PHONE.viewport);
  expect((await box(page, "Sentence 3").boundingBox()).width).toBeGreaterThan(0.75 * PHONE.viewport.width);

  await press(page, "Restore all sentences");
  await eventually(() => inSource(page, "ins")).toEqual([]);
  await press(page, "Undo");
  await eventually(() => inSource(page, "ins")).toHaveLength(3);

  // The offer to undo goes with a reload, and the text does not.
  await press(page, "Restore sentence 1");
  await button(page, "Undo").waitFor();
  await page.reload();
  await eventually(() => inSource(page, "ins")).toHaveLength(2);
  await openView(page, "Write");
  await press(page, "Put back 1 edit");
  await openView(page, "Document");
  expect((await inSource(page, "ins"))[0]).toBe("It was applied.");
});

browserTest("a check is repeated against its own article, whatever is under Write", async () => {
  const page = await checked();
  await openView(page, "Write");
  await box(page, "Article").fill(other.source);
  await openView(page, "Support");
  await press(page, "Check again");
  await page.locator(".steps", { hasText: "2 of 2" }).waitFor();
  const [first, second] = await savedResults(page, "checks");
  expect(second).toMatchObject({ source, risk: first.risk });
  await openView(page, "Write");
  expect(await box(page, "Article").inputValue()).toBe(other.source);
});

browserTest("a mend is compared with the check that it mends, and another tab's removal moves nothing", async () => {
  const page = await checked();
  const place = () => page.locator(".stepper").textContent();
  await box(page, "Summary").fill("Zeppelins will land.");
  const release = await holdBack(page, "ground");
  await button(page, "Check again").dblclick();
  await box(page, "Summary").press("Control+Enter");
  release();
  await eventually(place).toMatch(/2 of 2.*Check 1 had a risk/);
  expect(await said(page)).not.toContain("Cancelled");

  await press(page, "Previous check");
  await box(page, "Summary").fill("The ferry will stop.");
  await page.getByText("What it should cover").click();
  await box(page, "Key facts").fill("The ferry stops.");
  await page.keyboard.press("Control+Enter");
  await eventually(place).toMatch(/3 of 3.*Coverage.*Check 1 had a risk/);

  await press(page, "Previous check");
  await box(page, "Summary").fill("Typed beside the second.");
  const second = await page.context().newPage();
  await second.goto(await address());
  await press(second, "Remove Check 1");
  await eventually(place).toContain("1 of 2");
  expect(await box(page, "Summary").inputValue()).toBe("Typed beside the second.");
  await press(second, "Remove Check 1");
  await panel(page, "Removed").waitFor();
  await page.getByRole("link", { name: "Check 2" }).waitFor({ state: "hidden" });
  await press(second, "Undo");
  // Until the other tab's change arrives, the first link leads to another check.
  await page.getByRole("link", { name: "Check 2" }).waitFor();
  await page.getByRole("link", { name: "Check 1" }).click();
  await eventually(() => box(page, "Summary").inputValue()).toBe("Typed beside the second.");
});

browserTest("restoring the checked texts sets aside what was pasted, and dropping that can be undone", async () => {
  const page = await checked();
  await press(page, "Edit the source");
  await box(page, "Article").fill(other.source);
  await press(page, "Restore the checked texts");
  await eventually(() => box(page, "Article").inputValue()).toBe(source);
  await expectSound(page);
  await press(page, "Drop it");
  await button(page, "Bring it back").waitFor({ state: "hidden" });
  await press(page, "Undo");
  await press(page, "Drop it");
  await button(page, "Undo").waitFor();
  await page.reload();
  await openView(page, "Write");
  await press(page, "Put back Draft");
  await openView(page, "Support");
  await press(page, "Bring it back");
  await press(page, "Edit the source");
  expect(await box(page, "Article").inputValue()).toBe(other.source);
});

browserTest("typing goes on undisturbed while Generate, Explain or Ctrl+Enter is answered", async () => {
  const page = await written(address(), { Article: source });
  /** Types before the answer arrives, and after. */
  async function typeThrough(task, start, name, answered) {
    const release = await holdBack(page, task);
    await start();
    await box(page, name).press("Control+End");
    const before = await box(page, name).inputValue();
    await page.keyboard.type(" One");
    release();
    await answered.waitFor();
    await page.keyboard.type(" two.");
    expect(await box(page, name).inputValue()).toBe(`${before} One two.`);
  }

  await typeThrough("summarize", () => press(page, "Generate a summary"), "Summary", button(page, "Use it"));
  await press(page, "Use it");
  await page.getByText("Summary: One two.").waitFor();

  await typeThrough("explain", () => press(page, "Explain"), "Article", button(page, "Show it"));
  await press(page, "Show it");
  await button(page, "Strike sentence 1").waitFor();

  await openView(page, "Write");
  await press(page, "Check support");
  await panel(page, "Edit the summary").waitFor();
  const shown = (text) => page.locator(".steps", { hasText: text });
  await typeThrough("ground", () => box(page, "Summary").press("Control+Enter"), "Summary", shown("2 of 2"));
  await press(page, "Edit the source");
  await typeThrough("ground", () => box(page, "Article").press("Control+Enter"), "Article", shown("3 of 3"));
});

browserTest("text that an edit pushes past the cut is marked, and a changed source stays cut", async () => {
  const page = await explained(address(), { Article: LONG, Summary: summary });
  const [{ sentences }] = await savedResults(page);
  const cutOff = LONG.slice(sentences.at(-1).end);
  await press(page, "Edit sentence 1");
  await box(page, "Sentence 1").fill("The ferry will stop, ".repeat(10));
  await press(page, "Apply");
  await panel(page, "Words that moved most").waitFor();
  const marked = await inSource(page, "span.unread");
  // The server was not sent the whole article, and cannot give its length.
  expect(await said(page)).not.toMatch(/character \d+ of/);
  await press(page, "Explain with the changed source");
  await page.locator(".steps", { hasText: "2 of 2" }).waitFor();

  // The marked text is just what the explanation of the changed source did not read.
  const [, lengthened] = await savedResults(page);
  const pushedOut = lengthened.source.slice(lengthened.sentences.at(-1).end, -cutOff.length);
  expect(marked.length).toBeGreaterThan(1);
  expect(marked.map((text) => text.replace(/^.*changes:/, "").trim())).toEqual(pushedOut.trim().split("\n"));

  await press(page, "Previous document");
  await press(page, "Restore all sentences");
  await press(page, "Strike sentence 1");
  await press(page, "Explain with the changed source");
  await page.locator(".steps", { hasText: "3 of 3" }).waitFor();
  expect((await inSource(page, "tr.unread")).join()).toContain(cutOff.trim());
  await press(page, "lead");
  await page.locator('.switch [aria-pressed="true"], th', { hasText: "lead" }).first().waitFor();
  const [, , struck] = await savedResults(page);
  expect(struck).toMatchObject({ truncated: true, source: LONG.replace(/^.*\n/, "") });
  expect(struck.sentences).toHaveLength(sentences.length - 1);
  // Later work reads as much as the explanation did, and no more.
  const { attribution } = struck.decisions.find((decision) => decision.attribution?.lead);
  expect(attribution.lead).toHaveLength(struck.sourceTokens.length);
});

browserTest("work that is cancelled says so, by the button, by striking a sentence or by a reload", async () => {
  const page = await explained(address(), TEXTS);
  for (const action of ["Cancel", "Strike sentence 1"]) {
    await holdBack(page, "attribute");
    await press(page, "occlusion");
    await page.getByRole("progressbar").waitFor();
    expect(await said(page)).not.toContain("Cancelled");
    await press(page, action);
    await eventually(() => said(page)).toContain("Cancelled: occlusion.");
  }
  await panel(page, "Words that moved most").waitFor();
  expect(await said(page)).toContain("Cancelled: occlusion.");

  await holdBack(page, "explain");
  await press(page, "Explain with the changed source");
  await page.getByRole("progressbar").waitFor();
  await page.reload();
  await eventually(() => said(page)).toContain("Stopped by the reload: the explanation.");
  await page.reload();
  expect(await said(page)).toBe("");
});

browserTest("restoring, explaining and saving stay in view, wherever a long article is struck", async () => {
  const page = await explained(address(), { Article: LONG, Summary: summary });
  for (const [sentence, viewport] of [
    [2, page.viewportSize()],
    [20, PHONE.viewport],
  ]) {
    await page.setViewportSize(viewport);
    await press(page, `Strike sentence ${sentence}`);
    await panel(page, "Words that moved most").waitFor();
    for (const name of ["Restore all sentences", "Explain with the changed source", "Save them as JSON Lines"]) {
      const { x, y, width, height } = await button(page, name).boundingBox();
      expect(Math.min(x, y, viewport.width - x - width, viewport.height - y - height)).toBeGreaterThanOrEqual(0);
    }
  }
});
