import { readAllRecords } from "../commands/run/all-records.ts";
import { saveRun, type WholeRun } from "../commands/run/whole-run.ts";
import { UsageError } from "../errors.ts";
import type { InputRecord } from "../records/record.ts";
import { checkRunFolder } from "../runs/run-folder.ts";
import { type RecordFlags, readOptionsOf } from "./flags.ts";
import { printCsv } from "./record-loop.ts";
import { noteRunFolder } from "./report.ts";
import { observer, print } from "./terminal.ts";

/** Reads the input of a command that needs all its records at once. `humanColumns` are the scores that it asks for. */
export function readWholeInput(input: string, flags: RecordFlags, humanColumns?: string[]): Promise<InputRecord[]> {
  if (input === "-" && process.stdin.isTTY) throw new UsageError("Name an input file, or pipe records in.");
  if (flags.out !== undefined) checkRunFolder(flags.out);
  return readAllRecords(input, { ...readOptionsOf(flags), limit: flags.limit, humanColumns, ...observer() });
}

/** Prints such a command's results, or `text` for a person, and writes its run folder if one was asked for. */
export async function deliver(flags: RecordFlags, run: WholeRun, text: string): Promise<void> {
  if (flags.csv) await printCsv(run.results);
  else await print(flags.json ? run.results.map((result) => JSON.stringify(result)).join("\n") : text);
  if (flags.out === undefined) return;
  await saveRun(flags.out, run, observer());
  noteRunFolder(flags.out);
}
