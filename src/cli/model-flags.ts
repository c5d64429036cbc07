import { type Command, InvalidArgumentError, type Option } from "commander";
import { DEFAULT_SUMMARIZER } from "../commands/summarize/default-model.ts";
import type { LoadOptions } from "../models/load.ts";
import type { GenerationOptions } from "../models/runtime/generation-settings.ts";
import { DEVICE_NAMES, PRECISIONS } from "../tensor/devices.ts";
import { choice, finiteNumber, wholeNumber } from "./flags.ts";

export interface ModelFlags extends LoadOptions, GenerationOptions {
  model: string;
}

/** The flags that choose a summarizer and say how it writes. */
export function addModelFlags(command: Command): Command {
  return addReadingModelFlags(command, "a Hub id or a folder", DEFAULT_SUMMARIZER)
    .optionsGroup("Generation (default: the checkpoint's settings):")
    .option("--num-beams <n>", "1 is greedy search", wholeNumber(1))
    .option("--min-length <n>", "in tokens, the start token included", wholeNumber(0))
    .option("--max-length <n>", "in tokens, the start token included", wholeNumber(2))
    .option("--length-penalty <x>", "above 0 favours longer summaries", finiteNumber)
    .option("--no-repeat-ngram-size <n>", "never repeat n tokens; 0 allows it", wholeNumber(0))
    .option("--repetition-penalty <x>", "above 1 discourages repeated tokens", finiteNumber)
    .option("--early-stopping", "stop once every beam has finished")
    .option("--no-early-stopping", "go on while a better beam is likely");
}

/** The flags of a model that only reads summaries, and so needs no generation settings. */
export function addReadingModelFlags(command: Command, about: string, byDefault?: string): Command {
  command.optionsGroup("Model:").option("--model <name>", about, byDefault);
  return addMachineFlags(addFramingFlags(command));
}

/** The flags that say how a summarizer is given a source. */
export function addFramingFlags(command: Command): Command {
  command
    .option("--prompt <template>", "text around {source} (default: the task prefix, or a request for a summary)")
    .option("--max-source-tokens <n>", "cut the input here (default: the model's limit, or 512)", wholeNumber(1));
  return addLanguageFlags(command);
}

export function addLanguageFlags(command: Command): Command {
  return command
    .option("--source-language <code>", "for mBART, such as de or de_DE (default: the checkpoint's)")
    .option("--summary-language <code>", "for mBART (default: the checkpoint's, or else the source's)");
}

export function addMachineFlags(command: Command): Command {
  return addDeviceFlags(command).addOption(precisionFlag());
}

export function precisionFlag(): Option {
  return choice("--precision <name>", "int8 is faster, and a little less exact (default: float32)", [...PRECISIONS]);
}

/** The flags that leave results as they are. */
export function addDeviceFlags(command: Command): Command {
  return command
    .addOption(choice("--device <name>", "where the model runs", [...DEVICE_NAMES]).default("cpu"))
    .option("--threads <n>", "default: one for each core", wholeNumber(1))
    .option("--memory <size>", "for a batch of work, beyond the weights (default: 1GB)", bytes);
}

function bytes(value: string): number {
  const [, amount, unit = "g", binary] = /^(\d+(?:\.\d+)?) ?(?:([mg])(i)?b?)?$/i.exec(value) ?? [];
  const size = Math.round(Number(amount) * (binary ? 1024 : 1000) ** (unit.toLowerCase() === "g" ? 3 : 2));
  if (!(size > 0 && size < 1e13)) throw new InvalidArgumentError("Give a size such as 500MB or 2GB.");
  return size;
}
