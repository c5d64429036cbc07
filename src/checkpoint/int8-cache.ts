// Weights for 8-bit products are converted when a program first needs them, and kept: one file for each matrix.
import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { messageOf, SumscopeError } from "../errors.ts";
import { type Observer, startTask } from "../observer.ts";
import { sizeOf } from "../tensor/array.ts";
import { type Int8Files, type Operand, quantize, sizesOf } from "../tensor/int8.ts";
import { identityOf } from "./convert.ts";
import { replaceFile } from "./float-file.ts";
import { conversionCache } from "./hub-settings.ts";
import { readBytes } from "./weight-file.ts";

/** Raise it with any change to what `quantize` returns. */
const VERSION = 1;

export function int8Cache(observer: Observer): Int8Files {
  return async (operands) => {
    const missing = operands.filter((operand) => !isWhole(operand));
    const progress = missing.length > 0 ? startTask(observer, "converting weights") : undefined;
    for (const [i, operand] of missing.entries()) {
      // Another process may be converting the same model.
      if (!isWhole(operand)) convert(operand);
      progress?.((i + 1) / missing.length);
      await setImmediate();
    }
    return operands.map((operand) => realpathSync(pathOf(operand)));
  };
}

function pathOf({ at: { file, offset, shape }, transposed }: Operand): string {
  const name = `${offset}-${shape.join("x")}${transposed ? "-transposed" : ""}`;
  return join(conversionCache(), `${identityOf(file)}.int8-${VERSION}`, name);
}

function isWhole(operand: Operand): boolean {
  const { inner, columns } = sizesOf(operand);
  try {
    return statSync(pathOf(operand)).size === (4 + inner) * columns;
  } catch {
    return false;
  }
}

function convert(operand: Operand): void {
  const { file, offset, shape } = operand.at;
  const values = new Float32Array(readBytes(file, offset, 4 * sizeOf(shape)).buffer);
  const parts = quantize(values, operand).map(({ buffer }) => new Uint8Array(buffer));
  try {
    replaceFile(pathOf(operand), parts);
  } catch (error) {
    throw new SumscopeError(`${messageOf(error)}. Free some space for the 8-bit weights, or set SUMSCOPE_CACHE.`);
  }
}
