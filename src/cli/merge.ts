import type { Command } from "commander";
import { mergeRuns } from "../commands/merge/merge.ts";
import { noteRunFolder } from "./report.ts";
import { note, observer } from "./terminal.ts";

export function define(command: Command): void {
  command
    .description("join the run folders that --shard wrote into one")
    .argument("<shards...>", "every shard's folder, in any order")
    .requiredOption("--out <folder>", "the folder to write")
    .action(run);
}

async function run(shards: string[], { out }: { out: string }): Promise<void> {
  const { results, errors } = await mergeRuns(shards, { out, ...observer() });
  if (errors > 0) note(`${errors} of ${results + errors} records failed. See errors.jsonl.`);
  noteRunFolder(out);
}
