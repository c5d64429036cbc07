// An input for each system, read as one.
import { basename } from "node:path";
import { SumscopeError, UsageError } from "../errors.ts";
import { inputName } from "./bytes.ts";
import { type Entry, nameOf, type ReadOptions, readRecords } from "./read.ts";
import type { Input } from "./record.ts";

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
