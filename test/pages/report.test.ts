// The report of an explain run, in a browser.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import {
  browserTest,
  eventually,
  expectEveryViewSound,
  expectSound,
  goBack,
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
import { readJson, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { toLines } from "../support/quality.ts";
import { MODEL_FLAGS } from "../support/serving.ts";
import { DOCUMENTS, tiny } from "../support/tiny.ts";

/** What Transformers computed for the first document. */
const [EXPECTED] = readLines(tiny("bart-summarizer+bart-pretrained.jsonl"));

const explained = sharedFolder(async (folder) => {
  const hostile = {
    id: MARKUP,
    system: `=1+1 ${MARKUP}`,
    source: `${MARKUP}\n=cmd \u0001 now.`,
    summary: `=A1 ${MARKUP}`,
    reference: MARKUP,
  };
  const long = {
    id: "long",
    source: [...Array(4).fill(DOCUMENTS[0].source), "The unread ending."].join("\n"),
    summary: "A ferry stops.",
  };
  const input = toLines([...DOCUMENTS, hostile, long, { id: MARKUP, summary: "No source." }]);
  const flags = [
    "--method",
    "attention,occlusion",
    "--max-source-tokens",
    "120",
    "--max-length",
    "20",
    "--out",
    folder,
  ];
  const { stderr } = await sumscope(["explain", ...MODEL_FLAGS, ...flags], { input });
  expect(stderr.trim().split("\n").at(-1)).toBe(`Wrote ${join(folder, "report.html")}`);
  writeFileSync(join(folder, "corpus.txt"), `${DOCUMENTS[0].summary} ${MARKUP}\n`);
  await sumscope(["faithfulness", folder, "--threads", "1", "--sample", "6"]);
  await sumscope(["trace", folder, "--corpus", join(folder, "corpus.txt"), "--mode", "CT"]);
});

/** A run whose words lie where they are told to: "word@x,y", and then the best probe if there is one. */
async function placedRun(summaries, fields = {}) {
  const folder = scratchFolder();
  const results = summaries.map((marked, id) => {
    const summary = marked.replace(/@\S+/g, "");
    const decisions = [...summary.matchAll(/\S+/g)].map(({ 0: text, index: start }, i) => {
      const [lm, empty, best] = marked.split(" ")[i].split("@")[1].split(",").map(Number);
      const [p, pos] = [
        { full: 0.9, empty: 0.1, lm: 0.2 },
        text === "." ? "PUNCT" : /^[A-Z]/.test(text) ? "PROPN" : "NOUN",
      ];
      const probed = best && { sentenceP: [0.01, best], ...fields };
      return { token: i, text, start, end: start + text.length, pos, p, distance: { lm, empty }, ...probed };
    });
    const sentences = [
      { start: 0, end: 4 },
      { start: 5, end: 9 },
    ];
    // No words and no alternatives: the page must do without what a run may lack.
    return { id: `d${id}`, source: "One. Two.", summary, sentences, sourceTokens: [], decisions };
  });
  const finished = { records: results.length, results: results.length, errors: 0 };
  writeFileSync(
    join(folder, "manifest.json"),
    JSON.stringify({ formatVersion: 1, command: "explain", signature: "", settings: {}, finished }),
  );
  writeFileSync(join(folder, "results.jsonl"), `${toLines(results)}\n`);
  expect((await sumscope(["report", folder])).status).toBe(0);
  return folder;
}

const PLACED = [
  "the@0.1,0.1 ferry@1.9,1.9,0.9 Oban@0.2,1.8 .@0.1,0.1",
  "says@1.7,0.3 pier@1,1,0.3 Mull@0.7,0.7,0.6 near@0.3,1 of@0.4,0.2",
];

mainPathTest("a chosen word shows the probabilities, probes and signed scores that Transformers gives", async () => {
  const page = await openReport(await explained());
  await panel(page, "Summary")
    .getByRole("button", { name: /^ferry/ })
    .click();
  await page.getByRole("button", { name: "occlusion", exact: true }).first().click();
  const [{ decisions }] = readLines(join(await explained(), "results.jsonl"));
  const { p, sentenceP, attribution } = EXPECTED.decisions[decisions.findIndex(({ text }) => text.trim() === "ferry")];

  const written = (await saved(page, "Why “ferry”?", "CSV")).split("\r\n").filter((line) => line.includes(",written,"));
  expect(
    written.map((line) => Number(line.split(",").at(-1)) / p[["full", "empty", "lm"][written.indexOf(line)]]),
  ).toEqual(Array(3).fill(expect.closeTo(1, 2)));

  const scores = attribution.occlusion.slice(1, -1);
  const [highest, lowest] = [Math.max(...scores), Math.min(...scores)];
  const shaded = (sign) =>
    page.locator(`tbody .${sign}`).evaluateAll((all) => all.map(({ title }) => Number(title.replace("−", "-"))));
  expect(Math.max(...(await shaded("raises"))) / highest).toBeCloseTo(1, 1);
  expect(Math.min(...(await shaded("lowers"))) / lowest).toBeCloseTo(1, 1);

  await page.getByRole("button", { name: "by sentence" }).click();
  const rows = (await saved(page, "Source", "CSV"))
    .trim()
    .split("\r\n")
    .slice(1)
    .map((line) => line.split(","));
  expect(rows.map((row) => row[1])).toEqual(DOCUMENTS[0].source.split("\n"));
  expect(rows.map((row, i) => row[2] / sentenceP[i])).toEqual(Array(3).fill(expect.closeTo(1, 2)));
  expect(rows.reduce((total, row) => total + Number(row[5]), 0)).toBeCloseTo(
    scores.reduce((a, b) => a + b),
    2,
  );

  await page.getByRole("button", { name: "side by side" }).click();
  await eventually(async () => (await rowsOf(page, "Source"))[1].slice(1, 3)).toEqual(
    Array(2).fill(DOCUMENTS[0].source.split("\n")[1]),
  );
});

browserTest("a later sentence's word shows its restarted probes, and its sentence's citations", async () => {
  const { source, summary, models } = readJson(tiny("sentences.json"));
  const { alone, citations } = models["reference/bart-summarizer"];
  const folder = scratchFolder();
  const flags = ["--all-decisions", "--method", "attention", "--pairs", "0", "--cite", "--out", folder];
  await sumscope(["explain", ...MODEL_FLAGS, ...flags], { input: toLines([{ source, summary }]) });
  const page = await openReport(folder);
  await panel(page, "Summary")
    .getByRole("button", { name: /^Engineers/ })
    .click();
  await page.getByRole("button", { name: "by sentence" }).click();
  await expectSound(page);
  const rows = parse(await saved(page, "Source", "CSV"), { columns: true, bom: true });
  expect(rows.map(({ probe }, i) => probe / alone[1][0][i])).toEqual(Array(5).fill(expect.closeTo(1, 2)));
  expect(rows.map(({ citation }) => Number(citation))).toEqual(citations.surrogate[1].map((x) => expect.closeTo(x, 1)));
});

browserTest("the keyboard moves through words and help, and the address restores the selection", async () => {
  const page = await openReport(await explained(), "#word=2");
  await page.locator('.word[aria-pressed="true"]').focus();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await panel(page, "Why “will”?").waitFor();
  await page.keyboard.press("Tab");
  expect(await page.getByRole("tooltip").textContent()).toMatch(/^Language model: /);
  await page.keyboard.press("Escape");
  await eventually(() => page.getByRole("tooltip").count()).toBe(0);

  await page.getByRole("button", { name: "Previous document" }).click();
  await eventually(() => page.locator(".unread").textContent()).toMatch(/did not read this.*The unread ending\.$/s);
  await page.goBack();
  await page.reload();
  await panel(page, "Why “will”?").waitFor();

  await page.goto(`${page.url().split("#")[0]}#view=nowhere&doc=99&word=-1&token=x&near=7&method=__proto__`);
  await page.locator(".steps", { hasText: "1 of 4" }).waitFor();
});

browserTest("the map leads to its words, and thresholds move the modes everywhere", async () => {
  const page = await openReport(await placedRun(PLACED, { fusion: { sentences: [0, 1], p: 0.95 } }), "#view=map");
  const words = () => panel(page, "Words").locator("a b").allTextContents();
  const shares = async () => (await rowsOf(page, "Shares of words"))[0]?.slice(1).join(" ");
  await eventually(shares).toBe("8 25.0% 37.5% 12.5% 12.5% 12.5% 12.5%");

  // Places on the screen are read from the axes, so that the brush is checked against what is drawn.
  const centreOf = async (axis, label) => {
    const box = await page
      .locator(`[aria-label="${axis}-axis tick"]`)
      .first()
      .locator("path")
      .nth(label * 2)
      .evaluate((tick) => tick.getBoundingClientRect().toJSON());
    return box[axis];
  };
  const [x0, x1, y0, y1] = [
    await centreOf("x", 0),
    await centreOf("x", 1),
    await centreOf("y", 0),
    await centreOf("y", 1),
  ];
  const at = (x, y) => [x0 + x * (x1 - x0), y0 + y * (y1 - y0)];
  await page.mouse.click(...at(0.2, 1.8));
  await eventually(words).toEqual(["Oban"]);
  await page.mouse.move(...at(0.6, 0.6));
  await page.mouse.down();
  await page.mouse.move(...at(1.2, 1.2));
  await page.mouse.up();
  await eventually(words).toEqual(["pier", "Mull"]);
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowUp");
  await eventually(words).toEqual(["ferry"]);
  await page.keyboard.press("Escape");

  await page.getByLabel("Models agree below").fill("0.8");
  await page.getByLabel("One sentence suffices").fill("0.95");
  await eventually(shares).toBe("8 37.5% 25.0% 25.0% 12.5% 12.5% 12.5%");
  await page.getByRole("combobox", { name: "Part of speech" }).selectOption("PROPN");
  await page.getByRole("searchbox").fill("MU");
  await eventually(words).toEqual(["Mull"]);
  await panel(page, "Words").getByRole("link").click();
  await eventually(() => page.locator(".verdict").textContent()).toMatch(/^LM .*Sentences 1 and 2 are a fused pair/);
  expect(await page.locator(".probe b", { hasText: "fused" }).count()).toBe(2);
});

browserTest("focus and theme outlast a move, a tip stays in the window, and a finger drags up the map", async () => {
  const page = await openReport(await placedRun(PLACED), "#view=documents", { ...PHONE, hasTouch: true });
  const focused = () => page.evaluate("document.activeElement.closest('a')?.text ?? document.activeElement.localName");
  await page.getByRole("link", { name: "d1" }).press("Enter");
  await page.locator(".steps", { hasText: "2 of 2" }).waitFor();
  expect(await focused()).toBe("main");

  const term = panel(page, "Summary").getByRole("button", { name: "mode", exact: true });
  const { y, height } = await term.boundingBox();
  await page.setViewportSize({ width: PHONE.viewport.width, height: Math.ceil(y + height) + 10 });
  await term.focus();
  const tip = await page.getByRole("tooltip").boundingBox();
  expect([tip.y >= 0, tip.y + tip.height <= y]).toEqual([true, true]);
  await page.setViewportSize(PHONE.viewport);

  await page.getByRole("button", { name: "Light theme" }).click();
  await goBack(page);
  await eventually(focused).toBe("d1");
  await page.reload();
  await page.getByRole("button", { name: "Dark theme" }).waitFor();

  await openView(page, "Map");
  await page.locator(".brush").scrollIntoViewIfNeeded();
  const map = await page.locator(".brush").boundingBox();
  const session = await page.context().newCDPSession(page);
  const at = (across, down) => [{ x: map.x + across * map.width, y: map.y + down * map.height }];
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0.05, 0.7) });
  for (const step of [1, 2, 3, 4]) {
    const touchPoints = at(0.05 + 0.045 * step, 0.7 - 0.16 * step);
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints });
  }
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await eventually(() => panel(page, "Words").locator("a b").allTextContents()).toEqual(["Oban", "near"]);
});

