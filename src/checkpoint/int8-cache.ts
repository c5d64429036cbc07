// Weights for 8-bit products are converted when a program first needs them, and kept: one file for each matrix.
import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { messageOf, SumscopeError } from "../errors.ts";
import { type Observer, startTask } from "../observer.ts";
import { type Int8Files, type Operand, quantize, sizesOf } from "../tensor/int8.ts";
import { CACHE_ADVICE, isIntact, keyOf, placeInCache, seal } from "./own-cache.ts";
import { replaceFile } from "./partial-file.ts";
import { readStored } from "./weight-file.ts";

/** Raise it with any change to what `quantize` returns. */
const VERSION = 1;

export function int8Cache(observer: Observer): Int8Files {
  return async (operands) => {
    const files = operands.map((operand) => ({ operand, path: placeInCache(nameOf(operand), holds(operand)) }));
    const missing = files.filter(({ operand, path }) => !holds(operand)(path));
    const progress = missing.length > 0 ? startTask(observer, "converting weights") : undefined;
    for (const [i, { operand, path }] of missing.entries()) {
      // Another process may be converting the same model.
      if (!holds(operand)(path)) convert(operand, path);
      progress?.((i + 1) / missing.length);
      await setImmediate();
    }
    return files.map(({ path }) => realpathSync(path));
  };
}

function nameOf({ at: { file, offset, shape }, transposed }: Operand): string {
  return join(`${keyOf(file)}.int8-${VERSION}`, `${offset}-${shape.join("x")}${transposed ? "-transposed" : ""}`);
}

function holds(operand: Operand): (path: string) => boolean {
  const { inner, columns } = sizesOf(operand);
  return (path) => existsSync(path) && statSync(path).size === (4 + inner) * columns && isIntact(path);
}

function convert(operand: Operand, path: string): void {
  const parts = quantize(readStored(operand.at).data, operand).map(({ buffer }) => new Uint8Array(buffer));
  try {
    replaceFile(path, parts);
    seal(path);
  } catch (error) {
    throw new SumscopeError(`${messageOf(error)}. ${CACHE_ADVICE}`);
  }
}
