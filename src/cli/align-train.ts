import type { Command } from "commander";
import type { TrainingHistory } from "../align/alignment.ts";
import { checkModelFolder } from "../align/model-folder.ts";
import { trainAligner } from "../commands/align/train.ts";
import { checkTrainOptions, JOINT, SIZES, type TrainAlignerOptions } from "../commands/align/train-options.ts";
import { UsageError } from "../errors.ts";
import { addInputFlags, choice, finiteNumber, type RecordFlags, settingsIn, wholeNumber } from "./flags.ts";
import { addLanguageFlags, precisionFlag } from "./model-flags.ts";
import { refreshReport } from "./report.ts";
import { note, observer, print } from "./terminal.ts";
import { readWholeInput } from "./whole-input.ts";

interface Flags extends Omit<TrainAlignerOptions, "valid">, Omit<RecordFlags, "out"> {
  valid?: string;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

const bySize = (key: keyof typeof SIZES.small): string => `(default: ${SIZES.small[key]}; paper: ${SIZES.paper[key]})`;

export function define(command: Command): void {
  addInputFlags(command)
    .description("train a headline generator with UAM's head, or fit the head on a summarizer; needs no gold links")
    .argument("[train]", 'records with a "source" and a "reference"; "-" or nothing for stdin', "-")
    .requiredOption("--out <folder>", "the model's folder; the same command resumes a run that is there")
    .option("--valid <file>", "records to pick the best weights by, and to stop early on")
    .option("--json", "print the training history as one line")
    .option("--max-source-tokens <n>", "cut sources here (default: 256, or the base's limit)", wholeNumber(2))
    .optionsGroup("A new LSTM:")
    .option("--no-uam", "train the baseline, without the second head or null steps")
    .addOption(choice("--size <name>", "small, the default, suits a laptop", Object.keys(SIZES)))
    .option("--width <n>", `of the LSTM ${bySize("width")}`, wholeNumber(1))
    .option("--vocabulary <n>", `BPE pieces ${bySize("vocabulary")}`, wholeNumber(1))
    .option("--dropout <x>", bySize("dropout"), finiteNumber)
    .optionsGroup("A head on a pre-trained summarizer:")
    .option("--base <name>", "a Hub id or a folder; it stays frozen, unless --joint is given")
    .option("--joint", "train the top of its decoder with the head, and with real null steps")
    .option("--top-layers <n>", `decoder layers that --joint trains (default: ${JOINT.topLayers})`, wholeNumber(1))
    .option("--rank <n>", `of the update to each of their matrices (default: ${JOINT.rank})`, wholeNumber(1))
    .option("--prompt <template>", "text around {source} (default: the checkpoint's task prefix)");
  addLanguageFlags(command)
    .optionsGroup("Training:")
    .option("--epochs <n>", `${bySize("epochs")}; 5 with --base, ${JOINT.epochs} with --joint`, wholeNumber(1))
    .option("--minutes <x>", "save and pause after this long", finiteNumber)
    .option("--patience <n>", "stop after n validations without a new best (default: 3)", wholeNumber(1))
    .option("--batch-size <n>", `${bySize("batchSize")}; ${JOINT.batchSize} with --joint`, wholeNumber(1))
    .option(
      "--learning-rate <x>",
      `${bySize("learningRate")}; 0.01 with --base, ${JOINT.learningRate} with --joint`,
      finiteNumber,
    )
    .option("--seed <n>", "(default: 0)", wholeNumber(0))
    .addOption(precisionFlag())
    .option("--threads <n>", "(default: one for each core)", wholeNumber(1))
    .action(run);
}

async function run(input: string, given: Flags): Promise<void> {
  const { valid: validFile, out, ...reading } = given;
  const flags = { ...settingsIn(reading), out };
  checkTrainOptions(flags);
  if (input === "-" && validFile === "-") throw new UsageError("Only one input can be stdin. Name a file for --valid.");
  checkModelFolder(flags.out);
  const valid = validFile === undefined ? undefined : await readWholeInput(validFile, { field: reading.field });
  const records = await readWholeInput(input, reading);

  const stop = new AbortController();
  function pause(): void {
    // A second signal then ends the process at once.
    for (const signal of STOP_SIGNALS) process.off(signal, pause);
    note("Saving, then stopping.");
    process.exitCode = 130;
    stop.abort();
  }
  for (const signal of STOP_SIGNALS) process.on(signal, pause);
  const history = await trainAligner(records, { ...flags, ...observer(), valid, signal: stop.signal });
  await print(reading.json ? JSON.stringify(history) : formatOutcome(history, flags.out));
  await refreshReport(flags.out);
}

function formatOutcome({ status, savedStep }: TrainingHistory, folder: string): string {
  const outcome = {
    finished: "Finished.",
    "stopped early": "Stopped early, as the validation loss no longer fell.",
    paused: "Paused. The same command resumes.",
  };
  return `${outcome[status]} ${folder} holds the model of step ${savedStep}.`;
}
