// One command over many records: in order, saved as they come, and taken up where an earlier try stopped.

import { isDeepStrictEqual } from "node:util";
import { attempt, messageOf, SumscopeError, UsageError } from "../errors.ts";
import type { Entries, Entry } from "../records/read.ts";
import type { InputRecord } from "../records/record.ts";
import { type Shard, workDigestOf } from "./manifest.ts";
import type { Dispatcher } from "./queue-dispatcher.ts";
import type { FolderSettings } from "./resume.ts";
import type { RunWriter } from "./run-folder.ts";
import { type Job, type Numbered, type Outcome, type Settled, type Task, withSupplied } from "./task.ts";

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
    dispatcher = await (await import("./queue-dispatcher.ts")).openDispatcher(queue, work, settings);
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
