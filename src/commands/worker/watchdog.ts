// A thread that ends a worker's child process once the worker is gone. The main thread cannot: a record may hold it for
// minutes, and after that BullMQ would send the result, and its failure to send it, for ever.
import { workerData } from "node:worker_threads";
import { isRunning } from "../../runs/lock.ts";

const LOOK_MS = 500;

// Unix gives an orphan another parent. Windows does not.
setInterval(() => {
  if (process.ppid !== workerData || !isRunning(workerData)) process.kill(process.pid, "SIGKILL");
}, LOOK_MS);
