import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SumscopeError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import { kindOfPath } from "../../records/bytes.ts";
import { isPage, pageHtml } from "../../report/html.ts";
import { openRun } from "../../runs/open-run.ts";
import { writeWhole } from "../../runs/write-whole.ts";
import { isModelFolder, trainingPage } from "../align-train/report.ts";
import type { Page } from "./content.ts";
import { runPage } from "./run.ts";

/**
 * Writes `report.html` into a run folder, or the folder of a model that `align train` wrote, or `FILE.html` beside a
 * `FILE.jsonl` of results, and returns its path. A large run is sampled, so memory stays bounded. `onWarning` is told
 * what the page says above every view, such as that the run is unfinished.
 */
export async function writeReport(input: string, { onWarning }: Pick<Observer, "onWarning"> = {}): Promise<string> {
  const kind = kindOfPath(input);
  if (kind === "stream")
    throw new SumscopeError("A report is written beside its results, so save them to a file first.");
  const path =
    kind === "folder" ? join(input, "report.html") : `${input.replace(/\.(jsonl?|ndjson)(\.gz)?$/i, "")}.html`;
  if (kind === "file" && existsSync(path) && !isPage(path))
    throw new SumscopeError(`${path} is not a report, and would be overwritten. Move it, or rename ${input}.`);
  const { data, parts } = await (kind === "folder" ? folderPage(input) : pageOfFile(input));
  writeWhole(path, pageHtml(data, parts));
  for (const caution of data.run.cautions ?? []) onWarning?.(caution);
  return path;
}

async function folderPage(folder: string): Promise<Page> {
  return isModelFolder(folder) ? { data: trainingPage(folder) } : runPage(openRun(folder));
}

async function pageOfFile(path: string): Promise<Page> {
  // Only their folder knows their models, and whether they are all there.
  const isOfRun = basename(path) === "results.jsonl" && existsSync(join(dirname(path), "manifest.json"));
  return isOfRun ? folderPage(dirname(path)) : (await import("./file.ts")).filePage(path);
}
