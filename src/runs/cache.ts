import { appendFileSync, existsSync } from "node:fs";
import { messageOf } from "../errors.ts";
import type { Warn } from "../observer.ts";
import { tryJson } from "../records/cells.ts";
import { readLines } from "../records/text.ts";

/** The cache in a run folder of what a judge has answered. */
export const ANSWERS_FILE = "judge-answers.txt";

/** Values that were slow to compute, by key, kept in a file so that interrupted work resumes. */
export interface Cache<Value = number> {
  get(key: string): Value | undefined;
  add(entries: readonly [string, Value][]): void;
}

/** A line that a crash cut off is passed over, and a file that cannot be written costs only the resuming. */
export async function openCache<Value = number>(path: string, warn: Warn): Promise<Cache<Value>> {
  const values = new Map<string, Value>();
  for await (const { text } of existsSync(path) ? readLines(path) : []) {
    const [, key, value] = /^(\S+) (\S+);$/.exec(text) ?? [];
    const read = tryJson(value) ?? undefined;
    if (read !== undefined) values.set(key, read as Value);
  }
  let writable = true;
  return {
    get: (key) => values.get(key),
    add(entries) {
      for (const [key, value] of entries) values.set(key, value);
      try {
        if (writable)
          appendFileSync(path, entries.map(([key, value]) => `\n${key} ${JSON.stringify(value)};`).join(""));
      } catch (error) {
        writable = false;
        warn(`Cannot write ${path} (${messageOf(error)}), so this work will not resume if it is stopped.`);
      }
    },
  };
}
