import { existsSync } from "node:fs";
import { join } from "node:path";
import type { csvLines } from "../commands/export/csv.ts";
import { runBatch, WHOLE_INPUT } from "../commands/run/batch.ts";
import type { BatchTask } from "../commands/run/task.ts";
import { UsageError } from "../errors.ts";
import type { Observer } from "../observer.ts";
import { inUnit } from "../records/offsets.ts";
import { labelOf } from "../runs/run-records.ts";
import { type RecordFlags, readOptionsOf } from "./flags.ts";
import type { Gate } from "./gate.ts";
import { noteRunFolder } from "./report.ts";
import { failIfCutShort, tidyAfterSignal } from "./stopping.ts";
import { note, observer, print, printable } from "./terminal.ts";
import { createTimeLeft } from "./time-left.ts";

/** How a command shows and judges its results. */
export interface Display<Result> {
  gate?: Gate<Result>;
  /** Sees each result, whatever is printed. */
  gather?(result: Result, label: string): void;
  /** The result for a person. Not called with `--json` or `--csv`. */
  format?(result: Result, label: string): string;
  /** Printed in place of `format` for a record that failed, where each line stands for one record. */
  placeholder?: string;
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
  display: Display<NoInfer<Result>>,
): Promise<number> {
  if (input === "-" && process.stdin.isTTY) throw new UsageError("Name an input file, or pipe text in.");
  const counts = { done: 0, failed: 0, failedBefore: 0, resumed: 0 };
  const timeLeft = createTimeLeft();
  const terminal = observer();
  const onProgress: Observer["onProgress"] = (name, share) => {
    if (name === WHOLE_INPUT) timeLeft.update(share);
    terminal.onProgress?.(name, share);
  };
  const { out, retryFailed, limit, shard, queue, offsets } = flags;
  const { gate } = display;
  const forPerson = !flags.json && !flags.csv;
  const options = {
    ...readOptionsOf(flags),
    out,
    retryFailed,
    limit,
    shard,
    queue,
    offsets,
    gated: !!gate,
    ...terminal,
    onProgress,
  };
  if (out !== undefined) await tidyAfterSignal(out);

  async function* results(): AsyncGenerator<Result> {
    const finished = gate || out !== undefined ? failIfCutShort() : undefined;
    for await (const outcome of runBatch(input, task, options)) {
      if (outcome.resumed && counts.resumed++ === 0) note(`Resuming ${out}.`);
      if (outcome.resumed) timeLeft.restart();
      if (outcome.error !== undefined) {
        if (counts.failed++ < ERRORS_SHOWN) note(`error: ${outcome.where}: ${outcome.error}`);
        if (outcome.resumed) counts.failedBefore++;
        process.exitCode = 1;
        if (forPerson && display.placeholder !== undefined) await print(display.placeholder);
        continue;
      }
      counts.done++;
      gate?.check(outcome.result, labelOf(outcome));
      display.gather?.(outcome.result, labelOf(outcome));
      const text = flags.json
        ? JSON.stringify(outcome.result)
        : forPerson && display.format?.(inUnit(outcome.result), labelOf(outcome));
      if (text) await print(text);
      yield outcome.result;
    }
    const objection = gate?.objection();
    if (objection) {
      note(objection);
      process.exitCode = 1;
    }
    finished?.();
  }
  if (flags.csv) await printCsv(results());
  else for await (const _ of results());

  const conclusion = forPerson && counts.done > 0 && display.conclude?.();
  if (conclusion) await print(conclusion);
  const total = counts.done + counts.failed;
  if (counts.failed > 0 && total > 1) note(`${counts.failed} of ${total} records failed.`);
  if (counts.failedBefore > 0)
    note(`${counts.failedBefore} failed in an earlier try. Add --retry-failed to try them again.`);
  if (out !== undefined && existsSync(join(out, "manifest.json"))) noteRunFolder(out);
  return counts.done;
}

export async function printCsv(...parameters: Parameters<typeof csvLines>): Promise<void> {
  for await (const line of (await import("../commands/export/csv.ts")).csvLines(...parameters)) {
    await print(process.stdout.isTTY ? printable(line) : line);
  }
}
