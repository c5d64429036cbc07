// What a command that works record by record hands to a run: a task, which becomes a job once its models are loaded.
import type { InputRecord } from "../records/record.ts";
import type { RunDescription } from "./manifest.ts";

/** Every record that can be read, whatever the shard or the limit. */
export type WholeInput = () => AsyncGenerator<InputRecord>;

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
  /** Frees the models that the job itself has loaded. */
  dispose?(): Promise<void>;
}

/** A field that is supplied as undefined stays absent, since an empty one means something else. */
export function withSupplied(record: InputRecord, fields: object = {}): InputRecord {
  const supplied = Object.entries(fields).filter(([, value]) => value !== undefined);
  return supplied.length > 0 ? { ...record, ...Object.fromEntries(supplied) } : record;
}
