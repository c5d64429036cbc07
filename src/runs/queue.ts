// The queue: what its two ends share, and the end that hands records to workers.
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { messageOf, option, SumscopeError, UsageError } from "../errors.ts";
import { firstOfEach, type Observer, warn, warnerOf } from "../observer.ts";
import type { InputRecord } from "../records/record.ts";
import { digestOf } from "./manifest.ts";
import type { Settled } from "./task.ts";

/** The braces keep all its keys in one slot of a cluster, as BullMQ's scripts need. */
export const QUEUE_NAME = "{sumscope}";

/** Opens the message of a worker that cannot do a run's work at all, as opposed to one record's. */
export const UNABLE = "A worker cannot take this run: ";

export interface Assignment {
  command: string;
  options?: object;
  /** The worker's own must be the same, or its model or version differs. */
  workDigest: string;
  record: InputRecord;
  label: string;
}

export type Answer = Settled<object> & { warnings: string[] };

export const FULL = "Redis has reached its maxmemory. Raise that setting, or free some of what it holds";

export const isFullError = (error: unknown): boolean => /\bOOM command not allowed/.test(messageOf(error));

/** Of a Redis with a `maxmemory`, this much is kept free for the workers' results. */
const RESERVE = { share: 0.25, bytes: 64e6 };

/** In bytes. Without a `maxmemory`, what is free has no end and there is no reserve. */
async function memoryOf(redis: Redis): Promise<{ free: number; reserve: number }> {
  const info = await redis.info("memory");
  const [used, most] = [/^used_memory:(\d+)/m, /^maxmemory:(\d+)/m].map((line) => Number(line.exec(info)?.[1] ?? 0));
  return { free: (most || Infinity) - used, reserve: Math.min(RESERVE.share * most, RESERVE.bytes) };
}

const RETRY_MS = 500;

/** A server that is not there at the start is an error. One that goes away later is waited for. */
export async function connect(url: string, observer: Observer, mayMove = true): Promise<Redis> {
  if (!URL.canParse(url) || !/^rediss?:\/\/./.test(url)) {
    throw new UsageError("The queue must be the address of Redis or Valkey, such as redis://localhost:6379.");
  }
  // Without any password that the address holds.
  const { host } = new URL(url);
  let [state, cause] = ["starting" as "starting" | "up" | "down", ""];
  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (state === "starting" ? null : RETRY_MS),
  });
  redis.on("error", (error) => {
    cause ||= messageOf(error) || String((error as NodeJS.ErrnoException).code);
  });
  redis.on("reconnecting", () => {
    if (state === "up") warn(observer, `Lost the queue at ${host}. Waiting for it to come back.`);
    state = "down";
  });
  redis.on("ready", () => {
    if (state === "down") observer.onNote?.(`The queue at ${host} is back.`);
    state = "up";
  });
  try {
    await redis.connect();
    await redis.exists(QUEUE_NAME);
    return redis;
  } catch (error) {
    redis.disconnect();
    // A node of a cluster names the one that holds the queue's slot.
    const holder = /^MOVED \d+ (\S+)$/.exec(messageOf(error))?.[1];
    if (holder && mayMove) return connect(Object.assign(new URL(url), { host: holder }).href, observer, false);
    throw new SumscopeError(
      `Cannot reach the queue at ${host} (${cause || messageOf(error)}). Start Redis or Valkey there.`,
    );
  }
}

const WINDOW = 512;
const TRIES = 3;
const POLL_MS = { first: 2, most: 200 };
const ASK_FOR_WORKERS_MS = 3000;
/** What a run that never came back has left is dropped after a week. */
const KEPT = { age: 7 * 24 * 3600 };

export interface Dispatcher<Result> {
  /** How many records may be out at once. */
  window: number;
  /** Records are collected, and then forgotten, in the order in which they were sent. */
  send(record: InputRecord, place: number, label: string): Promise<Sent<Result>>;
  close(): Promise<void>;
}

