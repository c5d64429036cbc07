import { note } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { DEVICE } from "../common-options.ts";
import { text, whole } from "../options.ts";

export const command = wholeCommand({
  about: "work on the records that other commands hand to a queue",
  options: {
    queue: { ...text("Redis or Valkey, as in redis://host:6379", "<address>"), required: true },
    lease: { ...whole("how long a dead worker keeps its record", 1), value: "<seconds>", default: 30 },
    ...DEVICE,
  },
  async run({ lease, device, threads, memory, ...options }) {
    const stop = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM"] as const) {
      // The same signal again ends the process at once.
      process.once(signal, () => {
        note("Stopping after the record at hand.");
        stop.abort();
      });
    }
    const { serveQueue } = await import("../../runs/queue-worker.ts");
    const processor = new URL("./process.js", import.meta.url);
    const env = { SUMSCOPE_WORKER_MACHINE: JSON.stringify({ device, threads, memory }) };
    await serveQueue({ ...options, processor, env, leaseSeconds: lease, signal: stop.signal });
  },
});
