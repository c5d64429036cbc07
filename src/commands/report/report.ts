import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { SumscopeError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import { kindOfPath } from "../../records/bytes.ts";
import type { PageData, RunFacts } from "../../report/data.ts";
import { isPage, pageHtml } from "../../report/html.ts";
import type { Manifest } from "../../runs/manifest.ts";
import { openRun, type Run } from "../../runs/open-run.ts";
import { writeWhole } from "../../runs/write-whole.ts";
import { isModelFolder, trainingPage } from "../align-train/report.ts";
import { resultsOf } from "../results.ts";
import { commandNamed } from "../table.ts";
import { gatherSummaries } from "./summaries.ts";

const FAILURES_SHOWN = 200;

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
  const data = await (kind === "folder" ? folderPage(input) : pageOfFile(input));
  writeWhole(path, pageHtml(data));
  for (const caution of data.run.cautions ?? []) onWarning?.(caution);
  return path;
}

async function folderPage(folder: string): Promise<PageData> {
  return isModelFolder(folder) ? trainingPage(folder) : runPage(openRun(folder));
}

async function pageOfFile(path: string): Promise<PageData> {
  // Only their folder knows their models, and whether they are all there.
  const isOfRun = basename(path) === "results.jsonl" && existsSync(join(dirname(path), "manifest.json"));
  return isOfRun ? folderPage(dirname(path)) : (await import("./file.ts")).filePage(path);
}

async function runPage(run: Run): Promise<PageData> {
  const { command, signature, settings, models, input, finished } = run.manifest;
  const gather = (await (await commandNamed(command))?.report?.())?.gather ?? gatherSummaries;
  let found = 0;
  const { views, shown, total, chosenAs, ...content } = await gather({
    ...run,
    async *results() {
      found = 0;
      for await (const result of resultsOf(run)) {
        found++;
        yield result;
      }
    },
    // The means are saved as a run ends, so those of an unfinished one are from an earlier, shorter try.
    analysis: (name) => (name === "corpus" && !finished ? undefined : run.analysis(name)),
  });
  const paths = typeof input === "string" && input !== "-" ? input.split(", ") : [resolve(run.folder)];
  const title = paths.map((path) => basename(path)).join(", ");
  const sample = shown < total ? { shown, total, chosenAs } : undefined;
  const cautions = [...gapsIn(run.manifest, found), ...(content.cautions ?? [])];
  const notes = [...(run.manifest.notes ?? []), ...(content.notes ?? [])];
  const failures = await failuresOf(run);
  return { run: { title, command, signature, settings, models, notes, cautions, sample, failures }, ...views };
}

/** Why a folder with this many results is not the whole of a run. */
function gapsIn({ finished, shard }: Manifest, found: number): string[] {
  const results = `${found.toLocaleString("en")} result${found === 1 ? "" : "s"}`;
  return [
    !finished &&
      `This run is unfinished: it was stopped, or is still going, after ${results}. Repeat its command to go on.`,
    finished &&
      found < finished.results &&
      `This folder has only ${results} of the run's ${finished.results.toLocaleString("en")}. Repeat its command to restore them.`,
    shard &&
      shard.count > 1 &&
      `This is only shard ${shard.index} of ${shard.count}. For the whole run, join the shards with sumscope merge.`,
  ].filter((gap) => typeof gap === "string");
}

async function failuresOf(run: Run): Promise<RunFacts["failures"]> {
  const failures: NonNullable<RunFacts["failures"]> = { first: [], total: 0 };
  for await (const { value } of run.errors()) {
    const { unrevised, ...failure } = value;
    if (++failures.total <= FAILURES_SHOWN) failures.first.push(failure);
  }
  return failures.total > 0 ? failures : undefined;
}
