// A command's task over a whole input: in order, saved as the results come, and taken up where an earlier try stopped.
import { isDeepStrictEqual } from "node:util";
import { attempt, messageOf, option, SumscopeError, UsageError } from "../errors.ts";
import { type Entries, type Entry, nameOf } from "../records/read.ts";
import type { Input, InputRecord } from "../records/record.ts";
import {
  countRecords,
  digestOfInput,
  isLive,
  partsOf,
  readInput,
  rereadable,
  type SystemInputs,
} from "../records/whole-input.ts";
import { watchForUnread } from "./gate.ts";
import { type Shard, workDigestOf } from "./manifest.ts";
import type { Dispatcher } from "./queue.ts";
import type { FolderSettings } from "./resume.ts";
import type { RunWriter } from "./run-folder.ts";
import {
  type BatchOptions,
  type Job,
  type Numbered,
  type Outcome,
  type Settled,
  type Task,
  withSupplied,
} from "./task.ts";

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

export type RunSettings = FolderSettings & { out?: string; queue?: string };

/** How many records a job is told of at once. */
const LOOK_AHEAD = 64;
/** So many faults in a row that are no fault of the records mean that the rest would fail too. */
const MOST_SURPRISES = 10;
/** An input with this many bad records before its first good one is the wrong file, or has other columns. */
const MOST_BEFORE_START = 10_000;

export const labelOf = ({ id, where }: Pick<Outcome, "id" | "where">): string => String(id ?? where);

const inShard = (place: number, shard?: Shard): boolean => !shard || (place - shard.index) % shard.count === 0;

