// Hands records to workers. It asks after each job and listens to no events, so it misses nothing while Redis is away.
import { createHash, randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Queue } from "bullmq";
import { option, SumscopeError } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import type { Settled } from "./outcome.ts";
import {
  type Answer,
  type Assignment,
  connect,
  FULL,
  isFullError,
  QUEUE_NAME,
  type Recipe,
  UNABLE,
} from "./queue-connection.ts";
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

/** A record that has been sent and not yet collected. It is `added` while Redis holds its job. */
interface Ticket {
  jobId: string;
  assignment: Assignment;
  added: boolean;
}

export async function openDispatcher<Result>(settings: QueueSettings): Promise<Dispatcher<Result>> {
  const { recipe, workDigest, out, signal } = settings;
  const connection = await connect(settings.queue, settings);
  const queue = new Queue<Assignment, Answer>(QUEUE_NAME, { connection }).on("error", () => {});
  // A run that is resumed gives its records the same ids, and so finds what workers finished in the meantime.
  const run = out === undefined ? randomUUID() : resolve(out);
  const tickets: Ticket[] = [];
  /** How many of the first tickets Redis is given. It shrinks when Redis is full, and grows as results come in. */
  let room = WINDOW;
  const removals = new Set<Promise<unknown>>();
  let [toldOfWorkers, toldOfFull] = [false, false];

  /** A command waits for as long as Redis is away, but not once the run is aborted. */
  function unlessAborted<T>(command: Promise<T>): Promise<T> {
    signal?.throwIfAborted();
    return new Promise((done, fail) => {
      const abort = (): void => fail(signal?.reason);
      signal?.addEventListener("abort", abort);
      command.then(done, fail).finally(() => signal?.removeEventListener("abort", abort));
    });
  }

  function withdraw(ticket: Ticket): void {
    ticket.added = false;
    const removal = queue
      .remove(ticket.jobId)
      .catch(() => {})
      .finally(() => removals.delete(removal));
    removals.add(removal);
  }

  /** Returns false if Redis has no room for what the command writes. */
  const fits = (command: Promise<unknown>): Promise<boolean> =>
    unlessAborted(command).then(
      () => true,
      (error: unknown) => (isFullError(error) ? false : Promise.reject(error)),
    );

  function shrinkTo(records: number): void {
    if (!toldOfFull) warn(settings, `${FULL}. Until then, fewer records are out at once.`);
    toldOfFull = true;
    room = Math.min(room, records);
  }

  async function handOver(): Promise<void> {
    for (const [place, ticket] of tickets.slice(0, room).entries()) {
      const options = {
        jobId: ticket.jobId,
        attempts: TRIES,
        backoff: 1000,
        removeOnComplete: KEPT,
        removeOnFail: KEPT,
      };
      ticket.added ||= await fits(queue.add(recipe.command, ticket.assignment, options));
      if (ticket.added) continue;
      if (place > 0) shrinkTo(place);
      return;
    }
  }

  /** A full Redis lets no worker take a job, so the later half of the records make way for the one that is awaited. */
  async function makeRoom(): Promise<void> {
    await unlessAborted(Promise.all(removals));
    // It would write nothing, but Redis refuses it when full.
    if (await fits(connection.set(queue.toKey("absent"), "", "XX"))) return;
    const later = tickets.slice(1).filter(({ added }) => added);
    if (later.length === 0) throw new SumscopeError(`${FULL}, and repeat the command to go on.`);
    const withdrawn = later.slice(later.length >> 1);
    shrinkTo(tickets.indexOf(withdrawn[0]));
    for (const ticket of withdrawn) withdraw(ticket);
  }

  async function collect(ticket: Ticket): Promise<Settled<Result>> {
    const since = Date.now();
    for (let wait = POLL_MS.first; ; wait = Math.min(POLL_MS.most, 2 * wait)) {
      const job = await unlessAborted(queue.getJob(ticket.jobId));
      if (!job) ticket.added = false;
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
      if (wait === POLL_MS.most) await makeRoom();
      await handOver();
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
      const earlier = await unlessAborted(queue.getJob(jobId));
      // What failed under an earlier try's workers gets a new chance.
      const failed = earlier?.finishedOn && !earlier.returnvalue?.result;
      if (failed) await unlessAborted(earlier.remove());
      const ticket = { jobId, assignment: { recipe, workDigest, record, label }, added: !!earlier && !failed };
      tickets.push(ticket);
      await handOver();
      function forget(): void {
        withdraw(tickets.shift() as Ticket);
        room = Math.min(WINDOW, room + 1);
      }
      return { collect: () => collect(ticket), forget };
    },
    async close() {
      // Without a run folder, no one can come back for the rest.
      if (out === undefined) for (const ticket of tickets) withdraw(ticket);
      if (connection.status === "ready")
        await Promise.race([Promise.all(removals), setTimeout(5000, 0, { ref: false })]);
      connection.disconnect();
    },
  };
}
