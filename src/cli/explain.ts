import { type Command, InvalidArgumentError } from "commander";
import { METHODS } from "../attribution/methods.ts";
import { type ExplainOptions, PRESETS } from "../commands/explain/options.ts";
import { createTask } from "../commands/explain/task.ts";
import { CITATION_METHODS } from "../explain/citation/cite.ts";
import type { FocusRequest } from "../explain/explanation.ts";
import { ModeTally } from "../explain/modes.ts";
import { loadSummarizer } from "../models/load.ts";
import { formatExplanation, formatShares } from "./explanation-text.ts";
import {
  addClusterFlags,
  addRecordFlags,
  choice,
  commaList,
  type RecordFlags,
  settingsIn,
  wholeNumber,
} from "./flags.ts";
import { addModelFlags, type ModelFlags } from "./model-flags.ts";
import { runOnRecords } from "./record-loop.ts";
import { observer } from "./terminal.ts";

interface Flags extends RecordFlags, ModelFlags, ExplainOptions {
  method?: ExplainOptions["methods"];
  span?: FocusRequest[];
  contrast?: FocusRequest[];
}

export function define(command: Command): void {
  command.description("say why the model wrote each word of a summary, and which source words mattered");
  addClusterFlags(addRecordFlags(command))
    .optionsGroup("Generation modes:")
    .option("--generate", "explain the model's own summary even if the record has one")
    .option("--lm <name>", "the pre-trained language model (default: the summarizer's parent)")
    .addOption(
      choice("--preset <name>", "the method as presented, or as released", Object.keys(PRESETS)).default("plain"),
    )
    .option("--other-model <name>", "the released preset's third model, a summarizer tuned on other data")
    .option("--all-decisions", "probe and attribute every token, not only those in mode CT")
    .option("--pairs <n|all>", "the most sentence pairs to try for fusion (default: 30; released: all)", pairs)
    .option("--no-probe", "skip sentence probes and pairs")
    .optionsGroup("Attribution:")
    .option(
      "--method <a,b>",
      `${Object.keys(METHODS).join(", ")}, or none (default: attention,input-gradient)`,
      methods,
    )
    .addOption(
      choice("--layer <name>", "where gradients are taken (default: encoder, if the model has one)", [
        "encoder",
        "embeddings",
      ]),
    )
    .option("--steps <n>", "points for integrated gradients (default: 32; released: 40)", wholeNumber(1))
    .addOption(choice("--occlude <how>", "how occlusion removes a token (default: hide)", ["hide", "replace"]))
    .option("--two-stage", "attribute within each decision's two best sentences")
    .option("--span <text|start:end>", "also attribute this part of the summary as a whole; repeatable", span)
    .option("--contrast <word=other>", "also attribute why the model wrote word and not other; repeatable", contrast)
    .option("--seed <n>", "for the random method, and the subsets that citing draws (default: 0)", wholeNumber(0))
    .optionsGroup("Citations:")
    .option("--cite", "say which source sentences each summary sentence relied on")
    .addOption(
      choice("--cite-method <name>", "how (default: surrogate, as in ContextCite)", Object.keys(CITATION_METHODS)),
    )
    .option("--cite-ablations <n>", "subsets of the source for surrogate and shapley (default: 64)", wholeNumber(2));
  addModelFlags(command).action(run);
}

async function run(input: string, flags: Flags): Promise<void> {
  const options = {
    ...settingsIn(flags),
    ...observer(),
    methods: flags.method,
    focus: [...(flags.span ?? []), ...(flags.contrast ?? [])],
  };
  const tally = new ModeTally();
  await runOnRecords(
    input,
    flags,
    createTask(() => loadSummarizer(flags.model, options), options),
    {
      gather: ({ words }) => tally.add(words),
      format: formatExplanation,
      conclude: () => formatShares(tally),
    },
  );
}

function pairs(value: string): number | "all" {
  return value === "all" ? value : wholeNumber(0)(value);
}

function methods(value: string): string[] {
  return value === "none" ? [] : commaList(value);
}

function span(value: string, earlier: FocusRequest[] = []): FocusRequest[] {
  const [, start, end] = /^(\d+):(\d+)$/.exec(value) ?? [];
  return [...earlier, start === undefined ? { text: value } : { start: Number(start), end: Number(end) }];
}

function contrast(value: string, earlier: FocusRequest[] = []): FocusRequest[] {
  const [, written, against] = /^(.+?)=(.+)$/s.exec(value) ?? [];
  if (written === undefined) throw new InvalidArgumentError('Give the written word and the other, as in "weeks=days".');
  return [...earlier, { ...span(written)[0], against }];
}
