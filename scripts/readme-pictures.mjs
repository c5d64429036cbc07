// Usage: node scripts/readme-pictures.mjs [report] [explain]
// Runs the README's tutorials on real models, and photographs their reports into docs/images.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.mjs";

const folder = mkdtempSync(join(tmpdir(), "sumscope-"));
const sumscope = (...flags) => execFileSync(process.execPath, ["dist/cli/main.js", ...flags], { stdio: "inherit" });

const PICTURES = {
  async report(page, out) {
    const [old, changed, sources] = ["old", "new", "sources"].map((name) => `examples/review/${name}.jsonl`);
    sumscope("review", old, changed, "--join", sources, "--out", out);
    await page.goto(pathToFileURL(join(out, "report.html")).href);
    await page.locator(".contrast").first().waitFor();
    await page.setViewportSize({ width: 1280, height: 820 });
  },
  async explain(page, out) {
    const models = ["--lm", "openai-community/gpt2", "--precision", "int8"];
    sumscope("explain", "examples/articles.jsonl", "--limit", "1", ...models, "--out", out);
    await page.goto(pathToFileURL(join(out, "report.html")).href);
    await page.locator(".word .text").getByText("2", { exact: true }).click();
    await page.getByText("input-gradient", { exact: true }).click();
    await page.setViewportSize({ width: 1280, height: 750 });
  },
};

const browser = await launchChromium();
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PICTURES)) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 690 } });
  await PICTURES[name](page, join(folder, name));
  await page.screenshot({ path: `docs/images/${name}.png` });
}
await browser.close();
rmSync(folder, { recursive: true });
