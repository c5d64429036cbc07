// Weights that the engine cannot read in place are rewritten once, as 32-bit safetensors in a cache.
import { existsSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { messageOf, SumscopeError } from "../errors.ts";
import { type Observer, type Progress, startTask } from "../observer.ts";
import { groupBy } from "../stats/describe.ts";
import { sizeOf } from "../tensor/array.ts";
import { CACHE_ADVICE, isIntact, keyOf, placeInCache, seal } from "./own-cache.ts";
import { claimPartialFile, finishCachedFile } from "./partial-file.ts";
import { indexSafetensors, safetensorsHeader } from "./safetensors.ts";
import { extentOf, type FloatType, isRowMajor, readBytes, type TensorEntry, type WeightFile } from "./weight-file.ts";

type Shaped = { shape: readonly number[] };

/** Tensors whose values are read, or worked out, only as they are written. Names with one source share one tensor. */
interface Conversion<Source extends Shaped> {
  sources: ReadonlyMap<string, Source>;
  valuesOf(source: Source): Float32Array | Promise<Float32Array>;
  task: string;
  failure: string;
}

/** Each file itself if its tensors are plain 32-bit floats, and otherwise its converted copy. */
export async function asFloat32(files: readonly WeightFile[], observer: Observer): Promise<WeightFile[]> {
  const readable: WeightFile[] = [];
  for (const { path, index } of files) {
    const isPlain = [...index.values()].every((entry) => entry.type === "F32" && isRowMajor(entry));
    const failure = `Cannot convert ${path} to 32-bit floats`;
    const conversion = { sources: index, valuesOf: readFloats, task: "converting weights", failure };
    readable.push(isPlain ? { path, index } : await cachedFloats(`${keyOf(path)}.safetensors`, conversion, observer));
  }
  return readable;
}

/** A file in the cache, which is written unless it is there. */
export async function cachedFloats<Source extends Shaped>(
  file: string,
  conversion: Conversion<Source>,
  observer: Observer,
): Promise<WeightFile> {
  const path = placeInCache(file, isWhole);
  let partial: string | undefined;
  try {
    if (!isWhole(path)) {
      partial = claimPartialFile(path);
      await writeFile(partial, bytesOf(conversion, startTask(observer, conversion.task)), { flush: true });
      finishCachedFile(partial, path);
      seal(path);
    }
  } catch (error) {
    if (partial) rmSync(partial, { force: true });
    observer.signal?.throwIfAborted();
    throw new SumscopeError(`${conversion.failure}: ${messageOf(error)}. ${CACHE_ADVICE}`);
  }
  return { path, index: indexSafetensors(path) };
}

function isWhole(copy: string): boolean {
  try {
    return existsSync(copy) && indexSafetensors(copy).size > 0 && isIntact(copy);
  } catch {
    return false;
  }
}

async function* bytesOf<Source extends Shaped>(
  { sources, valuesOf }: Conversion<Source>,
  progress: Progress,
): AsyncGenerator<Uint8Array> {
  const tensors = [...groupBy(sources.keys(), (name) => sources.get(name) as Source)];
  const aliases = tensors.flatMap(([, [first, ...others]]) => others.map((other) => [other, first]));
  const shapes = new Map(tensors.map(([{ shape }, [first]]) => [first, shape]));
  yield safetensorsHeader(shapes, Object.fromEntries(aliases));
  for (const [i, [source]] of tensors.entries()) {
    yield new Uint8Array((await valuesOf(source)).buffer);
    progress((i + 1) / tensors.length);
  }
}

/** A tensor's values in row-major order. */
function readFloats(entry: TensorEntry): Float32Array {
  const values = DECODERS[entry.type](readBytes(entry.file, entry.offset, extentOf(entry)).buffer);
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
