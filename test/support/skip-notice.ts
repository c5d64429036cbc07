import { CHROMIUM, NO_CHROMIUM } from "../../scripts/chromium.mjs";
import { FIREFOX } from "./firefox.ts";
import { PDFLATEX } from "./pdflatex.ts";
import { HAS_SOFTWARE_GPU } from "./software-gpu.ts";

/** Runs once, before the tests, so that skipping is never silent. */
export function setup() {
  if (!CHROMIUM) console.warn(`The browser tests are skipped. ${NO_CHROMIUM}`);
  if (!FIREFOX)
    console.warn("The Firefox tests are skipped. Install firefox-esr, or set SUMSCOPE_FIREFOX to its path.");
  if (!PDFLATEX) console.warn("The LaTeX tests are skipped. Install texlive-latex-recommended.");
  if (!HAS_SOFTWARE_GPU) console.warn("The WebGPU tests are skipped. They need Debian's chromium and libvulkan1.");
}
