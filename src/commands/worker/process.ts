// What a worker's child process runs: one record at a time, keeping the last run's model loaded.
import { Worker } from "node:worker_threads";
import { messageOf, SumscopeError, UsageError } from "../../errors.ts";
import { workDigestOf } from "../../runs/manifest.ts";
import { type Answer, type Assignment, UNABLE } from "../../runs/queue.ts";
import type { Job } from "../../runs/task.ts";
import { speakOfFlags } from "../options.ts";
import { commandNamed } from "../table.ts";
import { taskOf } from "../task.ts";

let current: { digest: string; job: Job<object> } | undefined;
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

async function jobFor({ command: name, options, workDigest }: Assignment): Promise<Job<object>> {
  if (current?.digest === workDigest) return current.job;
  await current?.job.dispose?.();
  current = undefined;
  const command = await commandNamed(name);
  if (!command || !("task" in command)) throw new Error(`it has no command ${name}. Update its Sumscope.`);
  speakOfFlags(command.options);

  const machine = JSON.parse(process.env.SUMSCOPE_WORKER_MACHINE ?? "{}");
  const task = await taskOf(command, {
    ...options,
    ...machine,
    onWarning: (message: string) => warnings.push(message),
  });
  const job = await task.start();
  if (workDigestOf(job.description) !== workDigest) {
    await job.dispose?.();
    throw new Error(`its model or its Sumscope is not the run's. It has: ${job.description.signature}.`);
  }
  current = { digest: workDigest, job };
  return job;
}
