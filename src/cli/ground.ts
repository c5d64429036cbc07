import type { Command } from "commander";
import { loadCoefficients } from "../commands/ground/coefficients.ts";
import type { GroundOptions } from "../commands/ground/grounder.ts";
import { checkerFor } from "../commands/ground/method.ts";
import { createTask } from "../commands/ground/task.ts";
import { DEFAULT_CHECKER } from "../entailment/checker.ts";
import { isChecked } from "../grounding/grounding.ts";
import { loadSummarizer } from "../models/load.ts";
import { CLAIMS_KEY, formatChecked } from "./claims-text.ts";
import { addClusterFlags, addRecordFlags, type RecordFlags, settingsIn } from "./flags.ts";
import { gateLimit, gateOn } from "./gate.ts";
import { define as defineFit } from "./ground-fit.ts";
import { formatGrounding, KEY } from "./ground-text.ts";
import { addModelFlags, type ModelFlags } from "./model-flags.ts";
import { runOnRecords } from "./record-loop.ts";
import { observer } from "./terminal.ts";

interface Flags extends RecordFlags, ModelFlags, Omit<GroundOptions, "coefficients"> {
  checker?: string;
  coefficients?: string;
  failAbove?: number;
}

export function define(command: Command): void {
  command.description("check each claim and word of a summary against its source, with evidence");
  defineFit(command.enablePositionalOptions().command("fit"));
  addClusterFlags(addRecordFlags(command))
    .option("--fail-above <risk>", "exit with 1 if any summary's risk is higher", gateLimit)
    .option("--checker <name>", `the entailment model (default: ${DEFAULT_CHECKER}, unless a summarizer is chosen)`)
    .option("--coefficients <name-or-file>", "saved by ground fit (default: the ready ones for the model)")
    .option("--lm <name>", "where the coefficients' language model is, if it has moved")
    .option("--generate", "ground the model's own summary even if the record has one");
  addModelFlags(command).action(run);
}

async function run(input: string, flags: Flags, command: Command): Promise<void> {
  const { failAbove, coefficients: file, ...settings } = settingsIn(flags);
  const options = {
    ...settings,
    ...observer(),
    coefficients: file === undefined ? undefined : await loadCoefficients(file),
  };
  const model = command.getOptionValueSource("model") === "default" ? undefined : flags.model;
  const checker = checkerFor({ ...options, model, out: flags.out });
  const task = createTask(() => loadSummarizer(flags.model, options), {
    ...options,
    ...(checker && { checker, model }),
  });
  await runOnRecords(input, flags, task, {
    gate: gateOn("risk", "above", failAbove),
    format: (result, label) => (isChecked(result) ? formatChecked(result, label) : formatGrounding(result, label)),
    conclude: () => (checker ? CLAIMS_KEY : KEY),
  });
}
