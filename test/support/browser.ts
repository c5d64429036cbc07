// Drives pages in a browser. Every page fails its test if it logs an error or makes a request that it should not.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { CHROMIUM, launchChromium } from "../../scripts/chromium.mjs";
import { FIREFOX, launchFirefox } from "./firefox.ts";

/** How the running test gets its browser. Each is started once for a file. */
let launch = launchChromium;
const browsers = new Map();
afterAll(() => Promise.all([...browsers.values()].map(async (browser) => (await browser).close())), 60_000);

export const browserTest = test.skipIf(!CHROMIUM);

/** A page's main path runs in Firefox too. */
export function mainPathTest(name, body) {
  browserTest(name, body);
  test.skipIf(!FIREFOX)(`${name} (Firefox)`, () => {
    launch = launchFirefox;
    onTestFinished(() => {
      launch = launchChromium;
    });
    return body();
  });
}

export const MARKUP = `</script><img src=x onerror="console.error('ran')"><!--`;

export const PHONE = { viewport: { width: 390, height: 844 }, colorScheme: "dark" };

export async function openPage(url, options = {}) {
  if (!browsers.has(launch)) browsers.set(launch, launch());
  const browser = await browsers.get(launch);
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const problems = [];
  const own = url.startsWith("http") ? new URL(url).origin : url.split("#")[0];
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => request.url().startsWith(own) || problems.push(`requested ${request.url()}`));
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Waits for a value to come true, however busy the machine is. */
export const eventually = (read) => expect.poll(read, { timeout: 60_000, interval: 25 });

/** In Firefox, `page.goBack` waits for a load, which a change of the address alone never brings. */
export const goBack = (page) =>
  page.evaluate("new Promise((done) => { addEventListener('popstate', () => setTimeout(done)); history.back(); })");

export const panel = (page, name) => page.getByRole("region", { name, exact: true });

export async function openView(page, name) {
  await page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
  await page.locator('nav [aria-current="page"]', { hasText: name }).waitFor();
  await page.locator("main .panel").first().waitFor();
}

/** No serious violation of accessibility, no sideways scrolling, and no element made from users' text. */
export async function expectSound(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
  expect(await page.evaluate("document.documentElement.scrollWidth - innerWidth")).toBeLessThanOrEqual(0);
  expect(await page.locator("img").count()).toBe(0);
}

export async function downloaded(page, button) {
  const { takeDownload } = page.context().browser();
  if (takeDownload) return button.click().then(() => vi.waitUntil(takeDownload, { timeout: 60_000 }));
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return readFileSync(await download.path(), "utf8");
}

export const saved = (page, title, format) =>
  downloaded(page, page.getByRole("button", { name: `Save ${title} as ${format}` }));

/** The cells that a panel's table shows, row by row. */
export const rowsOf = (page, title) =>
  panel(page, title)
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

export const openReport = (folder, address = "", options = {}) =>
  openPage(pathToFileURL(join(folder, "report.html")) + address, options);

/** A folder that is filled once, for all the tests of a file. */
export function sharedFolder(fill) {
  let folder: string | undefined;
  let filled: Promise<string> | undefined;
  afterAll(() => folder && rmSync(folder, { recursive: true, force: true }));
  return () => {
    folder ??= mkdtempSync(join(tmpdir(), "sumscope-"));
    filled ??= fill(folder).then(() => folder);
    return filled;
  };
}

/** The content of each text element of a parsed SVG file. */
export const textsIn = (node) => (node.name === "text" ? [node.text] : (node.children ?? []).flatMap(textsIn));

/** Each chart must also offer SVG, and each table CSV. */
export async function expectEveryViewSound(page) {
  for (const name of await page.locator("nav a").allTextContents()) {
    await openView(page, name);
    await expectSound(page);
    const unsaveable =
      '.panel:has(.chart):not(:has([aria-label$="as SVG"])), .panel:has(table):not(:has([aria-label$="as CSV"]))';
    expect(await page.locator(unsaveable).count()).toBe(0);
  }
}