type Sent<Result> = { collect(): Promise<Settled<Result>>; forget(): void };

/** A record that has been sent and not yet collected. It is `added` while Redis holds its job. */
interface Ticket {
  jobId: string;
  assignment: Assignment;
  added: boolean;
}

/** It asks after each job and listens to no events, so it misses nothing while Redis is away. */
export async function openDispatcher<Result>(
  address: string,
  work: Omit<Assignment, "record" | "label">,
  settings: Observer & { out?: string },
): Promise<Dispatcher<Result>> {
  const { out, signal } = settings;
  const connection = await connect(address, settings);
  // BullMQ would keep its last 10,000 events, with a copy of each result in them.
  const streams = { events: { maxLen: 1 } };
  const queue = new Queue<Assignment, Answer>(QUEUE_NAME, { connection, streams }).on("error", () => {});
  await queue.trimEvents(streams.events.maxLen);
  // A run that is resumed gives its records the same ids, and so finds what workers finished in the meantime.
  const run = out === undefined ? randomUUID() : resolve(out);
  const tickets: Ticket[] = [];
  const removals = new Set<Promise<unknown>>();
  const [noteOnce, warnOnce] = [firstOfEach(settings.onNote), firstOfEach(warnerOf(settings))];
  let limited = (await memoryOf(connection)).reserve > 0;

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

  /** Returns false if Redis has no room for it. The record that is awaited may use the reserve. */
  async function add(ticket: Ticket): Promise<boolean> {
    if (limited && ticket !== tickets[0]) {
      const { free, reserve } = await unlessAborted(memoryOf(connection));
      if (free < reserve) return false;
    }
    const options = { jobId: ticket.jobId, attempts: TRIES, backoff: 1000, removeOnComplete: KEPT, removeOnFail: KEPT };
    return unlessAborted(queue.add(work.command, ticket.assignment, options)).then(
      () => true,
      (error: unknown) => (isFullError(error) ? false : Promise.reject(error)),
    );
  }

  /** What Redis has no room for waits here, until results have been collected. */
  async function handOver(): Promise<void> {
    for (const ticket of tickets.filter(({ added }) => !added)) {
      ticket.added = await add(ticket);
      if (!ticket.added) return warnOnce("Redis is near its maxmemory, so fewer records are out at once.");
    }
  }

  /** In a full Redis no worker can take or finish the record that is awaited, so later ones make way for it. */
  async function makeRoom(): Promise<void> {
    await unlessAborted(Promise.all(removals));
    const { free, reserve } = await unlessAborted(memoryOf(connection));
    limited = reserve > 0;
    const [awaited, ...rest] = tickets;
    if (awaited.added && free > reserve / 2) return;
    const later = rest.filter(({ added }) => added);
    if (later.length === 0 && (free <= 0 || !awaited.added))
      throw new SumscopeError(`${FULL}, and repeat the command to go on.`);
    for (const ticket of later.slice(later.length >> 1)) withdraw(ticket);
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
      } else if (!job.processedOn && Date.now() - since > ASK_FOR_WORKERS_MS) {
        noteOnce(`Waiting for workers. Start each with: sumscope worker ${option("queue", "ADDRESS")}`);
      }
      await handOver();
      if (wait === POLL_MS.most) await makeRoom();
      await unlessAborted(setTimeout(wait));
    }
  }

  return {
    window: WINDOW,
    async send(record, place, label) {
      const jobId = `r${digestOf([run, work.workDigest, place, record], 32)}`;
      const earlier = await unlessAborted(queue.getJob(jobId));
      // What failed under an earlier try's workers gets a new chance.
      const failed = earlier?.finishedOn && !earlier.returnvalue?.result;
      if (failed) await unlessAborted(earlier.remove());
      const ticket = { jobId, assignment: { ...work, record, label }, added: !!earlier && !failed };
      tickets.push(ticket);
      await handOver();
      return { collect: () => collect(ticket), forget: () => withdraw(tickets.shift() as Ticket) };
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
