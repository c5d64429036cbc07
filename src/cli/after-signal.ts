// The entry point of the process that tidies up after a run that a signal ended. Its input closes when that run ends.
import { once } from "node:events";
import { removeLockOf } from "../runs/lock.ts";
import { note } from "../terminal/output.ts";

const [pid, folder] = process.argv.slice(2);
const ended = once(process.stdin.resume(), "close");

// Ctrl-C and job schedulers signal both processes. Speaking at once keeps the note ahead of the shell's prompt.
await Promise.race([ended, ...["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => once(process, signal))]);
process.stderr.on("error", () => {});
note(`Stopped. What is finished is in ${folder}; repeat the command to go on.`);
await ended;
removeLockOf(Number(pid), folder);
