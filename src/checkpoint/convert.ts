// Weights that the engine cannot read in place are rewritten once, as 32-bit safetensors in a cache.
import { createHash } from "node:crypto";
import { existsSync, realpathSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { basename, join, sep } from "node:path";
import { messageOf, SumscopeError } from "../errors.ts";
import { type Observer, type Progress, startTask } from "../observer.ts";
import { sizeOf } from "../tensor/array.ts";
import { ownCaches } from "./hub-settings.ts";
import { claimPartialFile, finishCachedFile, isWritable } from "./partial-file.ts";
import { indexSafetensors, safetensorsHeader } from "./safetensors.ts";
import { isIntact, seal } from "./seal.ts";
import { extentOf, type FloatType, isRowMajor, readBytes, type TensorEntry, type TensorIndex } from "./weight-file.ts";

export interface WeightFile {
  path: string;
  index: TensorIndex;
}

/** A tensor whose values are read, or worked out, only when it is written. */
export interface LazyTensor {
  shape: readonly number[];
  values(): Float32Array | Promise<Float32Array>;
}

/** Each file itself if its tensors are plain 32-bit floats, and otherwise its converted copy. */
export async function asFloat32(files: readonly WeightFile[], observer: Observer): Promise<WeightFile[]> {
  const readable: WeightFile[] = [];
  for (const { path, index } of files) {
    const isPlain = [...index.values()].every((entry) => entry.type === "F32" && isRowMajor(entry));
    const lazy = (entry: TensorEntry): LazyTensor => ({ shape: entry.shape, values: () => readFloats(path, entry) });
    const work = { task: "converting weights", failure: `Cannot convert ${path} to 32-bit floats` };
    readable.push(
      isPlain ? { path, index } : await cachedFloats(`${keyOf(path)}.safetensors`, index, lazy, work, observer),
    );
  }
  return readable;
}

/** A file in the cache, which is written unless it is there. Names that have the same source share one tensor. */
export async function cachedFloats<Source>(
  file: string,
  sources: ReadonlyMap<string, Source>,
  lazy: (source: Source) => LazyTensor,
  { task, failure }: { task: string; failure: string },
  observer: Observer,
): Promise<WeightFile> {
  const path = placeInCache(file, isWhole);
  if (!isWhole(path)) {
    await writeFloats(path, sources, lazy, startTask(observer, task)).catch((error: unknown) => {
      observer.signal?.throwIfAborted();
      throw new SumscopeError(
        `${failure}: ${messageOf(error)}. Set SUMSCOPE_CACHE to a folder that can be written and has room.`,
      );
    });
  }
  return { path, index: indexSafetensors(path) };
}

/** Where a whole conversion lies, or else where one can be written. */
export function placeInCache(name: string, isWhole: (path: string) => boolean): string {
  const folders = ownCaches();
  return (
    folders.map((folder) => join(folder, name)).find(isWhole) ?? join(folders.find(isWritable) ?? folders[0], name)
  );
}

/** Our own conversions, and the Hub's files where it has no blobs. Their names say what they hold. */
const NAMED_BY_CONTENT = /\/([0-9a-f]{32}(\.lora-\d+)?\.safetensors|models--[^/]+\/snapshots\/[0-9a-f]{40}\/.+)$/;

/** A cached file goes by its name, which still holds once the cache is copied, mounted or made read-only. */
export function keyOf(path: string): string {
  const file = realpathSync(path);
  if (/^[0-9a-f]{64}$/.test(basename(file))) return basename(file).slice(0, 32);
  const { size, mtimeMs, ctimeMs } = statSync(file);
  const name = NAMED_BY_CONTENT.exec(file.replaceAll(sep, "/"))?.[1];
  return createHash("sha256")
    .update(JSON.stringify(name ? [name, size] : [file, size, mtimeMs, ctimeMs]))
    .digest("hex")
    .slice(0, 32);
}

function isWhole(copy: string): boolean {
  try {
    return existsSync(copy) && indexSafetensors(copy).size > 0 && isIntact(copy);
  } catch {
    return false;
  }
}

async function writeFloats<Source>(
  path: string,
  sources: ReadonlyMap<string, Source>,
  lazy: (source: Source) => LazyTensor,
  progress: Progress,
): Promise<void> {
  const firstNames = new Map<Source, string>();
  const aliases: Record<string, string> = {};
  for (const [name, source] of sources) {
    const first = firstNames.get(source);
    if (first === undefined) firstNames.set(source, name);
    else aliases[name] = first;
  }
  const tensors = [...firstNames].map(([source, name]) => ({ name, ...lazy(source) }));
  const partial = claimPartialFile(path);
  const output = await open(partial, "w");
  try {
    await output.appendFile(safetensorsHeader(new Map(tensors.map(({ name, shape }) => [name, shape])), aliases));
    for (const [i, { values }] of tensors.entries()) {
      await output.appendFile(new Uint8Array((await values()).buffer));
      progress((i + 1) / tensors.length);
    }
    await output.sync();
    await output.close();
    finishCachedFile(partial, path);
    seal(path);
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
