import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../errors.ts";
import type { csvLines } from "../jobs/export/csv.ts";
import { runBatch, WHOLE_INPUT } from "../jobs/run/batch.ts";
import type { BatchTask } from "../jobs/run/task.ts";
import type { Observer } from "../observer.ts";
import { releaseLocks } from "../runs/lock.ts";
import { labelOf } from "../runs/run-records.ts";
import { type RecordFlags, readOptionsOf } from "./flags.ts";
import { noteRunFolder } from "./report.ts";
import { note, observer, print } from "./terminal.ts";
import { createTimeLeft } from "./time-left.ts";

/** How a command shows its results. */
export interface Display<Result> {
  /** Sees each result, whatever is printed. */
  gather?(result: Result, label: string): void;
  /** The result for a person. Not called with `--json` or `--csv`. */
  format?(result: Result, label: string): string;
  /** Printed for a person after the last record, if any succeeded. */
  conclude?(): string;
}

/** Errors past this many are counted, and saved with `--out`, but not printed. */
const ERRORS_SHOWN = 100;

/** Runs a command over its input, printing and saving each result as it comes. Returns how many there were. */
export async function runOnRecords<Result extends object>(
  input: string,
  flags: RecordFlags,
  task: BatchTask<Result>,
  display: Display<Result>,
): Promise<number> {
  if (input === "-" && process.stdin.isTTY) throw new UsageError("Name an input file, or pipe text in.");
  if (flags.out !== undefined) stopTidily(flags.out);
  const counts = { done: 0, failed: 0, resumed: 0 };
  const timeLeft = createTimeLeft();
  const terminal = observer();
  const onProgress: Observer["onProgress"] = (name, share) => {
    if (name === WHOLE_INPUT) timeLeft.update(share);
    terminal.onProgress?.(name, share);
  };
  const { out, limit, shard, queue } = flags;

  async function* results(): AsyncGenerator<Result> {
    const options = { ...readOptionsOf(flags), out, limit, shard, queue, ...terminal, onProgress };
    for await (const outcome of runBatch(input, task, options)) {
      if (outcome.resumed && counts.resumed++ === 0) note(`Resuming ${out}.`);
      if (outcome.resumed) timeLeft.restart();
      if (outcome.error !== undefined) {
        if (counts.failed++ < ERRORS_SHOWN) note(`error: ${outcome.where}: ${outcome.error}`);
        process.exitCode = 1;
        continue;
      }
      counts.done++;
      display.gather?.(outcome.result, labelOf(outcome));
      const text = flags.json
        ? JSON.stringify(outcome.result)
        : !flags.csv && display.format?.(outcome.result, labelOf(outcome));
      if (text) await print(text);
      yield outcome.result;
    }
  }
  if (flags.csv) await printCsv(results());
  else for await (const _ of results());

  const conclusion = !flags.json && !flags.csv && counts.done > 0 && display.conclude?.();
  if (conclusion) await print(conclusion);
  const total = counts.done + counts.failed;
  if (counts.failed > 0 && total > 1) note(`${counts.failed} of ${total} records failed.`);
  if (out !== undefined && existsSync(join(out, "manifest.json"))) noteRunFolder(out);
  return counts.done;
}

export async function printCsv(...parameters: Parameters<typeof csvLines>): Promise<void> {
  for await (const line of (await import("../jobs/export/csv.ts")).csvLines(...parameters)) await print(line);
}

/** Each result is written whole before any handler can run, so there is only the lock to put away. */
function stopTidily(out: string): void {
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    process.once(signal, () => {
      releaseLocks();
      note(`Stopped. What is finished is in ${out}; repeat the command to go on.`);
      process.kill(process.pid, signal);
    });
  }
}
