// What every list, table and chart must do, tried on the reports of score and align.
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHROMIUM } from "../../scripts/chromium.mjs";
import {
  browserTest,
  eventually,
  goBack,
  mainPathTest,
  openReport,
  openView,
  PHONE,
  panel,
  rowsOf,
  saved,
  sharedFolder,
} from "../support/browser.ts";
import { compiled, PDFLATEX } from "../support/pdflatex.ts";
import { fixture, scratchFolder, sumscope } from "../support/process.ts";
import { toLines } from "../support/quality.ts";

const SYSTEMS = ["a", "b", "c"].map(
  (variant) => `some-laboratory/summarizer-large-instruct-${variant}-tuned_on_news_and_papers_seed42_checkpoint12000`,
);

const scored = sharedFolder(async (folder) => {
  const records = Array.from({ length: 60 }, (_, i) => ({
    id: `d${i + 1}`,
    system: SYSTEMS[i % 3],
    topic: Math.floor(i / 3),
    summary: `p ≥ 0.05 \\ 中文 😀 ${"red fox ran home".slice(0, 4 + 4 * (i % 3))} ${"Donaudampfschiff".repeat(i % 5)}`,
    reference: "red fox ran home",
    human: { overall: i % 3 },
  }));
  await sumscope(["score", "--metrics", "rouge1,rouge2,rougeL,chrf", "--out", folder], { input: toLines(records) });
});

mainPathTest("Back and reload keep the page of a list and the place on it, and a filter starts it again", async () => {
  const page = await openReport(await scored(), "#view=summaries", PHONE);
  const place = async () => [(await rowsOf(page, "Summaries"))[0]?.[0], Math.round(await page.evaluate("scrollY"))];
  for (const _ of [1, 2]) await page.getByRole("button", { name: "More" }).click();
  const link = page.getByRole("link", { name: "d40", exact: true });
  await link.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const before = await place();
  expect(before[0]).toBe("d31");
  expect(before[1]).toBeGreaterThan(500);

  await link.click();
  await eventually(place).toEqual(["d31", 0]);
  await openView(page, "Systems");
  await goBack(page);
  await goBack(page);
  await eventually(place).toEqual(before);
  await page.reload();
  await eventually(place).toEqual(before);

  await page.getByRole("combobox", { name: "System" }).selectOption(SYSTEMS[1]);
  await eventually(async () => (await place())[0]).toBe("d2");
});

browserTest("on a phone, long names stay apart and inside their charts, and leave room for the figures", async () => {
  const page = await openReport(await scored(), "", PHONE);
  const chart = panel(page, "Systems by rouge2 f1");
  const labels = () => chart.locator('[aria-label="y-axis tick label"] text').allTextContents();
  await eventually(async () => new Set(await labels()).size).toBe(3);
  const { x, width } = await panel(page, "Systems").locator("tbody td").first().boundingBox();
  expect(x + width).toBeLessThan(PHONE.viewport.width / 2 + 20);
  expect((await rowsOf(page, "Systems")).map(([name]) => name).sort()).toEqual(SYSTEMS);

  const cutOff = () =>
    page.locator(".chart text").evaluateAll((texts) =>
      texts.flatMap((text) => {
        const [own, room] = [text, text.closest(".scroller")].map((each) => each.getBoundingClientRect());
        return own.left < room.left - 1 || own.right > room.right + 1 ? text.textContent : [];
      }),
    );
  expect(await cutOff()).toEqual([]);
  await openView(page, "Against human scores");
  await eventually(() => page.locator(".chart svg").count()).toBe(2);
  expect(await cutOff()).toEqual([]);
});

test.skipIf(!CHROMIUM || !PDFLATEX)("each table that a report saves fits an article under pdflatex", async () => {
  const page = await openReport(await scored());
  const views = {
    Systems: ["Systems", "Against the baseline"],
    Summaries: ["Summaries"],
    About: ["Models and settings"],
  };
  const fragments = [];
  for (const [view, titles] of Object.entries(views)) {
    await openView(page, view);
    for (const title of titles) fragments.push(await saved(page, title, "LaTeX"));
  }
  expect(fragments[2]).toContain("{$\\geq$}");
  expect((await compiled(fragments)).faults).toEqual([]);
});

mainPathTest("a heat map's labels stay in view as it scrolls, and a cut source shows what was not read", async () => {
  const folder = join(scratchFolder(), "run");
  const words = (count) => "the dog ran today near river ".repeat(count / 6).trim();
  const model = ["--model", fixture("align", "lstm-v1"), "--threads", "1", "--max-source-tokens", "60"];
  await sumscope(["align", "run", ...model, "--method", "attention", "--out", folder], {
    input: toLines([{ source: words(90), summary: words(72) }]),
  });
  const page = await openReport(folder, "", PHONE);
  await page.getByText(/^Not read.*: 3\d words$/).click();
  expect(await page.locator("details[open] p").textContent()).toMatch(/^(\w+ ){30,39}$/);

  const map = panel(page, "Attention").locator(".scroller");
  await map.locator("svg").first().waitFor();
  const seen = await map.evaluate((scroller) => {
    scroller.scrollIntoView();
    scroller.scrollTo(300, 200);
    const { left, top } = scroller.getBoundingClientRect();
    const labelsAt = (x, y) => document.elementFromPoint(x, y).closest("svg").querySelectorAll("text").length;
    const [rows, columns] = [".at-left", ".at-top"].map((side) => scroller.querySelector(side).getBoundingClientRect());
    return {
      scrolled: [scroller.scrollLeft, scroller.scrollTop],
      // Each strip is at its edge, and has moved with the cells along it.
      rows: [rows.left - left, rows.top - top].map(Math.round),
      columns: [columns.left - left, columns.top - top].map(Math.round),
      onTop: [labelsAt(left + 5, top + 300), labelsAt(left + 200, top + 5)].map((labels) => labels >= 59),
    };
  });
  expect(seen).toEqual({ scrolled: [300, 200], rows: [0, -200], columns: [-300, 0], onTop: [true, true] });
});
