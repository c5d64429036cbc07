// A command's task over a whole input, with everything that long runs need.

import { createHash } from "node:crypto";
import { option, UsageError } from "../errors.ts";
import { isStream } from "../records/input-files.ts";
import type { OffsetOptions } from "../records/offsets.ts";
import { type Input, nameOf, type ReadOptions } from "../records/read.ts";
import { partsOf, readInput, type SystemInputs } from "../records/systems.ts";
import { VERSION } from "../version.ts";
import { watchForUnread } from "./gate.ts";
import type { RunDescription, Shard } from "./manifest.ts";
import type { Outcome } from "./outcome.ts";
import { type Dispatcher, runRecords } from "./run-records.ts";
import { weightsOf } from "./signature.ts";
import type { Task } from "./task.ts";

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

/** The task under which progress through the whole input is reported. */
export const WHOLE_INPUT = "records";

export async function* runBatch<Result extends object>(
  input: Input | SystemInputs,
  task: Task<Result>,
  given: BatchOptions & { queue?: string; gated?: boolean },
): AsyncGenerator<Outcome<Result>> {
  const parts = partsOf(input);
  // Several systems' records come by turns, so each gets the whole limit.
  const options = { ...given, limit: given.limit && given.limit * parts.length };
  const { out, queue, onProgress } = options;
  if (options.retryFailed && out === undefined) {
    throw new UsageError(`${option("retryFailed")} needs the folder of the run. Name it with ${option("out")}.`);
  }
  const shard = shardOf(options.shard);
  const { onUnread, unread } = await watchForUnread(input, options);
  const reading = { ...options, onUnread, textField: task.textField };
  const total = onProgress && !task.quick ? await countRecords(input, reading) : undefined;
  const onRead = task.quick ? (share: number): void => onProgress?.(WHOLE_INPUT, share) : undefined;

  async function dispatch(description: RunDescription): Promise<Dispatcher<Result> | undefined> {
    if (queue === undefined) return undefined;
    const { openDispatcher } = await import("./queue-dispatcher.ts");
    const work = { command: description.command, options: task.workerOptions, workDigest: workDigestOf(description) };
    return openDispatcher({ ...options, queue, work });
  }

  const twice = task.readsTwice ? await (await import("./whole-input.ts")).rereadable(parts[0], reading) : undefined;
  const digest = async (): Promise<string | undefined> =>
    twice?.kept?.digest ?? (await import("../records/digest.ts")).digestOf(input, options);
  const inputDigest = out === undefined ? undefined : await digest();
  const live = isLive(input, options);
  const { readsTwice } = task;
  const settings = {
    ...options,
    input: parts.map(nameOf).join(", "),
    inputDigest,
    shard,
    live,
    readsTwice,
    dispatch,
    unread,
  };
  const entries = twice?.kept?.entries ?? readInput(input, { ...reading, onRead });
  const start: typeof task.start = () => task.start(twice?.wholeInput);
  for await (const outcome of runRecords(entries, { ...task, start }, settings)) {
    yield outcome;
    if (total) onProgress?.(WHOLE_INPUT, outcome.record / total);
  }
}

/** Whether it can be read only once. */
export function isLive(input: Input | SystemInputs, options: BatchOptions): boolean {
  return partsOf(input).some((part) => (typeof part === "string" ? isStream(part, options) : !Array.isArray(part)));
}

/** A stream, or an input that turns out to be damaged, has no count. */
async function countRecords(input: Input | SystemInputs, options: BatchOptions): Promise<number | undefined> {
  if (Array.isArray(input)) return Math.min(input.length, options.limit ?? Infinity);
  if (isLive(input, options)) return undefined;
  let count = 0;
  try {
    for await (const _ of readInput(input, { ...options, onNote: undefined, onWarning() {} })) {
      if (++count === options.limit) break;
    }
    return count;
  } catch {
    return undefined;
  }
}

/** The same on any machine that would give the same results. */
export function workDigestOf({ command, settings, models = {} }: RunDescription): string {
  const revisions = Object.values(models).flatMap(weightsOf);
  return createHash("sha256")
    .update(JSON.stringify([VERSION, command, settings, revisions]))
    .digest("hex");
}

function shardOf(text: string | undefined): Shard | undefined {
  if (text === undefined) return undefined;
  const [index, count] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).slice(1).map(Number);
  if (count >= 1 && index <= count) return { index: index || count, count };
  throw new UsageError(`The shard must be such as 2/8, the second of eight, but it is "${text}".`);
}
