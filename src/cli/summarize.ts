import type { Command } from "commander";
import { createTask } from "../commands/summarize/task.ts";
import { loadSummarizer } from "../models/load.ts";
import { addClusterFlags, addRecordFlags, type RecordFlags, settingsIn } from "./flags.ts";
import { addModelFlags, type ModelFlags } from "./model-flags.ts";
import { runOnRecords } from "./record-loop.ts";
import { observer, printable } from "./terminal.ts";

export function define(command: Command): void {
  command.description("write a summary, as Transformers would");
  addModelFlags(addClusterFlags(addRecordFlags(command))).action(run);
}

async function run(input: string, flags: RecordFlags & ModelFlags): Promise<void> {
  const options = { ...settingsIn(flags), ...observer() };
  await runOnRecords(
    input,
    flags,
    createTask(() => loadSummarizer(flags.model, options), options),
    {
      // One line for each record, so that the output lines up with the input.
      format: ({ summary }) => printable(summary).replaceAll("\n", " ") || " ",
      placeholder: "",
    },
  );
}
