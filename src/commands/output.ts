// What commands share in reading a whole input at the terminal, and in printing and saving what comes of it.

import { createHash } from "node:crypto";
import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, option, SumscopeError, UsageError } from "../errors.ts";
import { readAllRecords } from "../records/all-records.ts";
import { inputName } from "../records/bytes.ts";
import type { ReadOptions } from "../records/read.ts";
import type { InputRecord } from "../records/record.ts";
import { watchForUnread } from "../runs/gate.ts";
import type { RunDescription } from "../runs/manifest.ts";
import { saveStored } from "../runs/write-whole.ts";
import { note, observer, print } from "../terminal/output.ts";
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

/** As CSV or JSON Lines if that was asked for, and else `text`. */
export async function printResults(results: readonly object[], { json, csv }: Output, text: string): Promise<void> {
  if (csv) await (await import("./export/csv.ts")).printCsv((add) => results.forEach(add));
  else await print(json ? results.map((result) => JSON.stringify(result)).join("\n") : text);
}

/** Of a command whose results come from all its records at once. */
interface WholeRun {
  input: string;
  records: readonly object[];
  description: RunDescription;
  results: object[];
  /** Further JSON files, by name. */
  files?: Record<string, object>;
}

/** Prints the results, and writes their run folder if one was asked for. Only the same run may be saved there again. */
export async function deliver(run: WholeRun, options: Output, text: string): Promise<void> {
  const [{ input, records, description, results, files = {} }, { out }] = [run, options];
  await printResults(results, options, text);
  if (out === undefined) return;
  const digest = createHash("sha256");
  for (const record of records) digest.update(JSON.stringify(record));
  const identity = { input: inputName(input), inputDigest: digest.digest("hex"), ...description };
  const writer = await (await import("../runs/run-folder.ts")).openRunWriter(out, identity);
  try {
    for (const [i, result] of results.entries()) writer.put({ record: i + 1, where: input, result });
    for (const [name, value] of Object.entries(files)) saveStored(value, join(out, name));
    writer.finish({ records: records.length, results: results.length, errors: 0 });
    await concludeRun(out, observer());
  } finally {
    writer.close();
  }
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
