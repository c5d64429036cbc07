// A gate passes only if all that the user handed it was checked, and no result was beyond its limit. A record that fails
// fails the command anyway, so what is left to watch is what never becomes a record.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SumscopeError } from "../errors.ts";
import { type Warn, warnerOf } from "../observer.ts";
import type { ReadOptions } from "../records/read.ts";
import type { Input } from "../records/record.ts";
import { partsOf, type SystemInputs } from "../records/whole-input.ts";

const NAMED_IN_FAILURE = 5;

export interface Gate<Result> {
  check(result: Result, label: string): void;
  /** With this, the command goes on past input that is not read, and the gate must object to it at the end. */
  onUnread?: Warn;
  /** Why the results so far do not pass, if they do not. */
  objection(): string | undefined;
}

/** Without a limit there is no gate. */
export function gateOn<Figure extends string>(
  figure: Figure,
  fails: "above" | "below",
  limit: number | undefined,
): Gate<Record<Figure, number>> | undefined {
  if (limit === undefined) return undefined;
  const named: string[] = [];
  let [checked, beyond] = [0, 0];
  return {
    check({ [figure]: value }, label) {
      checked++;
      const passes = Number.isFinite(value) && (fails === "above" ? value <= limit : value >= limit);
      if (!passes && beyond++ <= NAMED_IN_FAILURE) named.push(beyond > NAMED_IN_FAILURE ? "…" : label);
    },
    objection() {
      if (checked === 0) return "No summary was checked, so the gate does not pass.";
      if (beyond === 0) return undefined;
      return `The ${figure} is ${fails} ${limit} in ${beyond} of ${checked} summaries: ${named.join(", ")}`;
    },
  };
}

/**
 * Under a gate, any part of the input that is missing or not read stops the command. Otherwise it is told once.
 * `onUnread` is for the reader of the input, and a run folder passes `unread` on, so that a later gate on it knows.
 */
export async function watchForUnread(
  whole: Input | SystemInputs,
  options: ReadOptions & { gated?: boolean },
): Promise<{ onUnread: Warn; unread: Set<string> }> {
  const unread = new Set<string>();
  function onUnread(message: string): void {
    if (options.gated) throw new SumscopeError(`${message} A gate passes only if it has checked everything.`);
    if (!unread.has(message)) (options.onUnread ?? warnerOf(options))(message);
    unread.add(message);
  }
  for (const input of partsOf(whole)) {
    const folder = typeof input === "string" && (basename(input) === "results.jsonl" ? dirname(input) : input);
    if (!folder || !["manifest.json", "results.jsonl"].every((name) => existsSync(join(folder, name)))) continue;
    const { openRun } = await import("./open-run.ts");
    for (const { message } of await openRun(folder).gaps()) onUnread(`The input is partial: ${message}`);
  }
  return { onUnread, unread };
}
