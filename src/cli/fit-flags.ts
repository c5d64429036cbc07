// What `fit`, `ground fit` and `score` share.
import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import { messageOf, SumscopeError } from "../errors.ts";
import { wholeNumber } from "./flags.ts";
import { addMachineFlags } from "./model-flags.ts";

/** The flags of a model that only reads summaries, and so needs no generation settings. */
export function addReadingModelFlags(command: Command, about: string, byDefault?: string): Command {
  command
    .optionsGroup("Model:")
    .option("--model <name>", about, byDefault)
    .option("--prompt <template>", "text around {source} (default: the task prefix, or a request for a summary)")
    .option("--max-source-tokens <n>", "cut the input here (default: the model's limit, or 512)", wholeNumber(1));
  return addMachineFlags(command);
}

/** Refuses, before any slow work, a file that could not be saved after it. */
export function checkSavePath({ save, overwrite }: { save?: string; overwrite?: boolean }): void {
  if (save === undefined) return;
  if (existsSync(save) && !overwrite) {
    throw new SumscopeError(`${save} already exists. Name another file, or add --overwrite.`);
  }
  try {
    mkdirSync(dirname(save), { recursive: true });
    accessSync(dirname(save), constants.W_OK);
  } catch (error) {
    throw new SumscopeError(`Cannot write ${save} (${messageOf(error)}). Name another file.`);
  }
}
