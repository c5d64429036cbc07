// The workbench's results last: through reloads, a full storage, other tabs, restarts and files.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { browserTest, eventually, openPage, openView, panel, rowsOf } from "../support/browser.ts";
import { CHECKER } from "../support/ground.ts";
import { fixture, parseLines, readJson, scratchFolder, sumscope } from "../support/process.ts";
import { expectSavedAsShown } from "../support/saving.ts";
import { MODEL_FLAGS, ownServer, sharedServer } from "../support/serving.ts";
import { DOCUMENTS, tiny } from "../support/tiny.ts";
import {
  box,
  button,
  explained,
  fill,
  openFile,
  press,
  said,
  savedResults,
  savedText,
  written,
} from "../support/workbench.ts";

const address = sharedServer(async () => [...MODEL_FLAGS, ...CHECKER]);
const [{ source, summary }, other] = DOCUMENTS;
const TEXTS = { Article: source, Summary: summary };

const released = (kind) => readFileSync(fixture("workbench", `released-${kind}.jsonl`), "utf8");
const listed = async (page) => (await rowsOf(page, "Your results")).map(([label]) => label).sort();
const withoutAdded = (results) => results.map(({ workbench, ...result }) => result);

browserTest("six explanations, more than sessionStorage holds, are there after a reload", async () => {
  const page = await written(address(), { Article: `${source} `.repeat(5).padEnd(900_000), Summary: summary });
  for (let made = 1; made <= 6; made++) {
    await press(page, "Explain");
    await page.locator(".stepper", { hasText: `Explanation ${made}` }).waitFor();
    if (made < 6) await openView(page, "Write");
  }
  await page.reload();
  await page.locator(".steps", { hasText: "6 of 6" }).waitFor();
  expect((await savedText(page)).length).toBeGreaterThan(5 * 2 ** 20);
});

browserTest(
  "a full storage is reported, the work can still be saved, and it is stored once there is room",
  async () => {
    const page = await openPage(await address());
    const session = await page.context().newCDPSession(page);
    const { origin } = new URL(page.url());
    await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    await fill(page, TEXTS);
    await page.getByRole("alert").getByText("its storage is full").waitFor();
    const drafts = await savedText(page, "drafts");
    await press(page, "Explain");
    expect(await savedResults(page)).toMatchObject([{ source, summary }]);

    await session.send("Storage.overrideQuotaForOrigin", { origin });
    await press(page, "Try again");
    await page.getByRole("alert").waitFor({ state: "hidden" });
    await page.reload();
    expect(await savedResults(page)).toMatchObject([{ source, summary }]);

    await openView(page, "Write");
    await fill(page, { Article: "", Summary: "" });
    await openFile(page, drafts);
    await press(page, "Bring it back");
    await eventually(() => box(page, "Article").inputValue()).toBe(source);
  },
);

browserTest(
  "two tabs share their results and keep their own drafts, and what is removed is kept until it is deleted",
  async () => {
    const first = await written(address(), TEXTS);
    const second = await first.context().newPage();
    await second.goto(await address());
    await fill(second, { Article: other.source, Summary: other.summary });
    await press(second, "Explain");
    await eventually(() => listed(first)).toEqual(["Explanation 1"]);
    await press(first, "Explain");
    await second.locator(".steps", { hasText: "1 of 2" }).waitFor();

    for (const [page, text] of [
      [second, other.source],
      [first, source],
    ]) {
      await page.reload();
      await openView(page, "Write");
      expect(await box(page, "Article").inputValue()).toBe(text);
    }
    // The second click lands on the other result's button.
    await button(first, "Remove Explanation 2").dblclick({ delay: 50 });
    await eventually(() => listed(second)).toEqual(["Explanation 1"]);
    await press(first, "Undo");
    await press(first, "Remove all");
    await eventually(() => listed(second)).toEqual([]);
    await first.reload();
    await panel(first, "Removed").getByRole("row", { name: other.summary }).getByRole("button").click();
    await press(first, "Delete them for good");
    await panel(second, "Removed").waitFor({ state: "hidden" });
    await second.reload();
    expect(await savedResults(second)).toMatchObject([{ source: other.source }]);

    for (const page of [first, second]) await page.close();
    const third = await first.context().newPage();
    await third.goto(await address());
    expect(await box(third, "Article").inputValue()).toBe(source);
    await press(third, "Drop it");
    await panel(third, "Removed")
      .getByRole("row", { name: other.source.slice(0, 20) })
      .getByRole("button")
      .click();
    await press(third, "Bring it back");
    await eventually(() => box(third, "Article").inputValue()).toBe(other.source);
    await third.getByText(`Summary: ${summary}`).waitFor();
  },
);

