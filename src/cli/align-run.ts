import { type Command, Option } from "commander";
import type { AlignMethod } from "../align/alignment.ts";
import { METHOD_NAMES } from "../align/methods.ts";
import type { AlignOptions } from "../commands/align/aligner.ts";
import { createTask } from "../commands/align/task.ts";
import { loadSummarizer } from "../models/load.ts";
import { encoderFlag, encoderFor } from "./align-flags.ts";
import { formatAlignment, formatPharaoh } from "./align-text.ts";
import { addClusterFlags, addRecordFlags, choice, type RecordFlags, settingsIn } from "./flags.ts";
import { addModelFlags, type ModelFlags } from "./model-flags.ts";
import { runOnRecords } from "./record-loop.ts";
import { observer } from "./terminal.ts";

interface Flags extends RecordFlags, ModelFlags, Omit<AlignOptions, "method"> {
  method: AlignMethod;
  encoder?: string;
  matrix?: boolean;
  pharaoh?: boolean;
}

export function define(command: Command): void {
  command.description("link each word of a record's summary (or reference, or the model's own) to a source word");
  addClusterFlags(addRecordFlags(command))
    .addOption(
      new Option("--pharaoh", "print one line of source-summary word indices per record").conflicts(["json", "csv"]),
    )
    .addOption(
      choice("--method <name>", "how to link; contextual is the most accurate", METHOD_NAMES).default("combined"),
    )
    .addOption(encoderFlag())
    .option("--matrix", "also give the full matrix; with --json or --out, that of every method")
    .option("--generate", "align the model's own summary even if the record has one");
  addModelFlags(command).action(run);
}

async function run(input: string, flags: Flags, command: Command): Promise<void> {
  const encoder = encoderFor([flags.method], flags.encoder);
  const model = encoder && command.getOptionValueSource("model") === "default" ? undefined : flags.model;
  // A run folder keeps the matrices for its report's heat maps.
  const options = { ...settingsIn(flags), ...observer(), matrices: flags.matrix || flags.out !== undefined };
  const task = createTask(() => loadSummarizer(flags.model, options), { ...options, encoder, model });
  const format: typeof formatAlignment = (result, label) =>
    formatAlignment(flags.matrix ? result : { ...result, matrices: undefined }, label);
  await runOnRecords(input, flags, task, flags.pharaoh ? { format: formatPharaoh, placeholder: "" } : { format });
}