browserTest("a large run is sampled, and the page says so", async () => {
  const page = await openReport(await placedRun(Array(1200).fill(PLACED[1])), "#view=documents");
  expect(await page.locator(".notice").textContent()).toContain("a random sample of 1,000 of the run's 1,200 results");
  const ids = (await saved(page, "Documents", "CSV"))
    .trim()
    .split("\r\n")
    .slice(1)
    .map((line) => Number.parseInt(line.slice(1), 10));
  expect(new Set(ids).size).toBe(1000);
  expect(Math.max(...ids)).toBeGreaterThan(1100);
  await openView(page, "Map");
  await eventually(async () => (await rowsOf(page, "Shares of words"))[0]?.[1]).toBe("5,000");
});

browserTest("markup stays text in the page and in SVG, and formulas stay text in CSV", async () => {
  const page = await openReport(await explained(), "#doc=3");
  expect(await page.locator(".stepper b").textContent()).toBe(MARKUP);
  expect((await rowsOf(page, "Source"))[0][1]).toBe(MARKUP);
  for (const title of ["Summary", "Source"]) {
    const svg = await saved(page, title, "SVG");
    expect(
      textsIn(parseXml(svg))
        .join("")
        .replaceAll(/ |CT\*?|mix|[LPF][MT]/g, ""),
    ).toContain(MARKUP.replaceAll(" ", ""));
    expect(svg).not.toMatch(/<img|<script|var\(|color\(/);
  }
  const spelt = (await saved(page, "Summary", "LaTeX")).replace(/\\marked\{\w{6}\}\{[\w-]+\}\{(.*?)\}/g, "$1");
  expect(spelt).toContain("\\textless{}/script\\textgreater{}");
  await openView(page, "All documents");
  await page.getByRole("searchbox").fill("=cmd");
  await eventually(async () => (await rowsOf(page, "Documents")).map((row) => row.slice(1, 3))).toEqual([
    [`=1+1 ${MARKUP}`, `=A1 ${MARKUP}`],
  ]);
  expect(await saved(page, "Documents", "LaTeX")).toMatch(
    /\\midrule\n[^\n]* & \\raggedright =1\+1 \\textless[^\n]*\n\\bottomrule/,
  );
  expect(await saved(page, "Documents", "CSV")).toMatch(/,"'=1\+1 <\/script>.*,"'=A1 /);
  await expectSound(page);
});

browserTest("faithfulness and trace add their views", async () => {
  const folder = await explained();
  const page = await openReport(folder, "#view=faithfulness");
  const { settings } = JSON.parse(readFileSync(join(folder, "faithfulness.json"), "utf8"));
  const { method, losses } = settings[1].methods[2];
  expect(await saved(page, "Remove tokens", "CSV")).toContain(`${method},16,${losses[5].value},`);
  expect(textsIn(parseXml(await saved(page, "Remove tokens", "SVG")))).toEqual(
    expect.arrayContaining(["Tokens removed", "occlusion", "lead"]),
  );
  await openView(page, "Traced phrases");
  await page.getByRole("link", { name: "island ferry" }).click();
  await eventually(() => panel(page, "Where “island ferry” occurs").textContent()).toMatch(
    /1 time in 1 text.*The island ferry will/,
  );
});

browserTest.for([{}, PHONE])("every view is accessible and fits the screen (%j)", async (options) => {
  const page = await openReport(await explained(), "#method=side+by+side&doc=4", options);
  await page.locator(".summary").waitFor();
  expect(await page.locator("nav a").allTextContents()).toHaveLength(6);
  await expectEveryViewSound(page);
});

test("report says what is wrong with a folder, and keeps the earlier page", async () => {
  expect(await sumscope(["report", scratchFolder()])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/is not a run folder/),
  });
  const folder = await placedRun(PLACED);
  const before = readFileSync(join(folder, "report.html"), "utf8");
  expect(before).toMatch(/preact [\d.]+\s+The MIT License/);
  writeFileSync(join(folder, "results.jsonl"), '{"source": "a"}\n', { flag: "a" });
  expect(await sumscope(["report", folder])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/line 3 is not a result of explain.*"summary"/),
  });
  expect(readFileSync(join(folder, "report.html"), "utf8")).toBe(before);
});
