// What `fit` and `ground fit` share.
import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, SumscopeError } from "../errors.ts";
import { formatTable } from "./table.ts";

/** Refuses, before any slow work, a file that could not be saved after it. */
export function checkSavePath({ save, overwrite }: { save?: string; overwrite?: boolean }): void {
  if (save === undefined) return;
  if (existsSync(save) && !overwrite) {
    throw new SumscopeError(`${save} already exists. Name another file, or add --overwrite.`);
  }
  try {
    mkdirSync(dirname(save), { recursive: true });
    accessSync(dirname(save), constants.W_OK);
  } catch (error) {
    throw new SumscopeError(`Cannot write ${save} (${messageOf(error)}). Name another file.`);
  }
}

export function formatWeights({ intercept, weights }: { intercept: number; weights: Record<string, number> }): string {
  const terms = [...Object.entries(weights), ["(intercept)", intercept] as const];
  return formatTable([["feature", "weight"], ...terms.map(([name, weight]) => [name, weight.toPrecision(4)])]);
}
