import { basename, join, resolve } from "node:path";
import type { PageData, RunFacts } from "../../report/data.ts";
import { pageHtml } from "../../report/html.ts";
import { openRun, type Run } from "../../runs/open-run.ts";
import { writeWhole } from "../../runs/write-whole.ts";
import { isModelFolder, trainingPage } from "../align/report.ts";
import { COMMANDS } from "../commands.ts";
import { gatherSummaries } from "./summaries.ts";

const FAILURES_SHOWN = 200;

/**
 * Writes `report.html` into a run folder, or the folder of a model that `align train` wrote, and returns its path.
 * A large run is sampled, so memory stays bounded.
 */
export async function writeReport(folder: string): Promise<string> {
  const { data, parts } = isModelFolder(folder)
    ? { data: trainingPage(folder), parts: [] }
    : await runPage(openRun(folder));
  const path = join(folder, "report.html");
  writeWhole(path, pageHtml(data, parts));
  return path;
}

async function runPage(run: Run): Promise<{ data: PageData; parts?: string[] }> {
  const { command, signature, settings, models, notes, input } = run.manifest;
  const gather = (await COMMANDS[command]?.report?.())?.gather ?? gatherSummaries;
  const { views, parts, shown, total, chosenAs, cautions } = await gather(run);
  const title = basename(typeof input === "string" && input !== "-" ? input : resolve(run.folder));
  const sample = shown < total ? { shown, total, chosenAs } : undefined;
  const facts = {
    title,
    command,
    signature,
    settings,
    models,
    notes,
    cautions,
    sample,
    failures: await failuresOf(run),
  };
  return { data: { run: facts, ...views }, parts };
}

async function failuresOf(run: Run): Promise<RunFacts["failures"]> {
  const failures: NonNullable<RunFacts["failures"]> = { first: [], total: 0 };
  for await (const { value } of run.errors()) if (++failures.total <= FAILURES_SHOWN) failures.first.push(value);
  return failures.total > 0 ? failures : undefined;
}
