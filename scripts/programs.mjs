// Finds the programs, beside Node, that tests and benchmarks use.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const folders = (process.env.PATH ?? "").split(delimiter);

/** A program that is named in the variable is taken on trust, so that its tests fail, and do not skip, without it. */
export function findProgram(variable, ...names) {
  return process.env[variable] || names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
