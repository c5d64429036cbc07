import type { Command } from "commander";
import type { AlignMethod, AlignmentEvaluation } from "../align/alignment.ts";
import { checkMethodNames, METHODS } from "../align/methods.ts";
import { describeWith } from "../jobs/align/align.ts";
import { caseOf, evaluateAlignment } from "../jobs/align/evaluate.ts";
import { mapRecords } from "../jobs/run/all-records.ts";
import { type LoadOptions, loadSummarizer } from "../models/load.ts";
import type { Estimate } from "../stats/estimate.ts";
import { formatNumber } from "./figures.ts";
import { addRecordFlags, commaList, type RecordFlags, wholeNumber } from "./flags.ts";
import { addMachineFlags } from "./model-flags.ts";
import { formatTable } from "./table.ts";
import { observer } from "./terminal.ts";
import { deliver, readWholeInput } from "./whole-input.ts";

interface Flags extends RecordFlags, LoadOptions {
  model: string;
  method?: AlignMethod[];
}

export function define(command: Command): void {
  command.description(
    'measure each method against gold links: "alignment", or else words that occur once in the source',
  );
  addRecordFlags(command)
    .option("--method <a,b>", `any of ${Object.keys(METHODS).join(", ")} (default: all)`, commaList)
    .optionsGroup("Model:")
    .requiredOption("--model <name>", "a Hub id or a folder")
    .option("--prompt <template>", "text around {source} (default: the checkpoint's task prefix)")
    .option("--max-source-tokens <n>", "cut the input here (default: the model's limit, or 512)", wholeNumber(1));
  addMachineFlags(command).action(run);
}

async function run(input: string, flags: Flags): Promise<void> {
  checkMethodNames(flags.method ?? []);
  const records = await readWholeInput(input, flags);
  mapRecords(records, caseOf);
  const model = await loadSummarizer(flags.model, { ...flags, ...observer() });
  const result = await evaluateAlignment(model, records, { methods: flags.method, ...observer() });
  const description = describeWith(model, "align eval", { methods: Object.keys(result.methods) });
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
