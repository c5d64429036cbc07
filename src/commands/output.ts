// What commands share in reading a whole input at the terminal, and in printing and saving what comes of it.

import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, option, SumscopeError, UsageError } from "../errors.ts";
import { readAllRecords } from "../records/all-records.ts";
import type { ReadOptions } from "../records/read.ts";
import type { InputRecord } from "../records/record.ts";
import { watchForUnread } from "../runs/gate.ts";
import type { WholeRun } from "../runs/whole-run.ts";
import { note, observer, print, printable } from "../terminal/output.ts";
import type { OUTPUT, SAVING } from "./common-options.ts";
import type { Given } from "./options.ts";
import { concludeRun } from "./report/conclude.ts";

type Output = Given<typeof OUTPUT>;

export function refuseIdleInput(input: string): void {
  if (input === "-" && process.stdin.isTTY) throw new UsageError("Name an input file, or pipe records in.");
}

/** For a command that needs all its records at once. Its run folder, if any, is checked first. */
export async function readWholeInput(input: string, options: ReadOptions & Output): Promise<InputRecord[]> {
  refuseIdleInput(input);
  if (options.out !== undefined) (await import("../runs/run-folder.ts")).checkRunFolder(options.out);
  const { onUnread } = await watchForUnread(input, observer());
  return readAllRecords(input, { ...observer(), ...options, onUnread });
}

export async function printCsv(results: AsyncIterable<object> | Iterable<object>, rows?: string): Promise<void> {
  for await (const line of (await import("./export/csv.ts")).csvLines(results, rows)) {
    await print(process.stdout.isTTY ? printable(line) : line);
  }
}

/** As CSV or JSON Lines if that was asked for, and else `text`. */
export function printResults(results: readonly object[], { json, csv }: Output, text: string): Promise<void> {
  return csv ? printCsv(results) : print(json ? results.map((result) => JSON.stringify(result)).join("\n") : text);
}

/** Prints a whole input's results, and writes its run folder if one was asked for. */
export async function deliver(run: WholeRun, options: Output, text: string): Promise<void> {
  const { out } = options;
  await printResults(run.results, options, text);
  if (out === undefined) return;
  await (await import("../runs/whole-run.ts")).saveRun(out, run, () => concludeRun(out, observer()));
  noteRunFolder(out);
}

/** Names a finished run's report, or its folder if it has none. */
export function noteRunFolder(folder: string): void {
  const path = join(folder, "report.html");
  note(`Wrote ${existsSync(path) ? path : folder}`);
}

/** For the end of a command that added to a folder. */
export async function refreshReport(folder: string): Promise<void> {
  if (await concludeRun(folder, observer())) noteRunFolder(folder);
}

/** Refuses, before any slow work, a file that could not be saved after it. */
export function checkSavePath({ save, overwrite }: Given<typeof SAVING>): void {
  if (save === undefined) return;
  if (existsSync(save) && !overwrite) {
    throw new SumscopeError(`${save} already exists. Name another file, or add ${option("overwrite")}.`);
  }
  try {
    mkdirSync(dirname(save), { recursive: true });
    accessSync(dirname(save), constants.W_OK);
  } catch (error) {
    throw new SumscopeError(`Cannot write ${save} (${messageOf(error)}). Name another file.`);
  }
}
