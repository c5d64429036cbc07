// What a user does in the workbench, for its browser tests.
import { downloaded, openPage } from "./browser.ts";
import { parseLines } from "./process.ts";

export const button = (page, name) => page.getByRole("button", { name, exact: true });

export const press = (page, name) => button(page, name).click();

export const box = (page, name) => page.getByRole("textbox", { name, exact: true });

export const said = (page) => page.getByRole("status").textContent();

export async function fill(page, texts) {
  for (const [name, text] of Object.entries(texts)) await box(page, name).fill(text);
}

export async function written(address, texts, options) {
  const page = await openPage(await address, options);
  await fill(page, texts);
  return page;
}

export async function explained(address, texts, options) {
  const page = await written(address, texts, options);
  await press(page, "Explain");
  await button(page, "Strike sentence 1").waitFor();
  return page;
}

const SAVING = {
  explanations: "Save them as JSON Lines",
  checks: "Save the checks as JSON Lines",
  drafts: "Save the drafts as JSON Lines",
};

export const savedText = (page, kind = "explanations") => downloaded(page, button(page, SAVING[kind]));

export const savedResults = async (page, kind) => parseLines(await savedText(page, kind));

export const openFile = (page, content, name = "saved.jsonl") =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });

/** Holds back the next request for a task, as a slow model would, until the function that it gives is called. */
export async function holdBack(page, task) {
  let release: () => void;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route(`**/api/${task}`, (route) => released.then(() => route.continue()), { times: 1 });
  return release;
}
