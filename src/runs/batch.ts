// A command's task over a whole input, with everything that long runs need.

import { option, UsageError } from "../errors.ts";
import { nameOf } from "../records/read.ts";
import type { Input } from "../records/record.ts";
import { partsOf, readInput, type SystemInputs } from "../records/systems.ts";
import { countRecords, digestOfInput, isLive, rereadable } from "../records/whole-input.ts";
import { watchForUnread } from "./gate.ts";
import type { Shard } from "./manifest.ts";
import { runRecords } from "./run-records.ts";
import type { BatchOptions, Outcome, Task } from "./task.ts";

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
  const { out, onProgress } = options;
  if (options.retryFailed && out === undefined) {
    throw new UsageError(`${option("retryFailed")} needs the folder of the run. Name it with ${option("out")}.`);
  }
  const shard = shardOf(options.shard);
  const { onUnread, unread } = await watchForUnread(input, options);
  const reading = { ...options, onUnread, textField: task.textField };
  const total = onProgress && !task.quick ? await countRecords(input, reading) : undefined;
  const onRead = task.quick ? (share: number): void => onProgress?.(WHOLE_INPUT, share) : undefined;

  const { readsTwice } = task;
  const twice = readsTwice ? await rereadable(parts[0], reading) : undefined;
  const inputDigest = out === undefined ? undefined : (twice?.digest ?? (await digestOfInput(input, options)));
  const facts = { input: parts.map(nameOf).join(", "), inputDigest, live: isLive(input, options), unread };

  const entries = twice?.entries ?? readInput(input, { ...reading, onRead });
  const start: typeof task.start = () => task.start(twice?.wholeInput);
  for await (const outcome of runRecords(entries, { ...task, start }, { ...options, ...facts, shard, readsTwice })) {
    yield outcome;
    if (total) onProgress?.(WHOLE_INPUT, outcome.record / total);
  }
}

function shardOf(text: string | undefined): Shard | undefined {
  if (text === undefined) return undefined;
  const [index, count] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).slice(1).map(Number);
  if (count >= 1 && index <= count) return { index: index || count, count };
  throw new UsageError(`The shard must be such as 2/8, the second of eight, but it is "${text}".`);
}
