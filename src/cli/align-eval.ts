import type { Command } from "commander";
import type { AlignmentEvaluation } from "../align/alignment.ts";
import { loadEncoder } from "../align/contextual/encoder.ts";
import { checkMethodNames, METHOD_NAMES } from "../align/methods.ts";
import { describeWith } from "../commands/align/aligner.ts";
import { caseOf, evaluateWith } from "../commands/align/evaluate.ts";
import { mapRecords } from "../commands/run/all-records.ts";
import { UsageError } from "../errors.ts";
import { type LoadOptions, loadSummarizer } from "../models/load.ts";
import type { Estimate } from "../stats/estimate.ts";
import { encoderFlag, encoderFor } from "./align-flags.ts";
import { formatNumber } from "./figures.ts";
import { addRecordFlags, commaList, type RecordFlags } from "./flags.ts";
import { addFramingFlags, addMachineFlags } from "./model-flags.ts";
import { formatTable } from "./table.ts";
import { observer } from "./terminal.ts";
import { deliver, readWholeInput } from "./whole-input.ts";

interface Flags extends RecordFlags, LoadOptions {
  model?: string;
  encoder?: string;
  method?: string[];
}

export function define(command: Command): void {
  command.description(
    'measure each method against gold links: "alignment", or else words that occur once in the source',
  );
  addRecordFlags(command)
    .option("--method <a,b>", `any of ${METHOD_NAMES.join(", ")} (default: all but contextual)`, commaList)
    .optionsGroup("Model:")
    .addOption(encoderFlag())
    .option("--model <name>", "the summarizer that the other methods read: a Hub id or a folder");
  addMachineFlags(addFramingFlags(command)).action(run);
}

async function run(input: string, flags: Flags): Promise<void> {
  const asked = flags.method ?? [];
  checkMethodNames(asked);
  const encoderName = encoderFor(asked, flags.encoder);
  const methods = asked.filter((method) => method !== "contextual");
  const readsSummarizer = methods.length > 0 || !encoderName;
  if (readsSummarizer && flags.model === undefined) {
    throw new UsageError("Name a summarizer with --model. Only --method contextual needs none.");
  }
  const records = await readWholeInput(input, flags);
  mapRecords(records, caseOf);
  const options = { ...flags, ...observer(), methods };
  const summarizer = readsSummarizer ? await loadSummarizer(flags.model as string, options) : undefined;
  const encoder = encoderName === undefined ? undefined : await loadEncoder(encoderName, options);
  const result = await evaluateWith({ summarizer, encoder }, records, options);
  const description = describeWith({ summarizer, encoder }, "align eval", { methods: Object.keys(result.methods) });
  await deliver(flags, { input, records, description, results: [result] }, formatEvaluation(result));
}

function formatEvaluation(result: AlignmentEvaluation): string {
  const { records, recordsWithGold, words, differentWords, methods, nullSteps } = result;
  const rows = Object.entries(methods).map(([method, measures]) => [
    method,
    withInterval(measures.byPosition),
    ...[measures.byType, measures.differentWords, measures.errorRate, measures.repeatedLinks].map(({ value }) =>
      percent(value),
    ),
    formatNumber(measures.spread.value, 1),
  ]);
  const header = ["method", "by position", "by type", "different", "AER", "repeated", "spread"];
  const lines = [
    formatTable([header, ...rows]),
    "",
    `${words} words with a gold link in ${records} records, ${differentWords} of them linked to a different word.`,
    "Figures are percentages, with 95% intervals, but spread is the number of words that share a row's weight.",
  ];
  if (recordsWithGold < records) {
    lines.push(
      `${records - recordsWithGold} records have no "alignment". Their gold is the words that occur once in the source, ` +
        "which string matching gets right by construction.",
    );
  }
  if (nullSteps) {
    const { onDeleted, chance, deletedCovered } = nullSteps;
    lines.push(
      `Null steps pick a deleted word ${withInterval(onDeleted)}% of the time, against ${percent(chance.value)}% by ` +
        `chance, and reach ${percent(deletedCovered.value)}% of the deleted words.`,
    );
  }
  return lines.join("\n");
}

function percent(share: number | null): string {
  return formatNumber(share === null ? null : 100 * share, 1);
}

function withInterval({ value, low, high }: Estimate): string {
  return value === null ? "n/a" : `${percent(value)} [${percent(low)}, ${percent(high)}]`;
}
