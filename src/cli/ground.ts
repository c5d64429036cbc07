import { type Command, InvalidArgumentError } from "commander";
import { loadCoefficients } from "../jobs/ground/coefficients.ts";
import type { GroundOptions } from "../jobs/ground/ground.ts";
import { createTask } from "../jobs/ground/task.ts";
import { loadSummarizer } from "../models/load.ts";
import { addClusterFlags, addRecordFlags, finiteNumber, type RecordFlags, settingsIn } from "./flags.ts";
import { define as defineFit } from "./ground-fit.ts";
import { formatGrounding, KEY } from "./ground-text.ts";
import { addModelFlags, type ModelFlags } from "./model-flags.ts";
import { runOnRecords } from "./record-loop.ts";
import { note, observer } from "./terminal.ts";

interface Flags extends RecordFlags, ModelFlags, Omit<GroundOptions, "coefficients"> {
  coefficients?: string;
  failAbove?: number;
}

const NAMED_IN_FAILURE = 5;

export function define(command: Command): void {
  command.description("give each word of a summary its risk of being unsupported, its evidence, and a reason");
  defineFit(command.enablePositionalOptions().command("fit"));
  addClusterFlags(addRecordFlags(command))
    .option("--fail-above <risk>", "exit with 1 if any summary's risk is higher", share)
    .option("--coefficients <name-or-file>", "saved by ground fit (default: the ready ones for the model)")
    .option("--lm <name>", "where the coefficients' language model is, if it has moved")
    .option("--generate", "ground the model's own summary even if the record has one");
  addModelFlags(command).action(run);
}

async function run(input: string, flags: Flags): Promise<void> {
  const { failAbove = Infinity, coefficients: file, ...settings } = settingsIn(flags);
  const options = {
    ...settings,
    ...observer(),
    coefficients: file === undefined ? undefined : await loadCoefficients(file),
  };
  const risky: string[] = [];
  const count = await runOnRecords(
    input,
    flags,
    createTask(() => loadSummarizer(flags.model, options), options),
    {
      gather: ({ risk }, label) => risk > failAbove && risky.push(label),
      format: formatGrounding,
      conclude: () => KEY,
    },
  );
  if (risky.length === 0) return;
  const named = [...risky.slice(0, NAMED_IN_FAILURE), ...(risky.length > NAMED_IN_FAILURE ? ["…"] : [])];
  note(`The risk is above ${failAbove} in ${risky.length} of ${count} summaries: ${named.join(", ")}`);
  process.exitCode = 1;
}

function share(value: string): number {
  const risk = finiteNumber(value);
  if (risk >= 0 && risk <= 1) return risk;
  throw new InvalidArgumentError("Give a risk from 0 to 1, such as 0.5.");
}
