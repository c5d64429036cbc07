// The report of a run folder.

import { basename, resolve } from "node:path";
import type { RunFacts } from "../../report/data.ts";
import type { Manifest } from "../../runs/manifest.ts";
import type { Run } from "../../runs/open-run.ts";
import { resultsOf } from "../results.ts";
import { commandNamed } from "../table.ts";
import type { Page } from "./content.ts";
import { gatherSummaries } from "./summaries.ts";

const FAILURES_SHOWN = 200;

export async function runPage(run: Run): Promise<Page> {
  const { command, signature, settings, models, input, finished } = run.manifest;
  const gather = (await (await commandNamed(command))?.report?.())?.gather ?? gatherSummaries;
  let found = 0;
  const { views, parts, shown, total, chosenAs, ...content } = await gather({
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
  return {
    data: { run: { title, command, signature, settings, models, notes, cautions, sample, failures }, ...views },
    parts,
  };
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
