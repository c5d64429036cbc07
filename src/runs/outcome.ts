export type Settled<Result> = { result: Result; error?: undefined } | { result?: undefined; error: string };

/** What became of one record. */
export type Outcome<Result = object> = {
  /** The record's place in the input, counted from 1. */
  record: number;
  /** Its file and line. */
  where: string;
  id?: string | number;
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
export interface RunError {
  record: number;
  where: string;
  id?: string | number;
  error: string;
}
