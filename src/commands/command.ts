// What a command is. Each folder here has a `command.ts` that exports one as `command`.
import type { Observer } from "../observer.ts";
import type { OffsetPaths } from "../records/offsets.ts";
import { type InputRecord, isObject } from "../records/record.ts";
import type { SystemInputs } from "../records/whole-input.ts";
import type { Gate } from "../runs/gate.ts";
import type { Run } from "../runs/open-run.ts";
import type { Outcome, Task } from "../runs/task.ts";
import { INPUT, LONG_RUNS, OFFSETS, OUTPUT } from "./common-options.ts";
import type { Models } from "./models.ts";
import type { Checked, Schema } from "./options.ts";
import type { Content, Results } from "./report/content.ts";

export type FlatRow = Record<string, unknown>;

/** What a command's results hold. They pass through later commands, and users have fields of the same names. */
export interface Writes {
  /** Tells its results by something that only it writes. */
  isResult(line: InputRecord): boolean;
  /** The fields that it adds, each with a test of whether it wrote a record's. If not, that is kept as `givenNAME`. */
  fields?: Record<string, (record: InputRecord) => boolean>;
  offsets?(result: InputRecord): OffsetPaths;
  /** Its lists with an item for each token or word, which no cell of a table should hold. */
  lists?: string[];
  /** By kind, the rows that `export` can make of a result. */
  rows?: Record<string, (result: never) => FlatRow[]>;
  /** The kind that a result gets unasked, if not one row for the whole summary. */
  usualRows?: string;
  /** What it adds to that one row. */
  totals?(result: never): FlatRow;
}

interface Definition<Options extends Schema> {
  about: string;
  /** In the order of the help, its own first. */
  options: Options;
  /** The help of each, by its form, such as "<run>" or "[input]". */
  arguments?: Record<string, string>;
  writes?: Writes;
  /** What its report shows. Without this, its results are shown as plain summaries. */
  report?(): Promise<{ gather(results: Results): Promise<Content> }>;
}

/** How the results of a record command are shown and judged at the terminal. */
export interface Display<Result> {
  gate?: Gate<Result>;
  /** Sees each result, whatever is printed. */
  gather?(result: Result, label: string): void;
  gatherFailure?(failure: Outcome): void;
  /** The result for a person, who has not asked for JSON or CSV. */
  format?(result: Result, label: string): string;
  /** Printed in place of `format` for a record that failed, where each line stands for one record. */
  placeholder?: string;
  /** Printed for a person after the last record, if any succeeded. */
  conclude?(): string;
  /** Prints something about all the results, in place of each. */
  printWhole?(): Promise<void>;
}

const RECORD_OPTIONS = { ...INPUT, ...OUTPUT, ...OFFSETS, ...LONG_RUNS };

type RecordOptions<Options extends Schema> = Checked<Options & typeof RECORD_OPTIONS> & Observer;

/** It works record by record, and so has run folders, shards and the queue. */
export interface RecordCommand<Options extends Schema = Schema, Own extends Task<object> = Task<object>>
  extends Definition<Options> {
  /** For a command that takes several files. */
  input?(files: string[], options: RecordOptions<Options>): Promise<SystemInputs>;
  task(options: RecordOptions<Options>, models: Models): Own | Promise<Own>;
  display(options: RecordOptions<Options>, task: Own): Display<Own extends Task<infer Result> ? Result : never>;
  /** Adds to the folder that `merge` made what a whole run would have. */
  merged?(run: Run, firstShard: Run): Promise<void>;
}

/** Any other command, which prints for itself. */
export interface WholeCommand<Options extends Schema = Schema> extends Definition<Options> {
  /** Flags count only before the first argument. */
  flagsFirst?: boolean;
  run(options: Checked<Options> & Observer, ...given: string[]): Promise<void>;
}

export type Command = RecordCommand | WholeCommand;

export const INPUT_ARGUMENT = {
  "[input]": 'JSON Lines, JSON, CSV, TSV, Parquet, text, or a folder; "-" or nothing for stdin',
};

export function recordCommand<Options extends Schema, Own extends Task<object>>(
  definition: RecordCommand<Options, Own>,
): RecordCommand<Options, Own> {
  return { arguments: INPUT_ARGUMENT, ...definition, options: { ...definition.options, ...RECORD_OPTIONS } };
}

export function wholeCommand<Options extends Schema>(definition: WholeCommand<Options>): WholeCommand<Options> {
  return definition;
}

export const itemsHave = (list: unknown, key: string): boolean =>
  Array.isArray(list) && isObject(list[0]) && key in list[0];

/** For `Writes.fields`: these are a command's own wherever the one test holds. */
export function ownedIf(isOwn: (record: InputRecord) => boolean, fields: string[]): Writes["fields"] {
  return Object.fromEntries(fields.map((field) => [field, isOwn]));
}
