import type { Observer } from "../../observer.ts";
import { mergeShards } from "../../runs/merge.ts";
import { openRun } from "../../runs/open-run.ts";
import { concludeRun } from "../run/conclude.ts";
import { saveMergedCorpus } from "../score/score.ts";

/** Joins the run folders of all of an input's shards into the one that a single run would have written. */
export async function mergeRuns(
  shards: readonly string[],
  options: { out: string } & Observer,
): Promise<{ results: number; errors: number }> {
  const { out } = options;
  await mergeShards(shards, out, async ([first]) => {
    if (first.manifest.command === "score") await saveMergedCorpus(openRun(out), first);
    await concludeRun(out, options);
  });
  const { results = 0, errors = 0 } = openRun(out).manifest.finished ?? {};
  return { results, errors };
}
