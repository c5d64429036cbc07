import type { Entry } from "../records/read.ts";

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

/** `records` counts the whole input, other shards' too. */
export interface Counts {
  records: number;
  results: number;
  errors: number;
}

/** A line of errors.jsonl. */
export interface RunError extends Pick<Outcome, "record" | "where" | "id" | "system" | "topic" | "unrevised"> {
  error: string;
}
