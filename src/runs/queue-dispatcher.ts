// Hands records to workers. It asks after each job and listens to no events, so it misses nothing while Redis is away.
import { createHash, randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Queue } from "bullmq";
import { option, SumscopeError } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import type { Settled } from "./outcome.ts";
import { type Answer, type Assignment, connect, QUEUE_NAME, type Recipe, UNABLE } from "./queue-connection.ts";
import type { Dispatcher } from "./run-records.ts";

const WINDOW = 512;
const TRIES = 3;
const POLL_MS = { first: 2, most: 200 };
const ASK_FOR_WORKERS_MS = 3000;
/** What a run that never came back has left is dropped after a week. */
const KEPT = { age: 7 * 24 * 3600 };

export interface QueueSettings extends Observer {
  queue: string;
  recipe: Recipe;
  workDigest: string;
  out?: string;
}

export async function openDispatcher<Result>(settings: QueueSettings): Promise<Dispatcher<Result>> {
  const { recipe, workDigest, out, signal } = settings;
  const connection = await connect(settings.queue, settings);
  const queue = new Queue<Assignment, Answer>(QUEUE_NAME, { connection }).on("error", () => {});
  // A run that is resumed gives its records the same ids, and so finds what workers finished in the meantime.
  const run = out === undefined ? randomUUID() : resolve(out);
  const outstanding = new Set<string>();
  const removals = new Set<Promise<unknown>>();
  let toldOfWorkers = false;

  /** A command waits for as long as Redis is away, but not once the run is aborted. */
  function unlessAborted<T>(command: Promise<T>): Promise<T> {
    signal?.throwIfAborted();
    return new Promise((done, fail) => {
      const abort = (): void => fail(signal?.reason);
      signal?.addEventListener("abort", abort);
      command.then(done, fail).finally(() => signal?.removeEventListener("abort", abort));
    });
  }

  function forget(jobId: string): void {
    outstanding.delete(jobId);
    const removal = queue
      .remove(jobId)
      .catch(() => {})
      .finally(() => removals.delete(removal));
    removals.add(removal);
  }

  async function collect(jobId: string, add: () => Promise<unknown>): Promise<Settled<Result>> {
    const since = Date.now();
    for (let wait = POLL_MS.first; ; wait = Math.min(POLL_MS.most, 2 * wait)) {
      const job = await unlessAborted(queue.getJob(jobId));
      if (!job) await add();
      else if (job.returnvalue) {
        const { warnings, ...settled } = job.returnvalue;
        for (const message of warnings) warn(settings, message);
        return settled as Settled<Result>;
      } else if (job.finishedOn) {
        if (!job.failedReason.startsWith(UNABLE))
          return { error: `The workers failed on this record: ${job.failedReason}` };
        throw new SumscopeError(`${job.failedReason} Mend that, and repeat the command to go on.`);
      } else if (!toldOfWorkers && !job.processedOn && Date.now() - since > ASK_FOR_WORKERS_MS) {
        toldOfWorkers = true;
        settings.onNote?.(`Waiting for workers. Start each with: sumscope worker ${option("queue", "ADDRESS")}`);
      }
      await unlessAborted(setTimeout(wait));
    }
  }

  return {
    window: WINDOW,
    async send(record, place, label) {
      const jobId = `r${createHash("sha256")
        .update(JSON.stringify([run, workDigest, place, record]))
        .digest("hex")
        .slice(0, 32)}`;
      const options = { jobId, attempts: TRIES, backoff: 1000, removeOnComplete: KEPT, removeOnFail: KEPT };
      const add = (): Promise<unknown> =>
        unlessAborted(queue.add(recipe.command, { recipe, workDigest, record, label }, options));
      outstanding.add(jobId);
      // What failed under an earlier try's workers gets a new chance.
      const earlier = await unlessAborted(queue.getJob(jobId));
      if (earlier?.finishedOn && !earlier.returnvalue) await unlessAborted(earlier.remove());
      await add();
      return { collect: () => collect(jobId, add), forget: () => forget(jobId) };
    },
    async close() {
      // Without a run folder, no one can come back for the rest.
      if (out === undefined) for (const jobId of outstanding) forget(jobId);
      if (connection.status === "ready")
        await Promise.race([Promise.all(removals), setTimeout(5000, 0, { ref: false })]);
      connection.disconnect();
    },
  };
}
