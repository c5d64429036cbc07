// Drives a stock Firefox over WebDriver BiDi. From 1.65 on, Playwright opens each page with a command that Firefox 153
// ESR lacks (emulation.setMediaFeaturesOverride), which is why package.json holds it at 1.64.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram } from "../../scripts/programs.mjs";

export const FIREFOX = findProgram("SUMSCOPE_FIREFOX", "firefox-esr");

export async function launchFirefox() {
  const { firefox } = await import("playwright-core");
  const downloadsPath = mkdtempSync(join(tmpdir(), "sumscope-"));
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX, downloadsPath });
  browser.on("disconnected", () => rmSync(downloadsPath, { recursive: true, force: true }));

  /** Playwright hears of no download here. Until one is whole, an empty file holds its name beside a partial one. */
  function takeDownload() {
    const paths = readdirSync(downloadsPath).map((name) => join(downloadsPath, name));
    const content = paths.length === 1 && !paths[0].endsWith(".part") && readFileSync(paths[0], "utf8");
    if (content) rmSync(paths[0]);
    return content;
  }
  return Object.assign(browser, { takeDownload });
}
