// Makes a task of a record command and its options, the same way for the terminal, the library and a queue's worker.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Input, type InputRecord, type Joined, toRecord } from "../records/record.ts";
import type { SystemInputs, WholeInput } from "../records/whole-input.ts";
import { withoutOrigin } from "../report/origin.ts";
import { runBatch } from "../runs/batch.ts";
import { type BatchOptions, type Job, type Outcome, type Task, withSupplied } from "../runs/task.ts";
import type { RecordCommand, Writes } from "./command.ts";
import { DEVICE, DRAFTING, INPUT, JUDGING, LONG_RUNS, OUTPUT } from "./common-options.ts";
import { modelsOf } from "./models.ts";
import { checkOptions, type Schema } from "./options.ts";
import { concludeRun } from "./report/conclude.ts";
import { inUnit, withFields } from "./results.ts";

/** These say where a run's records come from and go, where it runs, or who revises its results. A worker gets all the other options. */
const LOCAL = { ...INPUT, ...OUTPUT, ...LONG_RUNS, ...DEVICE, ...JUDGING, ...DRAFTING };

export async function taskOf(command: RecordCommand, given: object): Promise<Task<object>> {
  const options = checkOptions(command.options, given) as Parameters<RecordCommand["task"]>[0];
  const models = modelsOf(options);
  const task = await command.task(options, models);
  async function start(wholeInput?: WholeInput): Promise<Job<object>> {
    try {
      const job = withResults(await task.start(wholeInput), command.writes, options);
      async function save(folder: string): Promise<void> {
        await job.save?.(folder);
        await concludeRun(folder, options);
      }
      return { ...job, save, dispose: models.dispose };
    } catch (error) {
      await models.dispose();
      throw error;
    }
  }
  return { ...task, workerOptions: { ...workerOptionsOf(command.options, options), ...task.workerOptions }, start };
}

/**
 * The same job, adding its fields to each record. It works in UTF-16, and gives offsets in the unit that was asked for.
 * If none was, a command that adds no offsets leaves those of an earlier one as they are.
 */
function withResults(job: Job<object>, writes: Writes | undefined, { offsets }: BatchOptions): Job<object> {
  async function add(record: InputRecord, label?: string): Promise<object> {
    const added = await job.work(record, label);
    return writes?.fields ? withFields(record, added as InputRecord, writes) : added;
  }
  if (offsets === undefined && !writes?.offsets) return writes?.fields ? { ...job, work: add } : job;
  const settings = { ...job.description.settings, ...(offsets === "code-points" && { offsets }) };
  const { revise } = job;
  return {
    ...job,
    description: { ...job.description, settings },
    revise: revise && (async (result, label) => inUnit(await revise(await inUnit(result), label), offsets)),
    work: async (record, label) => inUnit(await add(withoutOrigin(await inUnit(record)), label), offsets),
  };
}

function workerOptionsOf(schema: Schema, options: Record<string, unknown>): object {
  const sent = Object.keys(schema).filter((name) => !(name in LOCAL));
  const sentValue = (name: string): unknown => (schema[name].isModel ? wholePath(options[name]) : options[name]);
  return Object.fromEntries(sent.map((name) => [name, sentValue(name)]));
}

/** A worker may start in another folder. A name on the Hub stays as it is. */
export const wholePath = (model: unknown): unknown =>
  typeof model === "string" && existsSync(model) ? resolve(model) : model;

/** A library function on one record, which must have the fields of `Needed`, and comes back with those of `Added`. */
export type OnRecord<Model, Needed, Options, Added> = <Fields extends Needed>(
  model: Model,
  record: Fields,
  options?: Options,
) => Promise<Omit<Fields, keyof Added> & Joined<Fields> & Added>;

/** The same on each record of an input in turn. A record that fails yields its error, and the rest go on. */
export type OnInput<Model, Options, Added> = (
  model: Model,
  input: Input,
  options?: Options & BatchOptions,
) => AsyncGenerator<Outcome<InputRecord & Added>>;

/** For the library: each record of an input in turn. */
export async function* runAll<Result>(
  command: RecordCommand,
  input: Input | SystemInputs,
  options: object,
): AsyncGenerator<Outcome<Result>> {
  yield* runBatch(input, await taskOf(command, options), options) as AsyncGenerator<Outcome<Result>>;
}

/** For the library: one record, which comes back with the command's fields. */
export async function runOne<Result>(command: RecordCommand, given: object, options: object): Promise<Result> {
  const record = toRecord(given);
  const task = await taskOf(command, options);
  task.check?.(record);
  const job = await task.start();
  try {
    const nulls = Object.entries(given).filter(([, value]) => value === null);
    const result = await job.work(withSupplied(record, await job.supply?.(record)));
    return { ...Object.fromEntries(nulls), ...((await job.revise?.(result)) ?? result) } as Result;
  } finally {
    await job.dispose?.();
  }
}
