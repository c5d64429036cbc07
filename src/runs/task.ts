// What a command that works record by record hands to a run, and gets back. Its task becomes a job once its models are
// loaded, and each record has an outcome.
import type { OffsetOptions } from "../records/offsets.ts";
import type { Entry, ReadOptions } from "../records/read.ts";
import type { InputRecord } from "../records/record.ts";
import type { WholeInput } from "../records/whole-input.ts";
import type { RunDescription } from "./manifest.ts";

export interface Task<Result extends object> {
  /** Throws for a record that cannot be used, before any slow start. A `UsageError` stops the run. */
  check?(record: InputRecord): unknown;
  /** Called once, at the first usable record, so that a wrong input is reported before a model loads. */
  start(wholeInput?: WholeInput): Promise<Job<Result>>;
  /** Whether `start` is to be given the whole input. A worker's is not. */
  readsTwice?: boolean;
  /** For work so quick that counting the records first would show: progress then follows the bytes read. */
  quick?: boolean;
  /** The field that plain text fills, if not the source. */
  textField?: string;
  /** The options with which a queue's worker makes the same task. They travel as JSON. */
  workerOptions?: object;
}

export interface Job<Result extends object> {
  description: RunDescription;
  /** Sees each usable record before it is worked on, here or elsewhere. It may return one to take its place. */
  preview?(record: InputRecord): InputRecord | undefined;
  /** For work that is quicker in batches: is told of each record that it will work on, some way before its turn. */
  expect?(record: InputRecord): void;
  /** `label` names the record in progress and warnings. An error fails this record alone. */
  work(record: InputRecord, label?: string): Result | Promise<Result>;
  /** Fields to add to a record before its work, here or elsewhere. A recalled result that has others is not used. */
  supply?(record: InputRecord): Promise<object>;
  /** Is given every result, recalled ones too, and gives the final one. It must be able to undo an earlier revision. */
  revise?(result: Result, label?: string): Promise<Result>;
  /** Sees every result in order, wherever and whenever it was worked out. */
  gather?(result: Result): void;
  /** Adds files to the run folder, once it is whole and while it is still locked. */
  save?(folder: string): unknown;
  /** Frees the models that were loaded for it. */
  dispose?(): Promise<void>;
}

/** A field that is supplied as undefined stays absent, since an empty one means something else. */
export function withSupplied(record: InputRecord, fields: object = {}): InputRecord {
  const supplied = Object.entries(fields).filter(([, value]) => value !== undefined);
  return supplied.length > 0 ? { ...record, ...Object.fromEntries(supplied) } : record;
}

/** An entry with its place in the input, counted from 1, and its hash. */
export interface Numbered {
  entry: Entry;
  place: number;
  hash: string;
}

/** If only a result's revision failed, the result is kept as `unrevised`, and the next try goes on from it. */
export type Settled<Result> =
  | { result: Result; error?: undefined; unrevised?: undefined }
  | { result?: undefined; error: string; unrevised?: object };

/** What became of one record. */
export type Outcome<Result = object> = {
  /** The record's place in the input, counted from 1. */
  record: number;
  /** Its file and line. */
  where: string;
  id?: string | number;
  system?: string | number;
  topic?: string | number;
  /** True if it was read back from the run folder, and not worked out now. */
  resumed?: boolean;
} & Settled<Result>;

/** A line of errors.jsonl. */
export interface RunError extends Pick<Outcome, "record" | "where" | "id" | "system" | "topic" | "unrevised"> {
  error: string;
}

export interface BatchOptions extends ReadOptions, OffsetOptions {
  /** A run folder to write, or to resume. */
  out?: string;
  /** Tries the failed records of that folder again. They may have been mended in the input since. */
  retryFailed?: boolean;
  /** Takes only this many records from the start of the input. */
  limit?: number;
  /** Such as "2/8": takes only the second record and every eighth after it. 0/8 is the same as 8/8. */
  shard?: string;
}
