import type { Command } from "commander";
import { type FaithfulnessOptions, faithfulness } from "../commands/faithfulness/faithfulness.ts";
import { SETTING_NAMES } from "../explain/faithfulness/settings.ts";
import type { Faithfulness, SettingTable } from "../explain/faithfulness/table.ts";
import type { Estimate } from "../stats/estimate.ts";
import { formatEstimate, formatNumber, formatPercent } from "./figures.ts";
import { addResamplingFlags, commaList, repeated, wholeNumber } from "./flags.ts";
import { addMachineFlags } from "./model-flags.ts";
import { refreshReport } from "./report.ts";
import { formatTable } from "./table.ts";
import { observer, print, printable } from "./terminal.ts";

interface Flags extends FaithfulnessOptions {
  method?: string[];
  setting?: FaithfulnessOptions["settings"];
  import?: string[];
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("compare a run's attribution methods, by displaying or removing what each picks")
    .argument("<run>", "a folder that explain --out wrote")
    .option("--method <a,b>", "the methods to compare (default: random, lead, the run's and the imported)", commaList)
    .option("--setting <a,b>", `any of ${SETTING_NAMES.join(", ")} (default: all)`, commaList)
    .option("--import <file>", "another tool's scores as JSON Lines, or another run folder; repeatable", repeated)
    .option("--sample <n>", "test this many decisions, drawn at random", wholeNumber(1))
    .option("--all-decisions", "test every decision that has scores, not only those in mode CT")
    .option("--json", "print the tables as one line of JSON")
    .option("--model <name>", "where the run's summarizer is now, if it has moved");
  addResamplingFlags(addMachineFlags(command), 1000).action(run);
}

async function run(folder: string, flags: Flags): Promise<void> {
  const { method: methods, setting: settings, import: imports } = flags;
  const result = await faithfulness(folder, { ...flags, methods, settings, imports, ...observer() });
  await print(flags.json ? JSON.stringify(result) : printable(formatFaithfulness(result)));
  await refreshReport(folder);
}

function formatFaithfulness({ documents, decisions, confidence, settings, costs, signature }: Faithfulness): string {
  const intervals =
    documents > 1
      ? `Intervals are ${formatPercent(confidence)}, from resampling documents.`
      : "Intervals need several documents.";
  const costRows = costs.map(({ method, passes, gigaflops, seconds }) => [
    method,
    ...[passes, gigaflops, seconds].map((figure) => figure.toFixed(1)),
  ]);
  return [
    `Mean loss (-ln p) of ${decisions} decisions from ${documents} document(s), by budget. ${intervals}`,
    ...settings.map(formatSetting),
    settings[0].differences.length > 0 && formatDifferences(settings),
    costs.length > 0 && formatTable([["Cost of a document", "forward passes", "GFLOP", "about seconds"], ...costRows]),
    `Signature: ${signature}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function formatSetting({ setting, better, budgets, methods }: SettingTable): string {
  return formatTable([
    [`${setting} (${better} is better)`, ...budgets.map(String), "change"],
    ...methods.map(({ method, losses, change }) => [
      method,
      ...losses.map(({ value }) => formatNumber(value, 2)),
      formatEstimate(change, 2),
    ]),
  ]);
}

function formatDifferences(settings: SettingTable[]): string {
  const cell = (advantage: Estimate): string =>
    formatEstimate(advantage, 2) + ((advantage.low ?? 0) * (advantage.high ?? 0) > 0 ? "*" : " ");
  const rows = settings[0].differences.map(({ methods }, pair) => [
    methods.join(" over "),
    ...settings.map(({ differences }) => cell(differences[pair].advantage)),
  ]);
  const table = formatTable([["Paired advantage", ...settings.map(({ setting }) => `${setting} `)], ...rows]);
  return `${table}\n* The interval leaves out 0.`;
}
