import type { Command } from "commander";
import {
  type CorrelateOptions,
  correlate,
  correlateSettings,
  INTERVALS,
  type Ranking,
  TESTS,
} from "../commands/correlate/correlate.ts";
import type { Estimate } from "../stats/estimate.ts";
import { RESAMPLED_UNITS } from "../stats/inference.ts";
import { VERSION } from "../version.ts";
import { formatEstimate, formatP, formatPercent } from "./figures.ts";
import { addRecordFlags, addResamplingFlags, choice, commaList, type RecordFlags } from "./flags.ts";
import { oneLine } from "./styled-text.ts";
import { formatTable } from "./table.ts";
import { note, observer } from "./terminal.ts";
import { deliver, readWholeInput } from "./whole-input.ts";

interface Flags extends RecordFlags, CorrelateOptions {
  level?: CorrelateOptions["levels"];
  coefficient?: CorrelateOptions["coefficients"];
}

const BAR_WIDTH = 31;

export function define(command: Command): void {
  addRecordFlags(command)
    .description("rank metrics by their correlation with human scores")
    .option("--metrics <fields>", "numeric fields, such as rouge2.recall (default: all)", commaList)
    .option("--human <names>", "human scores (default: all)", commaList)
    .option("--level <names>", "any of system (the default), summary and global", commaList)
    .option("--coefficient <names>", "any of pearson (the default), spearman and kendall", commaList)
    .addOption(choice("--interval <kind>", "of the error bars", INTERVALS).default("fisher"))
    .addOption(choice("--test <kind>", "of each metric against the baseline", TESTS).default("williams"))
    .option("--baseline <field>", "the metric to test the others against (default: the best)")
    .addOption(choice("--resample <units>", "what is drawn or swapped", RESAMPLED_UNITS).default("both"));
  addResamplingFlags(command, 9999).action(run);
}

async function run(input: string, flags: Flags): Promise<void> {
  const { metrics, human, baseline } = flags;
  const settings = correlateSettings({ ...flags, levels: flags.level, coefficients: flags.coefficient });
  const options = { ...settings, metrics, human, baseline };
  const records = await readWholeInput(input, flags, human ?? []);
  const rankings = correlate(records, { ...options, ...observer() });

  const { interval, test, confidence, resample, resamples, seed } = settings;
  const draws = interval === "bootstrap" || test === "permutation" ? `|${resample}:${resamples}|seed:${seed}` : "";
  const signature = `interval:${interval}|confidence:${confidence}|test:${test}${draws}|sumscope:${VERSION}`;
  const legend = `Intervals are ${formatPercent(confidence)}. Each p is two-sided and uncorrected.`;
  const notes = settings.levels.flatMap((level) => caveatOn(level, interval) ?? []);
  if (flags.json || flags.csv) for (const caveat of notes) note(caveat);
  const description = { command: "correlate", settings: options, signature, notes };
  const results = rankings.flatMap(({ metrics, ...ranking }) => metrics.map((metric) => ({ ...ranking, ...metric })));
  const text = [...rankings.map((each) => formatRanking(each, interval)), `${legend}\nSignature: ${signature}`].join(
    "\n\n",
  );
  await deliver(flags, { input, records, description, results }, text);
}

function caveatOn(level: string, interval: string): string | undefined {
  if (level !== "summary" || interval !== "fisher") return undefined;
  return "At the summary level, Fisher's intervals ignore the number of topics, and are too wide. Use --interval bootstrap, which resamples the topics.";
}

function formatRanking({ human, level, coefficient, size, baseline, metrics }: Ranking, interval: string): string {
  const from = metrics.some(({ value, low }) => Math.min(value ?? 0, low ?? 0) < 0) ? -1 : 0;
  const axis = `${String(from).padEnd(BAR_WIDTH - 1)}1`;
  const rows = metrics.map((each) => [
    each.metric,
    errorBar(each, from),
    formatEstimate(each, 3),
    each.metric === baseline ? "baseline" : formatP(each.p),
  ]);
  const title = `${human}, ${level} level (${size} ${level === "global" ? "summaries" : "systems"})`;
  const table = formatTable([["metric", axis, coefficient, "p"], ...rows], 2);
  return [oneLine(title), table, caveatOn(level, interval)].filter(Boolean).join("\n");
}

/** Draws an estimate on an axis that ends at 1. */
function errorBar({ value, low, high }: Estimate, from: number): string {
  if (value === null) return "";
  const column = (point: number): number => Math.round(((point - from) / (1 - from)) * (BAR_WIDTH - 1));
  const cells = Array.from({ length: BAR_WIDTH }, (_, i): string => (i === column(0) ? "|" : " "));
  if (low !== null && high !== null) cells.fill("─", column(low), column(high) + 1);
  cells[column(value)] = "●";
  return cells.join("");
}