export async function* runRecords<Result extends object>(
  entries: Entries,
  task: Task<Result>,
  settings: RunSettings,
): AsyncGenerator<Outcome<Result>> {
  const { out, queue, input, shard, limit = Infinity, signal } = settings;
  // Imported only now, so that commands without a run folder start no slower.
  const folder = out === undefined ? undefined : (await import("./resume.ts")).resume(out, entries, settings);
  const counts = { records: 0, results: 0, errors: 0 };
  let job: Job<Result> | undefined;
  let writer: RunWriter | undefined;
  let dispatcher: Dispatcher<Result> | undefined;
  let surprises = 0;
  let limited: boolean | undefined;
  /** Bad records from before the start, which have been yielded, and records that are not yet settled. */
  const early: Numbered[] = [];
  const waiting: (() => Promise<Outcome<Result>>)[] = [];

  async function start(first: Numbered): Promise<void> {
    job = await task.start();
    writer = await folder?.open(job.description, [...early, first]);
    for (const each of early) await (await prepare(each))();
    if (queue === undefined) return;
    const { command } = job.description;
    const work = { command, options: task.workerOptions, workDigest: workDigestOf(job.description) };
    dispatcher = await (await import("./queue.ts")).openDispatcher(queue, work, settings);
  }

  /** Sets a record's work going, and returns the step that waits for it and saves it. */
  async function prepare({ entry, place, hash }: Numbered): Promise<() => Promise<Outcome<Result>>> {
    const placed = placeOf(entry, place);
    const label = labelOf(placed);
    let problem = problemOf(entry, task);
    let record = entry.record as InputRecord;
    let earlier = writer?.recall(hash);
    // A record that cannot be used gets no result.
    if (earlier?.settled.result ? problem !== undefined : settings.retryFailed) earlier = undefined;
    if (job?.supply && problem === undefined && earlier?.settled.error === undefined) {
      const { result: fields = {}, error } = await settle(async () => job?.supply?.(record) as Promise<object>);
      const found = earlier?.settled.result as InputRecord | undefined;
      const isSame = Object.entries(fields).every(([name, value]) => isDeepStrictEqual(found?.[name], value));
      if (error !== undefined || !isSame) earlier = undefined;
      [problem, record] = [error, withSupplied(record, fields)];
    }
    const recalled = earlier?.settled as Settled<Result> | undefined;
    const input = (problem === undefined && job?.preview?.(record)) || record;
    const needsWork = !recalled && problem === undefined;
    if (needsWork && !dispatcher) job?.expect?.(input);
    const sent = needsWork ? await dispatcher?.send(input, place, label) : undefined;

    return async () => {
      const failed = problem === undefined ? undefined : { error: problem };
      const worked = recalled ?? failed ?? (await (sent?.collect() ?? work(input, label)));
      const settled = await revised(worked, label);
      const resumed = recalled && !settled.unrevised;
      const outcome: Outcome<Result> = { ...placed, ...settled, ...(resumed && { resumed }) };
      const line = recalled?.result && earlier?.line;
      writer?.put(outcome, { record: hash, ...(settled === worked ? { line } : { revises: line }) });
      sent?.forget();
      if (outcome.result) job?.gather?.(outcome.result);
      counts[outcome.result ? "results" : "errors"]++;
      return outcome;
    };
  }

  const work = (record: InputRecord, label: string): Promise<Settled<Result>> =>
    settle(() => (job as Job<Result>).work(record, label));

  /** The same object, if the revision changes nothing. */
  async function revised(worked: Settled<Result>, label: string): Promise<Settled<Result>> {
    const [revise, unrevised] = [job?.revise, worked.result];
    if (!revise || !unrevised) return worked;
    const { result, error } = await settle(() => revise(unrevised, label));
    if (error !== undefined) return { error, unrevised };
    return isDeepStrictEqual(result, unrevised) ? worked : { result };
  }

  async function settle<Value>(step: () => Value | Promise<Value>): Promise<Settled<Value>> {
    try {
      const result = await step();
      surprises = 0;
      return { result };
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof UsageError || (!(error instanceof SumscopeError) && ++surprises >= MOST_SURPRISES))
        throw error;
      return { error: error instanceof SumscopeError ? error.message : `This may be a bug: ${messageOf(error)}` };
    }
  }

  try {
    for await (const entry of folder?.entries ?? entries) {
      signal?.throwIfAborted();
      const place = ++counts.records;
      const numbered = { entry, place, hash: folder?.see(entry) ?? "" };
      const problem = job ? undefined : problemOf(entry, task);
      if (problem === undefined && !job) await start(numbered);
      if (inShard(place, shard) && problem !== undefined) {
        if (early.push(numbered) > MOST_BEFORE_START) {
          throw new SumscopeError(`None of the first ${MOST_BEFORE_START} records of ${input} can be used.`);
        }
        yield { ...placeOf(entry, place), error: problem };
      } else if (inShard(place, shard)) waiting.push(await prepare(numbered));

      const room = dispatcher?.window ?? (job?.expect && !settings.live ? LOOK_AHEAD : 1);
      while (waiting.length >= room) yield await (waiting.shift() as (typeof waiting)[number])();
      if (place < limit) continue;
      limited = await folder?.hasMoreRecords();
      break;
    }
    for (const step of waiting.splice(0)) yield await step();

    if (counts.records === 0) throw new SumscopeError(`${input} holds no records.`);
    if (writer && folder?.finish(writer, { ...counts, ...(limited && { limited }) })) await job?.save?.(out as string);
  } finally {
    await dispatcher?.close();
    await job?.dispose?.();
    writer?.close();
  }
}

function placeOf({ where, system: ofFile, record = {} }: Entry, place: number): Omit<Outcome, keyof Settled<object>> {
  const { id, system = ofFile, topic } = record;
  return { record: place, where, id, ...(system !== undefined && { system }), ...(topic !== undefined && { topic }) };
}

function problemOf({ where, record, error }: Entry, task: Task<object>): string | undefined {
  const problem = error ?? attempt(() => task.check?.(record)).error;
  if (problem instanceof UsageError && !error) throw new UsageError(`${where}: ${problem.message}`);
  return problem?.message;
}
