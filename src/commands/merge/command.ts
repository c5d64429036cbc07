import type { Observer } from "../../observer.ts";
import { mergeShards } from "../../runs/merge.ts";
import { openRun } from "../../runs/open-run.ts";
import { note } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { text } from "../options.ts";
import { noteRunFolder } from "../output.ts";
import { concludeRun } from "../report/conclude.ts";
import { commandNamed } from "../table.ts";

export const command = wholeCommand({
  about: "join the run folders of an input's shards into one",
  arguments: { "<shards...>": "every shard's folder, in any order" },
  options: { out: { ...text("the folder to write", "<folder>"), required: true } },
  async run(options, ...shards) {
    const { results, errors } = await mergeRuns(shards, options);
    if (errors > 0) note(`${errors} of ${results + errors} records failed. See errors.jsonl.`);
    noteRunFolder(options.out);
  },
});

/** Joins the run folders of all of an input's shards into the one that a single run would have written. */
export async function mergeRuns(
  shards: readonly string[],
  options: { out: string } & Observer,
): Promise<{ results: number; errors: number }> {
  const { out } = options;
  await mergeShards(shards, out, async ([first]) => {
    const own = await commandNamed(first.manifest.command);
    if (own && "task" in own) await own.merged?.(openRun(out), first);
    await concludeRun(out, options);
  });
  const { results = 0, errors = 0 } = openRun(out).manifest.finished ?? {};
  return { results, errors };
}
