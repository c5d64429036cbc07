// What a run needs to know of its input as a whole, before it works on any record.
import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { relative, sep } from "node:path";
import { kindOfPath, unreadable } from "./bytes.ts";
import { filesIn, inputFiles, isStream } from "./input-files.ts";
import { type Entries, type Entry, quietly, type ReadOptions, readRecords } from "./read.ts";
import type { Input, InputRecord } from "./record.ts";
import { partsOf, readInput, SystemInputs } from "./systems.ts";

/** Identifies an input's content and how it is read, wherever it lies. A stream, which is read only once, has none. */
export async function digestOfInput(input: Input | SystemInputs, options: ReadOptions): Promise<string | undefined> {
  const digest = createHash("sha256");
  for (const part of partsOf(input)) {
    if (typeof part !== "string" || isStream(part, options)) return undefined;
    await addInput(digest, part, options);
  }
  if (input instanceof SystemInputs) digest.update(JSON.stringify(input.named.map(([system]) => system)));
  for (const path of [options.join ?? []].flat()) await addInput(digest, path, {});
  return digest.digest("hex");
}

/** Stored runs hold this digest, so what goes into it must never change for an input that they could read. */
async function addInput(digest: Hash, input: string, options: ReadOptions): Promise<void> {
  const { files, beside } = inputFiles(input, options);
  const paths = [...files, ...beside.flatMap(([, path]) => (kindOfPath(path) === "folder" ? filesIn(path) : path))];

  const names = kindOfPath(input) === "folder" ? files.map((path) => relative(input, path).replaceAll(sep, "/")) : [];
  const fields = Object.entries(options.fields ?? {}).sort();
  const reading = [fields, options.inputFormat, beside.map(([field]) => field), names];
  digest.update(JSON.stringify(reading));
  for (const path of paths) {
    try {
      for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) digest.update(chunk);
    } catch (error) {
      throw unreadable(path, error);
    }
    digest.update("\0");
  }
}

/** Whether it can be read only once. */
export function isLive(input: Input | SystemInputs, options: ReadOptions): boolean {
  return partsOf(input).some((part) => (typeof part === "string" ? isStream(part, options) : !Array.isArray(part)));
}

/** A stream, or an input that turns out to be damaged, has no count. */
export async function countRecords(
  input: Input | SystemInputs,
  options: ReadOptions & { limit?: number },
): Promise<number | undefined> {
  if (Array.isArray(input)) return Math.min(input.length, options.limit ?? Infinity);
  if (isLive(input, options)) return undefined;
  let count = 0;
  try {
    for await (const _ of readInput(input, quietly(options))) {
      if (++count === options.limit) break;
    }
    return count;
  } catch {
    return undefined;
  }
}

/** Every record that can be read, whatever the shard or the limit. */
export type WholeInput = () => AsyncGenerator<InputRecord>;

interface Rereadable {
  wholeInput: WholeInput;
  /** An input that can be read only once is kept in memory. Each result depends on all of it, and so it has a digest. */
  entries?: Entry[];
  digest?: string;
}

export async function rereadable(input: Input, options: ReadOptions): Promise<Rereadable> {
  if (typeof input === "string" && !isStream(input, options)) {
    return { wholeInput: () => recordsOf(readRecords(input, quietly(options))) };
  }
  const [all, digest] = [[] as Entry[], createHash("sha256")];
  for await (const entry of readRecords(input, options)) {
    all.push(entry);
    digest.update(JSON.stringify(entry.record ?? null));
  }
  return { wholeInput: () => recordsOf(all), entries: all, digest: digest.digest("hex") };
}

async function* recordsOf(entries: Entries): ReturnType<WholeInput> {
  for await (const { record } of entries) if (record) yield record;
}
