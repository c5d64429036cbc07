import { CHROMIUM, NO_CHROMIUM } from "../scripts/chromium.mjs";
import { HAS_SOFTWARE_GPU } from "./software-gpu.ts";

/** Runs once, before the tests, so that skipping is never silent. */
export function setup() {
  if (!CHROMIUM) console.warn(`The browser tests are skipped. ${NO_CHROMIUM}`);
  if (!HAS_SOFTWARE_GPU) console.warn("The WebGPU tests are skipped. They need Debian's chromium and libvulkan1.");
}