browserTest("after a restart, results are marked with their settings, and another model scores no edit", async () => {
  const server = await ownServer(MODEL_FLAGS);
  const page = await explained(server.address, TEXTS);

  await server.restart([...MODEL_FLAGS, "--steps", "8"]);
  await page.reload();
  await page.getByText("This explanation was made with steps 32 (now 8).").waitFor();
  await press(page, "integrated-gradients");
  await eventually(() => said(page)).toMatch(/steps 32 \(now 8\).*Explain it again/);
  await press(page, "Strike sentence 1");
  await panel(page, "Words that moved most").waitFor();

  await server.restart(["--model", tiny("t5-summarizer"), "--threads", "1"]);
  await press(page, "Strike sentence 2");
  await page.locator("main > .notice", { hasText: /bart-summarizer \(now .*t5-summarizer\).*not scored/ }).waitFor();
  expect(await page.locator(".word .change").count()).toBe(0);
  expect(await panel(page, "Words that moved most").count()).toBe(0);

  await press(page, "Explain it again");
  await page.locator(".stepper", { hasText: "t5-summarizer" }).waitFor();
  const [before, after] = await savedResults(page);
  expect(before.signature).toMatch(/^explain\|summarizer:[^|]*bart-summarizer@.*\|steps:32\|/);
  expect(before.workbench).toEqual({
    version: 1,
    time: expect.any(String),
    edits: [0, 1].map((sentence) => ({ sentence, text: "" })),
  });
  expect(after.signature).toMatch(/^explain\|summarizer:[^|]*t5-summarizer@/);
});

browserTest("a GGUF model is offered only the methods that it allows, whatever was ticked before", async () => {
  const server = await ownServer(MODEL_FLAGS);
  const page = await written(server.address, { Article: "The ferry left. It rained.", Summary: "The ferry." });
  await page.getByLabel("lead").check();
  await server.restart(["--model", fixture("gguf", "smollm.gguf"), "--threads", "1"]);
  await page.reload();
  await page.getByLabel("Also probe").check();
  expect(await page.locator("fieldset.checks label").allTextContents()).toEqual(["random", "lead", "occlusion"]);
  await press(page, "Explain");
  const offered = page.locator(".chips", { hasText: "Run on this token" }).getByRole("button");
  await eventually(() => offered.allTextContents()).toEqual(["random", "occlusion"]);
});

browserTest("saved files open in another browser as they were, edits included, and in a report", async () => {
  const page = await explained(address(), TEXTS);
  await press(page, "Find citations");
  await panel(page, "Source").getByText("Marked as cited").waitFor();
  await press(page, "Strike sentence 2");
  await panel(page, "Words that moved most").waitFor();
  const explanations = await savedText(page);
  await openView(page, "Write");
  await press(page, "Check coverage too");
  await page.locator(".stepper", { hasText: "Coverage" }).waitFor();
  const checks = await savedText(page, "checks");

  const elsewhere = await openPage(await address());
  await openFile(elsewhere, explanations + checks);
  await eventually(() => said(elsewhere)).toContain("2 results opened.");
  expect([await savedText(elsewhere), await savedText(elsewhere, "checks")]).toEqual([explanations, checks]);
  await openFile(elsewhere, checks);
  await eventually(() => said(elsewhere)).toContain("0 results opened. 1 was here already.");
  await openView(elsewhere, "Document");
  await panel(elsewhere, "Words that moved most").waitFor();
  expect(await panel(elsewhere, "Source").locator("del").allTextContents()).toEqual([source.split("\n")[1]]);
  await expectSavedAsShown(elsewhere);

  // It is the same result after more work on it. pandas writes null for a field that only other lines have.
  await openView(elsewhere, "Document");
  await press(elsewhere, "Strike sentence 1");
  await openView(elsewhere, "Write");
  const withNull = JSON.stringify({ ...JSON.parse(explanations), focus: null });
  await openFile(elsewhere, explanations + withNull);
  await eventually(() => said(elsewhere)).toContain("1 result opened. 1 was here already.");
  await elsewhere.getByRole("link", { name: "Explanation 2" }).click();
  await panel(elsewhere, "Source").waitFor();

  for (const [text, model] of [
    [explanations, "bart-summarizer"],
    [checks, "deberta"],
  ]) {
    const folder = scratchFolder();
    writeFileSync(join(folder, "saved.jsonl"), text);
    expect(await sumscope(["report", join(folder, "saved.jsonl")])).toMatchObject({ status: 0 });
    const report = await openPage(pathToFileURL(join(folder, "saved.html")).href);
    await report.locator(".stepper", { hasText: model }).waitFor();
    await panel(report, "Source").getByText("propeller").waitFor();
  }
});

