// Finds and starts the browser that the tests and benchmarks drive.
import { findProgram } from "./programs.mjs";

export const CHROMIUM = findProgram("SUMSCOPE_CHROMIUM", "chromium", "chromium-browser", "google-chrome");

export const NO_CHROMIUM = "No Chromium was found. Install it, or set SUMSCOPE_CHROMIUM to its path.";

/**
 * Chromium draws its own toolbar as web pages, anew for each window, which costs about as much as drawing a report. The
 * flag replaces Playwright's own, so all but the first line repeats its list.
 */
const NEEDLESS = `
  WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup PreloadTopChromeWebUI InitialWebUI WebUIReloadButton SpareRendererForSitePerProcess
  AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose DialMediaRouteProvider GlobalMediaControls
  HttpsUpgrades LensOverlay MediaRouter PaintHolding ThirdPartyStoragePartitioning BlockOriginHeaderModificationOnRedirect
  AvoidCorsURLLoaderRestartOnRedirect Translate AutoDeElevate OptimizationHints NetworkTimeServiceQuerying AimEnabled`;

export async function launchChromium() {
  if (!CHROMIUM) throw new Error(NO_CHROMIUM);
  const { chromium } = await import("playwright-core");
  const args = ["--disable-gpu", "--disable-quic", `--disable-features=${NEEDLESS.match(/\w+/g)}`];
  return chromium.launch({ executablePath: CHROMIUM, args });
}
