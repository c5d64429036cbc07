// What the two ends of a queue share.
import { Redis } from "ioredis";
import { messageOf, SumscopeError, UsageError } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import type { InputRecord } from "../records/record.ts";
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
export async function memoryOf(redis: Redis): Promise<{ free: number; reserve: number }> {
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
