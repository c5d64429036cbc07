// Weights that the engine cannot read in place are rewritten once, as 32-bit safetensors in a cache.
import { type Observer, startTask } from "../observer.ts";
import { groupBy } from "../stats/describe.ts";
import { sizeOf } from "../tensor/array.ts";
import { cachedFile, keyOf } from "./own-cache.ts";
import { indexSafetensors, safetensorsHeader } from "./safetensors.ts";
import { extentOf, type FloatType, isRowMajor, readBytes, type TensorEntry, type WeightFile } from "./weight-file.ts";

/** Each file itself if its tensors are plain 32-bit floats, and otherwise its converted copy. */
export async function asFloat32(files: readonly WeightFile[], observer: Observer): Promise<WeightFile[]> {
  const readable: WeightFile[] = [];
  for (const { path, index } of files) {
    const isPlain = [...index.values()].every((entry) => entry.type === "F32" && isRowMajor(entry));
    const work = { task: "converting weights", failure: `Cannot convert ${path} to 32-bit floats` };
    readable.push(
      isPlain ? { path, index } : await cachedFloats(`${keyOf(path)}.safetensors`, index, readFloats, work, observer),
    );
  }
  return readable;
}

/** A file in the cache. Values are worked out only as they are written, and names with one source share one tensor. */
export async function cachedFloats<Source extends { shape: readonly number[] }>(
  file: string,
  sources: ReadonlyMap<string, Source>,
  valuesOf: (source: Source) => Float32Array | Promise<Float32Array>,
  { task, failure }: { task: string; failure: string },
  observer: Observer,
): Promise<WeightFile> {
  async function* parts(): AsyncGenerator<Uint8Array> {
    const progress = startTask(observer, task);
    const tensors = [...groupBy(sources.keys(), (name) => sources.get(name) as Source)];
    const aliases = tensors.flatMap(([, [first, ...others]]) => others.map((other) => [other, first]));
    const shapes = new Map(tensors.map(([{ shape }, [first]]) => [first, shape]));
    yield safetensorsHeader(shapes, Object.fromEntries(aliases));
    for (const [i, [source]] of tensors.entries()) {
      yield new Uint8Array((await valuesOf(source)).buffer);
      progress((i + 1) / tensors.length);
    }
  }
  const path = await cachedFile(file, { fits: (copy) => indexSafetensors(copy).size > 0, parts, failure }, observer);
  return { path, index: indexSafetensors(path) };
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