browserTest(
  "the files of release 0.1.0 open whole, however they were saved since, and a broken line is named",
  async () => {
    const page = await openPage(await address());
    await openFile(page, `\uFEFF${released("explanations").replaceAll("\n", "\r\n\r\n")}`);
    const [first, second] = released("checks").split("\n");
    const later = JSON.stringify({ ...JSON.parse(first), workbench: { version: 2 } });
    await openFile(page, [first, second.slice(0, 99), second, later, first.replace('"risk"', '"peril"')].join("\n"));
    await eventually(() => said(page)).toMatch(
      /2 results opened\. Line 2 .* not a whole JSON object.* Line 4 .* a later Sumscope.* Line 5 .* "risk"/,
    );
    await openFile(page, Buffer.from(released("checks"), "latin1"), "windows.jsonl");
    await eventually(() => said(page)).toContain("windows.jsonl cannot be read as UTF-8");

    for (const kind of ["explanations", "checks"])
      expect(withoutAdded(await savedResults(page, kind))).toEqual(parseLines(released(kind)));
    await openView(page, "Document");
    await page.getByText("This explanation does not say which model made it.").waitFor();
    await openView(page, "Support");
    await page.locator(".stepper", { hasText: "bart-summarizer" }).waitFor();
  },
);

browserTest("what the page of release 0.1.0 left in the tab is taken over", async () => {
  const page = await openPage(await address());
  await box(page, "Article").waitFor();
  const session = readJson(fixture("workbench", "released-session.json"));
  await page.evaluate((values) => Object.assign(sessionStorage, values), session);
  for (const _ of ["taken over", "kept"]) {
    await page.reload();
    await eventually(() => listed(page)).toEqual(["Check 1", "Check 2", "Explanation 1", "Explanation 2"]);
    expect(await box(page, "Summary").inputValue()).toBe(JSON.parse(session.draft).summary);
  }
  // The key names the same weights as the server has, so edits can be scored.
  await openView(page, "Document");
  await press(page, "Strike sentence 1");
  await panel(page, "Words that moved most").waitFor();
});

browserTest(
  "the store of version 1 opens whole, and its later sentences are judged by their restarted probes",
  async () => {
    const page = await written(address(), TEXTS);
    await press(page, "Explain");
    const [{ workbench: _, ...result }] = await savedResults(page);
    const [whole, restarted] = [0.25, 0.75].map((p) => result.sentences.map(() => p));
    Object.assign(result.decisions[0], { sentenceP: whole, restartedP: restarted });

    // Another profile, whose database is made as that release made it.
    const later = await openPage(await address());
    await later.route("**/blank", (route) =>
      route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">' }),
    );
    await later.goto(new URL("blank", await address()).href);
    const [check, edits] = [parseLines(released("checks"))[0], [{ sentence: 0, text: "It was edited." }]];
    const typed = { source: "It was typed.", summary: "", keyFacts: "", reference: "" };
    const values = [
      { table: "explanations", id: "a", value: { id: "a", added: 1, result } },
      { table: "revisions", id: "a", value: { edits } },
      { table: "checks", id: "b", value: { id: "b", added: 2, result: check } },
      { table: "drafts", id: "tab 1", value: { typed, setAside: [] } },
    ];
    await later.evaluate(async (values) => {
      indexedDB.deleteDatabase("sumscope-workbench");
      const request = indexedDB.open("sumscope-workbench", 1);
      request.onupgradeneeded = () => {
        const store = request.result.createObjectStore("values", { keyPath: ["table", "id"] });
        for (const value of values) store.put(value);
      };
      await new Promise((resolve) => request.addEventListener("success", resolve));
    }, values);
    await later.goto(await address());
    const [{ decisions, words, workbench }] = await savedResults(later);
    expect([words, workbench.edits]).toEqual([result.words, edits]);
    expect(withoutAdded(await savedResults(later, "checks"))).toEqual([check]);
    expect(await box(later, "Article").inputValue()).toBe(typed.source);
    expect(decisions[0]).toMatchObject({ sentenceP: restarted, wholePrefixP: whole });
  },
);
