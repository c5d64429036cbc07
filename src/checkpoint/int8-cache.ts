// Weights for 8-bit products are converted when a program first needs them, and kept: one file for each matrix.
import { realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Observer, type Progress, startTask } from "../observer.ts";
import { type Int8Files, type Operand, quantize, sizesOf } from "../tensor/int8.ts";
import { cachedFile, keyOf } from "./own-cache.ts";
import { readStored } from "./weight-file.ts";

/** Raise it with any change to what `quantize` returns. */
const VERSION = 1;

export function int8Cache(observer: Observer): Int8Files {
  return async (operands) => {
    const paths: string[] = [];
    let progress: Progress | undefined;
    for (const operand of operands) {
      const { inner, columns } = sizesOf(operand);
      const fits = (path: string): boolean => statSync(path).size === (4 + inner) * columns;
      function parts(): Uint8Array[] {
        progress ??= startTask(observer, "converting weights");
        return quantize(readStored(operand.at).data, operand).map(({ buffer }) => new Uint8Array(buffer));
      }
      const failure = `Cannot convert ${operand.at.file} to 8-bit integers`;
      paths.push(realpathSync(await cachedFile(nameOf(operand), { fits, parts, failure }, observer)));
      progress?.(paths.length / operands.length);
    }
    return paths;
  };
}

function nameOf({ at: { file, offset, shape }, transposed }: Operand): string {
  return join(`${keyOf(file)}.int8-${VERSION}`, `${offset}-${shape.join("x")}${transposed ? "-transposed" : ""}`);
}
