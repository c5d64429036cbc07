// Weights that the engine cannot read in place are rewritten once, as 32-bit safetensors in a cache.
import { createHash } from "node:crypto";
import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { basename, join } from "node:path";
import { messageOf, SumscopeError } from "../errors.ts";
import { type Observer, type Progress, startTask } from "../observer.ts";
import { sizeOf } from "../tensor/array.ts";
import { ownCaches } from "./hub-settings.ts";
import { claimPartialFile, finishCachedFile, isWritable } from "./partial-file.ts";
import { indexSafetensors, safetensorsHeader } from "./safetensors.ts";
import { extentOf, type FloatType, isRowMajor, readBytes, type TensorEntry, type TensorIndex } from "./weight-file.ts";

export interface WeightFile {
  path: string;
  index: TensorIndex;
}

/** The file itself if its tensors are plain 32-bit floats, and otherwise its converted copy. */
export async function asFloat32({ path, index }: WeightFile, observer: Observer): Promise<WeightFile> {
  if ([...index.values()].every((entry) => entry.type === "F32" && isRowMajor(entry))) return { path, index };

  const copy = placeInCache(`${keyOf(path)}.safetensors`, isWhole);
  if (!isWhole(copy)) {
    await writeCopy({ path, index }, copy, startTask(observer, "converting weights")).catch((error: unknown) => {
      throw new SumscopeError(
        `Cannot convert ${path} to 32-bit floats: ${messageOf(error)}. Set SUMSCOPE_CACHE to a folder that can be written and has room.`,
      );
    });
  }
  return { path: copy, index: indexSafetensors(copy) };
}

/** Where a whole conversion lies, or else where one can be written. */
export function placeInCache(name: string, isWhole: (path: string) => boolean): string {
  const folders = ownCaches();
  return (
    folders.map((folder) => join(folder, name)).find(isWhole) ?? join(folders.find(isWritable) ?? folders[0], name)
  );
}

/** A blob of the Hub is named by its SHA-256, which still holds once the cache is copied into an image or mounted. */
export function keyOf(path: string): string {
  const file = realpathSync(path);
  if (/^[0-9a-f]{64}$/.test(basename(file))) return basename(file).slice(0, 32);
  const { size, mtimeMs, ctimeMs } = statSync(file);
  return createHash("sha256")
    .update(JSON.stringify([file, size, mtimeMs, ctimeMs]))
    .digest("hex")
    .slice(0, 32);
}

function isWhole(copy: string): boolean {
  try {
    return existsSync(copy) && indexSafetensors(copy).size > 0;
  } catch {
    return false;
  }
}

async function writeCopy({ path, index }: WeightFile, copy: string, progress: Progress): Promise<void> {
  const firstNames = new Map<TensorEntry, string>();
  const aliases: Record<string, string> = {};
  for (const [name, entry] of index) {
    const first = firstNames.get(entry);
    if (first === undefined) firstNames.set(entry, name);
    else aliases[name] = first;
  }
  const partial = claimPartialFile(copy);
  const output = await open(partial, "w");
  try {
    const shapes = new Map([...firstNames].map(([{ shape }, name]) => [name, shape]));
    await output.appendFile(safetensorsHeader(shapes, aliases));
    for (const [i, entry] of [...firstNames.keys()].entries()) {
      await output.appendFile(new Uint8Array(readFloats(path, entry).buffer));
      progress((i + 1) / firstNames.size);
    }
    await output.sync();
    await output.close();
    finishCachedFile(partial, copy);
  } finally {
    await output.close();
    rmSync(partial, { force: true });
  }
}

/** A tensor's values in row-major order. */
function readFloats(path: string, entry: TensorEntry): Float32Array {
  const values = DECODERS[entry.type](readBytes(path, entry.offset, extentOf(entry)).buffer);
  if (isRowMajor(entry)) return values;
  return new Float32Array(sizeOf(entry.shape)).map((_, element) => {
    let [rest, at] = [element, 0];
    for (let axis = entry.shape.length - 1; axis >= 0; axis--) {
      at += (rest % entry.shape[axis]) * entry.strides[axis];
      rest = Math.floor(rest / entry.shape[axis]);
    }
    return values[at];
  });
}

let halves: Float32Array | undefined;

const DECODERS: Record<FloatType, (bytes: ArrayBufferLike) => Float32Array> = {
  F64: (bytes) => new Float32Array(new Float64Array(bytes)),
  F32: (bytes) => new Float32Array(bytes),
  F16(bytes) {
    halves ??= new Float32Array(1 << 16).map((_, bits) => halfValue(bits));
    const values = new Float32Array(new Uint16Array(bytes));
    for (let i = 0; i < values.length; i++) values[i] = halves[values[i]];
    return values;
  },
  // A bfloat16 is the upper half of a float32.
  BF16(bytes) {
    const bits = new Uint32Array(new Uint16Array(bytes));
    for (let i = 0; i < bits.length; i++) bits[i] <<= 16;
    return new Float32Array(bits.buffer);
  },
};

/** IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction. */
function halfValue(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}
