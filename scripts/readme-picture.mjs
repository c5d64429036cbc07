// Usage: node scripts/readme-picture.mjs
// Checks a summary of examples/article.txt with the default checker, and photographs its report.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./chromium.mjs";

const record = {
  id: "pool",
  source: readFileSync("examples/article.txt", "utf8"),
  summary: [
    "Here are the main points:",
    "- Marlow Bay will reopen its Victorian swimming pool in June.",
    "- Volunteers raised £2 million for the repairs.",
    "- Children will swim for free, and adults will pay £3.",
    "- Solar panels will heat the water.",
  ].join("\n"),
  keyFacts: [
    "The pool will reopen in June.",
    "A storm destroyed the sea wall.",
    "Entry is free for children.",
    "Some residents worry about traffic.",
  ],
};

const folder = mkdtempSync(join(tmpdir(), "sumscope-"));
const [covered, checked] = ["article", "checked"].map((name) => join(folder, name));
const sumscope = (flags, input) => execFileSync(process.execPath, ["dist/cli/main.js", ...flags], { input });
sumscope(["cover", "--out", covered], JSON.stringify(record));
sumscope(["ground", covered, "--out", checked]);

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1280, height: 718 } });
await page.goto(`${pathToFileURL(join(checked, "report.html"))}#claim=2`);
await page.locator(".cited").first().waitFor();
await page.screenshot({ path: "docs/images/report.png" });
await browser.close();
rmSync(folder, { recursive: true });
