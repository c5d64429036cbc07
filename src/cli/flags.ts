import { type Command, InvalidArgumentError, Option } from "commander";
import { FORMAT_NAMES, type FormatName } from "../records/formats/formats.ts";
import { OFFSET_UNITS, type OffsetOptions } from "../records/offsets.ts";
import type { ReadOptions } from "../records/read.ts";
import { groupBy } from "../stats/describe.ts";

/** Parses a flag's value as a whole number of at least `least`. */
export function wholeNumber(least: number, most = Infinity): (value: string) => number {
  return (value) => {
    if (!/^\d{1,15}$/.test(value) || Number(value) < least) {
      throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
    }
    if (Number(value) > most) throw new InvalidArgumentError(`Give no more than ${most}.`);
    return Number(value);
  };
}

export function finiteNumber(value: string): number {
  if (!value.trim() || !Number.isFinite(Number(value))) throw new InvalidArgumentError("Give a number.");
  return Number(value);
}

export function commaList(value: string): string[] {
  return value
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);
}

/** Gathers the values of a flag that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

export function addResamplingFlags(command: Command, resamples: number): Command {
  return command
    .option("--confidence <share>", "of the intervals", confidence, 0.95)
    .option("--resamples <n>", "draws for each interval and test", wholeNumber(1), resamples)
    .option("--seed <n>", "of those draws", wholeNumber(0), 0);
}

function confidence(value: string): number {
  const share = finiteNumber(value);
  if (share > 0 && share < 1) return share;
  throw new InvalidArgumentError("Give a number between 0 and 1, such as 0.95.");
}

export interface RecordFlags extends OffsetOptions {
  field?: [field: string, column: string][];
  with?: [field: string, path: string][];
  join?: string[];
  inputFormat?: FormatName;
  limit?: number;
  json?: boolean;
  csv?: boolean;
  out?: string;
  retryFailed?: boolean;
  shard?: string;
  queue?: string;
}

/** The flags that say how records are read. */
export function addInputFlags(command: Command): Command {
  return command
    .option("--field <field=column>", "read a column as a field, as in source=body; repeatable", assignment)
    .option("--with <field=file>", "take a field from the lines of another file; repeatable", assignment)
    .option("--join <file>", "add the columns of the row with the same id in another file; repeatable", repeated)
    .addOption(choice("--input-format <name>", "(default: as the extension or content says)", FORMAT_NAMES))
    .option("--limit <n>", "take only the first n records", wholeNumber(1));
}

/** The argument and flags of a command that reads records and gives results. */
export function addRecordFlags(command: Command): Command {
  return addInputFlags(command)
    .argument("[input]", 'JSON Lines, JSON, CSV, TSV, Parquet, text, or a folder; "-" or nothing for stdin', "-")
    .option("--json", "print JSON Lines")
    .addOption(new Option("--csv", "print flat CSV").conflicts("json"))
    .option("--out <folder>", "also write a run folder, or resume one");
}

export function addOffsetsFlag(command: Command): Command {
  return command.addOption(
    choice("--offsets <unit>", "what start and end count: code-points for Python", OFFSET_UNITS),
  );
}

/** For a command whose records are independent of one another. */
export function addClusterFlags(command: Command): Command {
  return addOffsetsFlag(command)
    .option("--retry-failed", "try the failed records of --out again, and keep the rest")
    .option("--shard <i/n>", "take only record i and every n-th after it, for merge to join")
    .option("--queue <address>", "hand the records to workers through Redis or Valkey, as in redis://host:6379");
}

function assignment(value: string, earlier: [string, string][] = []): [string, string][] {
  const [, field, other] = /^([^=]+)=(.+)$/s.exec(value) ?? [];
  if (field === undefined) throw new InvalidArgumentError("Give a field's name, an equals sign, and where to find it.");
  return [...earlier, [field, other]];
}

export function readOptionsOf({ field = [], with: beside = [], join, inputFormat }: RecordFlags): ReadOptions {
  const byField = (pairs: [string, string][]): [string, string[]][] =>
    [...groupBy(pairs, ([name]) => name)].map(([name, own]) => [name, own.map(([, value]) => value)]);
  const fields = byField(field).map(([name, columns]) => [
    name === "reference" && columns.length > 1 ? "references" : name,
    columns.join(),
  ]);
  return { fields: Object.fromEntries(fields), with: Object.fromEntries(byField(beside)), join, inputFormat };
}

/** The flags that say what to work out, as opposed to what to read and where to put the results. */
export function settingsIn<Flags extends RecordFlags>(
  flags: Flags,
): Omit<Flags, Exclude<keyof RecordFlags, "offsets">> {
  const {
    field,
    with: beside,
    join,
    inputFormat,
    limit,
    json,
    csv,
    out,
    retryFailed,
    shard,
    queue,
    ...settings
  } = flags;
  return settings;
}
