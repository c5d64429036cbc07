import type { Command } from "commander";
import { loadCoefficients } from "../jobs/ground/coefficients.ts";
import type { GroundOptions } from "../jobs/ground/ground.ts";
import { createTask } from "../jobs/ground/task.ts";
import { loadSummarizer } from "../models/load.ts";
import { addClusterFlags, addRecordFlags, type RecordFlags, settingsIn } from "./flags.ts";
import { gateLimit, gateOn } from "./gate.ts";
import { define as defineFit } from "./ground-fit.ts";
import { formatGrounding, KEY } from "./ground-text.ts";
import { addModelFlags, type ModelFlags } from "./model-flags.ts";
import { runOnRecords } from "./record-loop.ts";
import { observer } from "./terminal.ts";

interface Flags extends RecordFlags, ModelFlags, Omit<GroundOptions, "coefficients"> {
  coefficients?: string;
  failAbove?: number;
}

export function define(command: Command): void {
  command.description("give each word of a summary its risk of being unsupported, its evidence, and a reason");
  defineFit(command.enablePositionalOptions().command("fit"));
  addClusterFlags(addRecordFlags(command))
    .option("--fail-above <risk>", "exit with 1 if any summary's risk is higher", gateLimit)
    .option("--coefficients <name-or-file>", "saved by ground fit (default: the ready ones for the model)")
    .option("--lm <name>", "where the coefficients' language model is, if it has moved")
    .option("--generate", "ground the model's own summary even if the record has one");
  addModelFlags(command).action(run);
}

async function run(input: string, flags: Flags): Promise<void> {
  const { failAbove, coefficients: file, ...settings } = settingsIn(flags);
  const options = {
    ...settings,
    ...observer(),
    coefficients: file === undefined ? undefined : await loadCoefficients(file),
  };
  const task = createTask(() => loadSummarizer(flags.model, options), options);
  const gate = gateOn("risk", "above", failAbove);
  await runOnRecords(input, flags, task, { gate, format: formatGrounding, conclude: () => KEY });
}
