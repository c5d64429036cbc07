import type { Command } from "commander";
import { type CoverTaskOptions, createTask } from "../commands/cover/task.ts";
import { FACT_ORIGINS } from "../coverage/coverage.ts";
import { DEFAULT_CHECKER } from "../entailment/checker.ts";
import { formatCoverage, KEY } from "./cover-text.ts";
import { addClusterFlags, addRecordFlags, choice, type RecordFlags, settingsIn } from "./flags.ts";
import { gateLimit, gateOn } from "./gate.ts";
import { addMachineFlags } from "./model-flags.ts";
import { runOnRecords } from "./record-loop.ts";
import { observer } from "./terminal.ts";

interface Flags extends RecordFlags, CoverTaskOptions {
  failBelow?: number;
}

export function define(command: Command): void {
  command.description("list the facts that matter, and which of them a summary leaves out");
  addClusterFlags(addRecordFlags(command))
    .addOption(choice("--facts-from <field>", "(default: the first that a record has)", FACT_ORIGINS))
    .option("--fail-below <share>", "exit with 1 if any summary's coverage is lower", gateLimit)
    .optionsGroup("Model:")
    .option("--checker <name>", "the entailment model: a Hub id or a folder", DEFAULT_CHECKER);
  addMachineFlags(command).action(run);
}

async function run(input: string, flags: Flags): Promise<void> {
  const { failBelow, ...settings } = settingsIn(flags);
  await runOnRecords(input, flags, createTask(undefined, { ...settings, ...observer() }), {
    gate: gateOn("coverage", "below", failBelow),
    format: formatCoverage,
    conclude: () => KEY,
  });
}
