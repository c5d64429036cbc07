import type { LoadOptions } from "../../models/load.ts";
import type { WorkerSettings } from "../../runs/queue-worker.ts";

export type WorkerOptions = Omit<WorkerSettings, "env"> & Pick<LoadOptions, "device" | "threads" | "memory">;

/** Works on the queue's records, of any run, until `signal` says to stop. */
export async function work({ device, threads, memory, ...options }: WorkerOptions): Promise<void> {
  const { serveQueue } = await import("../../runs/queue-worker.ts");
  const env = { SUMSCOPE_WORKER_MACHINE: JSON.stringify({ device, threads, memory }) };
  await serveQueue({ ...options, env });
}
