// How a command ends before its work is done: because its output is gone, or by a signal.
import { fileURLToPath } from "node:url";
import { codeOf, messageOf, SumscopeError } from "../errors.ts";
import { note } from "../terminal/output.ts";

let mustFinish = false;

/** Says whether, from now on, a closed pipe is a failure. */
export function failIfCutShort(isFailure: boolean): void {
  mustFinish = isFailure;
}

/** Ends the process once its output cannot be written. `fail` reports an error and gives the exit code. */
export function stopWithOutput(fail: (error: Error) => number): void {
  process.stdout.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") {
      const advice = "Free some room there, or send it elsewhere.";
      process.exit(fail(new SumscopeError(`Cannot write the output (${messageOf(error)}). ${advice}`)));
    }
    // A reader such as `head` may close the pipe early, which by itself is no failure.
    if (!mustFinish) process.exit();
    note("error: The output was closed before every record was done. Send it to a file, or read it to its end.");
    process.exit(1);
  });
  // The work goes on without its notes.
  process.stderr.on("error", () => {});
}

/**
 * A handler would run only once the record at hand lets go of the event loop, which may take minutes. So a signal ends
 * this process at once, which a run folder survives, and a small process that outlives it tidies up.
 */
export async function tidyAfterSignal(folder: string): Promise<void> {
  const { spawn } = await import("node:child_process");
  const script = fileURLToPath(new URL("./after-signal.js", import.meta.url));
  const child = spawn(process.execPath, [script, String(process.pid), folder], {
    stdio: ["pipe", "ignore", "inherit"],
  });
  // Without it the lock is void all the same, and the next run removes it.
  child.on("error", () => {}).unref();
  process.on("exit", () => child.kill("SIGKILL"));
}
