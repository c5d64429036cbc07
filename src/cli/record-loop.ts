// Runs a record command at the terminal, printing each result as it comes.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { RecordCommand } from "../commands/command.ts";
import { noteRunFolder, printCsv, refuseIdleInput } from "../commands/output.ts";
import { inUnit } from "../commands/results.ts";
import { taskOf } from "../commands/task.ts";
import type { Observer } from "../observer.ts";
import { withSystem } from "../records/record.ts";
import { runBatch, WHOLE_INPUT } from "../runs/batch.ts";
import { labelOf } from "../runs/run-records.ts";
import { note, print } from "../terminal/output.ts";
import { failIfCutShort, tidyAfterSignal } from "./stopping.ts";
import { createTimeLeft } from "./time-left.ts";

/** Errors past this many are counted, and saved in a run folder, but not printed. */
const ERRORS_SHOWN = 100;

export async function runOnRecords(
  command: RecordCommand,
  files: string[],
  options: Parameters<RecordCommand["task"]>[0],
): Promise<void> {
  const task = await taskOf(command, options);
  const display = command.display(options, task);
  const [first = "-"] = files;
  refuseIdleInput(first);
  const input = (await command.input?.(files, options)) ?? first;
  const counts = { done: 0, failed: 0, failedBefore: 0, resumed: 0 };
  const timeLeft = createTimeLeft();
  const onProgress: Observer["onProgress"] = (name, share) => {
    if (name === WHOLE_INPUT) timeLeft.update(share);
    options.onProgress?.(name, share);
  };
  const { gate, printWhole } = display;
  const { out } = options;
  const { json, csv } = printWhole ? ({} as typeof options) : options;
  const forPerson = !json && !csv;
  if (out !== undefined) await tidyAfterSignal(out);

  async function* results(): AsyncGenerator<object> {
    const finished = gate || out !== undefined ? failIfCutShort() : undefined;
    const gating = { gated: gate && !gate.onUnread, onUnread: gate?.onUnread };
    for await (const outcome of runBatch(input, task, { ...options, onProgress, ...gating })) {
      if (outcome.resumed && counts.resumed++ === 0) note(`Resuming ${out}.`);
      if (outcome.resumed) timeLeft.restart();
      if (outcome.error !== undefined) {
        if (counts.failed++ < ERRORS_SHOWN) note(`error: ${outcome.where}: ${outcome.error}`);
        if (outcome.resumed) counts.failedBefore++;
        process.exitCode = 1;
        display.gatherFailure?.(outcome);
        if (forPerson && display.placeholder !== undefined) await print(display.placeholder);
        continue;
      }
      counts.done++;
      gate?.check(outcome.result, withSystem(labelOf(outcome), outcome));
      display.gather?.(outcome.result, labelOf(outcome));
      const text = json
        ? JSON.stringify(outcome.result)
        : forPerson && display.format?.(await inUnit(outcome.result), labelOf(outcome));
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
  if (csv) await printCsv(results());
  else for await (const _ of results());

  const conclusion = forPerson && counts.done > 0 && display.conclude?.();
  if (conclusion) await print(conclusion);
  const total = counts.done + counts.failed;
  if (counts.failed > 0 && total > 1) note(`${counts.failed} of ${total} records failed.`);
  if (counts.failedBefore > 0)
    note(`${counts.failedBefore} failed in an earlier try. Add --retry-failed to try them again.`);
  if (out !== undefined && existsSync(join(out, "manifest.json"))) noteRunFolder(out);
  if (counts.done > 0) await printWhole?.();
}
