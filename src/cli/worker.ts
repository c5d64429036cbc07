import type { Command } from "commander";
import { type WorkerOptions, work } from "../commands/worker/worker.ts";
import { wholeNumber } from "./flags.ts";
import { addDeviceFlags } from "./model-flags.ts";
import { note, observer } from "./terminal.ts";

interface Flags extends Pick<WorkerOptions, "queue" | "device" | "threads" | "memory"> {
  lease: number;
}

export function define(command: Command): void {
  command
    .description("work on the records that commands with --queue hand out")
    .requiredOption("--queue <address>", "Redis or Valkey, as in redis://host:6379")
    .option("--lease <seconds>", "how long a dead worker keeps its record", wholeNumber(1), 30);
  addDeviceFlags(command).action(run);
}

async function run({ queue, device, threads, memory, lease }: Flags): Promise<void> {
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    // The same signal again ends the process at once.
    process.once(signal, () => {
      note("Stopping after the record at hand.");
      stop.abort();
    });
  }
  const processor = new URL("./worker-process.js", import.meta.url);
  await work({ processor, queue, device, threads, memory, leaseSeconds: lease, signal: stop.signal, ...observer() });
}
