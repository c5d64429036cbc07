import { once } from "node:events";
import { messageOf } from "../../errors.ts";
import { type Observer, warn } from "../../observer.ts";
import type { Answer, Assignment } from "../../runs/queue.ts";
import { note } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { DEVICE } from "../common-options.ts";
import { type Checked, settingsOf, text, whole } from "../options.ts";

/** A record whose worker dies this often is itself the likely cause. */
const MOST_DEATHS = 3;

const OPTIONS = {
  queue: { ...text("Redis or Valkey, as in redis://host:6379", "<address>"), required: true },
  lease: { ...whole("how long a dead worker keeps its record", 1), value: "<seconds>", default: 30 },
  ...DEVICE,
};

export const command = wholeCommand({
  about: "work on the records that other commands hand to a queue",
  options: OPTIONS,
  run: serveQueue,
});

async function serveQueue(options: Checked<typeof OPTIONS> & Observer): Promise<void> {
  // The same signal again ends the process at once.
  const stopped = Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));
  const { Worker } = await import("bullmq");
  const { connect, FULL, isFullError, QUEUE_NAME } = await import("../../runs/queue.ts");
  const connection = await connect(options.queue, options);
  const env = { ...process.env, SUMSCOPE_WORKER_MACHINE: JSON.stringify(settingsOf(DEVICE, options)) };
  // In its own process group, so that Ctrl-C does not reach the record at hand. Windows would give that a window.
  const workerForkOptions = { env, detached: true, windowsHide: true };
  // Records are worked on in a child process, so that this one can renew their leases.
  const worker = new Worker<Assignment, Answer>(QUEUE_NAME, new URL("./process.js", import.meta.url), {
    connection,
    lockDuration: 1000 * options.lease,
    stalledInterval: 500 * options.lease,
    maxStalledCount: MOST_DEATHS - 1,
    runRetryDelay: 1000,
    workerForkOptions,
  });
  worker.on("active", ({ data }) => note(`${data.command}: ${data.label}`));
  worker.on("failed", (job, error) => warn(options, `${job?.data.label}: ${messageOf(error)}`));
  let toldOfFull = false;
  worker.on("completed", () => {
    toldOfFull = false;
  });
  worker.on("error", (error) => {
    // While Redis is away every command fails, which the connection has already said.
    if (connection.status !== "ready") return;
    if (!isFullError(error)) warn(options, messageOf(error));
    else if (!toldOfFull) warn(options, `${FULL}. Waiting for room.`);
    toldOfFull ||= isFullError(error);
  });
  note("Waiting for records. Stop with Ctrl-C.");

  await stopped;
  note("Stopping after the record at hand.");
  await worker.close(connection.status !== "ready");
  connection.disconnect();
}
