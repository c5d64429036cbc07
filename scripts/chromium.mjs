// Finds and starts the browser that the tests and benchmarks drive.
import { findProgram } from "./programs.mjs";

export const CHROMIUM = findProgram("SUMSCOPE_CHROMIUM", "chromium", "chromium-browser", "google-chrome");

export const NO_CHROMIUM = "No Chromium was found. Install it, or set SUMSCOPE_CHROMIUM to its path.";

export async function launchChromium() {
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
}
