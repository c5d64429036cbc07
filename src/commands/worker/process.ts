// What a worker's child process runs: one record at a time, keeping the last run's model loaded.
import { Worker } from "node:worker_threads";
import { messageOf, SumscopeError, UsageError } from "../../errors.ts";
import { loadSummarizer } from "../../models/load.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Answer, type Assignment, UNABLE } from "../../runs/queue-connection.ts";
import type { RecordJob } from "../../runs/run-records.ts";
import { workDigestOf } from "../run/batch.ts";
import { withOffsets } from "../run/offsets.ts";
import { COMMANDS } from "../table.ts";

let current: { digest: string; job: RecordJob<object> } | undefined;
let model: Summarizer | undefined;
let warnings: string[] = [];

new Worker(new URL("./watchdog.js", import.meta.url), { workerData: process.ppid }).unref();

export default async function work({ data }: { data: Assignment }): Promise<Answer> {
  const job = await jobFor(data).catch((error: unknown) => Promise.reject(new Error(UNABLE + messageOf(error))));
  warnings = [];
  try {
    return { result: await job.work(data.record, data.label), warnings };
  } catch (error) {
    if (error instanceof UsageError) throw new Error(UNABLE + error.message);
    if (error instanceof SumscopeError) return { error: error.message, warnings };
    throw error;
  }
}

async function jobFor({ recipe, workDigest }: Assignment): Promise<RecordJob<object>> {
  if (current?.digest === workDigest) return current.job;
  await model?.dispose();
  await current?.job.dispose?.();
  [current, model] = [undefined, undefined];
  const command = await COMMANDS[recipe.command]?.task?.();
  if (!command) throw new Error(`it has no command ${recipe.command}. Update its Sumscope.`);

  const machine = JSON.parse(process.env.SUMSCOPE_WORKER_MACHINE ?? "{}");
  const options = { ...recipe.options, ...machine, onWarning: (message: string) => warnings.push(message) };
  async function load(): Promise<Summarizer> {
    model = await loadSummarizer(options.model, options);
    return model;
  }
  const task = withOffsets(command.createTask(load, options), options);
  const job = await task.start();
  if (workDigestOf(job.description) !== workDigest) {
    throw new Error(`its model or its Sumscope is not the run's. It has: ${job.description.signature}.`);
  }
  current = { digest: workDigest, job };
  return job;
}
