// Runs a record command at the terminal, printing each result as it comes.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { RecordCommand } from "../commands/command.ts";
import { noteRunFolder, refuseIdleInput } from "../commands/output.ts";
import { inUnit } from "../commands/results.ts";
import { taskOf } from "../commands/task.ts";
import type { Observer, Progress } from "../observer.ts";
import { withSystem } from "../records/record.ts";
import { labelOf, runBatch, WHOLE_INPUT } from "../runs/batch.ts";
import { duration } from "../stats/decimals.ts";
import { note, print } from "../terminal/output.ts";
import { failIfCutShort, tidyAfterSignal } from "./stopping.ts";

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
  let tellTimeLeft = timeLeftTeller();
  const onProgress: Observer["onProgress"] = (name, share) => {
    if (name === WHOLE_INPUT) tellTimeLeft(share);
    options.onProgress?.(name, share);
  };
  const { gate, printWhole } = display;
  const { out } = options;
  const { json, csv } = printWhole ? ({} as typeof options) : options;
  const forPerson = !json && !csv;
  if (out !== undefined) await tidyAfterSignal(out);

  async function run(addRow?: (result: object) => void): Promise<void> {
    failIfCutShort(gate !== undefined || out !== undefined);
    const gating = { gated: gate && !gate.onUnread, onUnread: gate?.onUnread };
    for await (const outcome of runBatch(input, task, { ...options, onProgress, ...gating })) {
      if (outcome.resumed && counts.resumed++ === 0) note(`Resuming ${out}.`);
      if (outcome.resumed) tellTimeLeft = timeLeftTeller();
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
      addRow?.(outcome.result);
    }
    const objection = gate?.objection();
    if (objection) {
      note(objection);
      process.exitCode = 1;
    }
    failIfCutShort(false);
  }
  await (csv ? (await import("../commands/export/csv.ts")).printCsv(run) : run());

  const conclusion = forPerson && counts.done > 0 && display.conclude?.();
  if (conclusion) await print(conclusion);
  const total = counts.done + counts.failed;
  if (counts.failed > 0 && total > 1) note(`${counts.failed} of ${total} records failed.`);
  if (counts.failedBefore > 0)
    note(`${counts.failedBefore} failed in an earlier try. Add --retry-failed to try them again.`);
  if (out !== undefined && existsSync(join(out, "manifest.json"))) noteRunFolder(out);
  if (counts.done > 0) await printWhole?.();
}

const FIRST_AFTER_SECONDS = 5;
const WORTH_SAYING_SECONDS = 60;
/** Each estimate waits this many times as long as the one before it. */
const SPACING = 4;

/** Says now and then how long a run has to go. The clock starts after the first record, which pays for loading. */
function timeLeftTeller(): Progress {
  let start: { share: number; at: number } | undefined;
  let due = FIRST_AFTER_SECONDS;
  return (share) => {
    const at = performance.now() / 1000;
    start ??= { share, at };
    const elapsed = at - start.at;
    if (elapsed < due || share <= start.share) return;
    due = SPACING * elapsed;
    const left = (elapsed * (1 - share)) / (share - start.share);
    if (left >= WORTH_SAYING_SECONDS)
      note(`${Math.floor(100 * share)}% of the records are done, with about ${duration(left)} to go.`);
  };
}
