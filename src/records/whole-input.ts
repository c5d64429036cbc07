// A run's input as a whole, which may be one for each system, and what must be known of it before any record's work.
import { createHash, type Hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { basename, relative, sep } from "node:path";
import { SumscopeError, UsageError } from "../errors.ts";
import { inputName, kindOfPath, unreadable } from "./bytes.ts";
import { filesIn, inputFiles, isStream } from "./input-files.ts";
import { type Entries, type Entry, nameOf, quietly, type ReadOptions, readRecords } from "./read.ts";
import type { Input, InputRecord } from "./record.ts";

/** A record takes its input's name as its system, unless it names one. */
export class SystemInputs {
  readonly named: readonly (readonly [system: string, input: Input])[];

  constructor(named: SystemInputs["named"]) {
    this.named = named;
  }
}

/** Each is named for its file, or by its whole path where two files have one name. */
export function systemsOfFiles(paths: readonly string[]): SystemInputs {
  const twice = paths.find((path, i) => paths.indexOf(path) < i);
  if (twice !== undefined) throw new UsageError(`${inputName(twice)} is named twice. Name each system's file once.`);
  const names = paths.map((path) => basename(inputName(path)).replace(/(?<=.)\.[a-z]+(\.gz)?$/i, ""));
  const isShared = (name: string): boolean => names.indexOf(name) < names.lastIndexOf(name);
  return new SystemInputs(paths.map((path, i) => [isShared(names[i]) ? path : names[i], path]));
}

export const partsOf = (input: Input | SystemInputs): Input[] =>
  input instanceof SystemInputs ? input.named.map(([, part]) => part) : [input];

/** Systems take turns, a record each. So the summaries of one source tend to come in a row, and it is indexed once. */
export async function* readInput(input: Input | SystemInputs, options: ReadOptions): AsyncGenerator<Entry> {
  if (!(input instanceof SystemInputs)) return yield* readRecords(input, options);
  const readers = new Set(input.named.map(([system, part]) => turnsOf(system, part, options)));
  try {
    while (readers.size > 0) {
      for (const reader of readers) {
        const { value, done } = await reader.next();
        if (done) readers.delete(reader);
        else yield* value;
      }
    }
  } finally {
    for (const reader of readers) await reader.return(undefined);
  }
}

/** Each record with the unreadable rows before it. Those are this system's too, unless the records name their own. */
async function* turnsOf(system: string, input: Input, options: ReadOptions): AsyncGenerator<Entry[]> {
  const unreadable: Entry[] = [];
  let namesItsOwn: boolean | undefined;
  const taken = (): Entry[] => unreadable.splice(0).map((entry) => (namesItsOwn ? entry : { ...entry, system }));
  const onUnread = options.onUnread && ((message: string): void => options.onUnread?.(`For ${system}: ${message}`));
  for await (const entry of readRecords(input, { ...options, onUnread })) {
    const { where, record } = entry;
    if (!record) unreadable.push(entry);
    else {
      namesItsOwn = String(record.system ?? "").trim() !== "";
      yield [...taken(), namesItsOwn ? entry : { where, record: { ...record, system } }];
    }
  }
  if (unreadable.length > 0) yield taken();
  else if (namesItsOwn === undefined) throw new SumscopeError(`${nameOf(input)} holds no records.`);
}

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
