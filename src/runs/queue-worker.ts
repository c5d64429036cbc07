import { Worker } from "bullmq";
import { messageOf } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import { type Answer, type Assignment, connect, FULL, isFullError, QUEUE_NAME } from "./queue-connection.ts";

/** A record whose worker dies this often is itself the likely cause. */
const MOST_DEATHS = 3;

export interface WorkerSettings extends Observer {
  queue: string;
  /** A module whose default export does one assignment. It runs in a child process, so this one can renew leases. */
  processor: URL;
  /** Reaches that process as its environment. */
  env: Record<string, string>;
  /** How long a dead worker keeps its record. */
  leaseSeconds: number;
  /** Ends the work, once the record at hand is done. */
  signal: AbortSignal;
}

export async function serveQueue(settings: WorkerSettings): Promise<void> {
  const { processor, env, leaseSeconds, signal, onNote } = settings;
  const connection = await connect(settings.queue, settings);
  // In its own process group, so that Ctrl-C does not reach the record at hand. Windows would give that a window.
  const workerForkOptions = { env: { ...process.env, ...env }, detached: true, windowsHide: true };
  const worker = new Worker<Assignment, Answer>(QUEUE_NAME, processor, {
    connection,
    lockDuration: 1000 * leaseSeconds,
    stalledInterval: 500 * leaseSeconds,
    maxStalledCount: MOST_DEATHS - 1,
    runRetryDelay: 1000,
    workerForkOptions,
  });
  worker.on("active", ({ data }) => onNote?.(`${data.command}: ${data.label}`));
  worker.on("failed", (job, error) => warn(settings, `${job?.data.label}: ${messageOf(error)}`));
  let toldOfFull = false;
  worker.on("completed", () => {
    toldOfFull = false;
  });
  worker.on("error", (error) => {
    // While Redis is away every command fails, which the connection has already said.
    if (connection.status !== "ready") return;
    if (!isFullError(error)) warn(settings, messageOf(error));
    else if (!toldOfFull) warn(settings, `${FULL}. Waiting for room.`);
    toldOfFull ||= isFullError(error);
  });
  onNote?.("Waiting for records. Stop with Ctrl-C.");

  await new Promise((stop) => (signal.aborted ? stop(undefined) : signal.addEventListener("abort", stop)));
  await worker.close(connection.status !== "ready");
  connection.disconnect();
}
