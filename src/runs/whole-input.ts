// For a task that goes over the whole input before it works on any record.
import { createHash } from "node:crypto";
import { isStream } from "../records/input-files.ts";
import { type Entry, type Input, type ReadOptions, readRecords } from "../records/read.ts";
import type { WholeInput } from "./task.ts";

export interface Rereadable {
  wholeInput: WholeInput;
  /** An input that can be read only once is kept in memory. Each result depends on all of it, and so it has a digest. */
  kept?: { entries: AsyncIterable<Entry>; digest: string };
}

export async function rereadable(input: Input, options: ReadOptions): Promise<Rereadable> {
  if (typeof input === "string" && !isStream(input, options)) {
    return { wholeInput: () => recordsOf(readRecords(input, { ...options, onNote: undefined, onWarning() {} })) };
  }
  const [all, digest] = [[] as Entry[], createHash("sha256")];
  for await (const entry of readRecords(input, options)) {
    all.push(entry);
    digest.update(JSON.stringify(entry.record ?? null));
  }
  async function* entries(): AsyncGenerator<Entry> {
    yield* all;
  }
  return { wholeInput: () => recordsOf(entries()), kept: { entries: entries(), digest: digest.digest("hex") } };
}

async function* recordsOf(entries: AsyncIterable<Entry>): ReturnType<WholeInput> {
  for await (const { record } of entries) if (record) yield record;
}
