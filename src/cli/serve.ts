import { type Command, InvalidArgumentError } from "commander";
import { PRESETS } from "../commands/explain/options.ts";
import { loadCoefficients } from "../commands/ground/coefficients.ts";
import { DEFAULT_CHECKER } from "../entailment/checker.ts";
import type { ModelSettings } from "../server/messages.ts";
import { serve } from "../server/serve.ts";
import { choice, wholeNumber } from "./flags.ts";
import { addModelFlags } from "./model-flags.ts";
import { note, observer, print } from "./terminal.ts";

interface Flags extends Omit<ModelSettings, "coefficients"> {
  port: number;
  coefficients?: string;
}

export function define(command: Command): void {
  command
    .description("open the live workbench: explain, check and edit a summary in the browser")
    .option("--port <n>", "on 127.0.0.1; 0 takes any free one", port, 7860)
    .optionsGroup("As for explain:")
    .option("--lm <name>", "the pre-trained language model (default: the summarizer's parent)")
    .addOption(choice("--preset <name>", "the method as presented, or as released", Object.keys(PRESETS)))
    .option("--other-model <name>", "the released preset's third model")
    .addOption(choice("--layer <name>", "where gradients are taken", ["encoder", "embeddings"]))
    .option("--steps <n>", "points for integrated gradients", wholeNumber(1))
    .addOption(choice("--occlude <how>", "how occlusion removes a token", ["hide", "replace"]))
    .optionsGroup("As for ground and cover:")
    .option(
      "--checker <name>",
      `the entailment model (default: ${DEFAULT_CHECKER}, for support unless a summarizer is chosen)`,
    )
    .option("--coefficients <name-or-file>", "saved by ground fit (default: the ready ones for the model)");
  addModelFlags(command).action(run);
}

async function run({ port, coefficients: file, ...flags }: Flags, command: Command): Promise<void> {
  const model = command.getOptionValueSource("model") === "default" ? undefined : flags.model;
  const settings = { ...flags, model, coefficients: file === undefined ? undefined : await loadCoefficients(file) };
  const thread = new URL("./serve-thread.js", import.meta.url);
  await print(await serve(thread, settings, port, observer()));
  note("The workbench is ready at that address, and loads each model at its first use. Ctrl-C stops it.");
}

function port(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65535) throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(value);
}
