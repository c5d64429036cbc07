import { realpathSync, statSync } from "node:fs";
import { z } from "zod";
import { type Floats, sizeOf } from "../tensor/array.ts";
import { replaceFile } from "./partial-file.ts";
import {
  damaged,
  extentOf,
  isFloatType,
  readBytes,
  readStored,
  rowMajorStrides,
  type Skip,
  type TensorIndex,
} from "./weight-file.ts";

/** The format's own limit. */
const LONGEST_HEADER = 100_000_000;

const count = z.int().nonnegative();
const Header = z
  .object({ __metadata__: z.record(z.string(), z.unknown()).nullish() })
  .catchall(z.object({ dtype: z.string(), shape: z.array(count).max(16), data_offsets: z.tuple([count, count]) }));

export function indexSafetensors(path: string, skip?: Skip): TensorIndex {
  const { __metadata__: metadata, ...tensors } = headerOf(path);
  const [file, { size }, dataStart] = [realpathSync(path), statSync(path), dataStartOf(path)];

  const index: TensorIndex = new Map();
  for (const [name, { dtype, shape, data_offsets }] of Object.entries(tensors)) {
    const [start, end] = data_offsets;
    if (dataStart + end > size) throw damaged(path, `it ends at byte ${size}, before the end of ${name}`);
    if (!isFloatType(dtype)) {
      skip?.(name);
      continue;
    }
    const entry = { file, type: dtype, shape, strides: rowMajorStrides(shape), offset: dataStart + start };
    if (extentOf(entry) !== end - start) throw damaged(path, `the size of ${name} does not fit its shape`);
    index.set(name, entry);
  }
  // Tied tensors are stored once, and the metadata maps their other names to it.
  for (const [alias, name] of Object.entries(metadata ?? {})) {
    const entry = typeof name === "string" && index.get(name);
    if (entry && !index.has(alias)) index.set(alias, entry);
  }
  return index;
}

function dataStartOf(path: string): number {
  const { size } = statSync(path);
  const length = size < 8 ? Infinity : Number(readBytes(path, 0, 8).readBigUInt64LE());
  if (length > Math.min(size - 8, LONGEST_HEADER)) throw damaged(path, "its header is incomplete");
  return 8 + length;
}

function headerOf(path: string): z.infer<typeof Header> {
  const bytes = readBytes(path, 8, dataStartOf(path) - 8);
  try {
    return Header.parse(JSON.parse(bytes.toString()));
  } catch {
    throw damaged(path, "its header is not a list of tensors");
  }
}

/** The start of a file of 32-bit tensors, whose data must follow in the same order. */
export function safetensorsHeader(
  shapes: ReadonlyMap<string, readonly number[]>,
  metadata: Record<string, string>,
): Buffer {
  let end = 0;
  const tensors = [...shapes].map(([name, shape]) => {
    const start = end;
    end += 4 * sizeOf(shape);
    return [name, { dtype: "F32", shape, data_offsets: [start, end] }];
  });
  const json = Buffer.from(JSON.stringify({ ...Object.fromEntries(tensors), __metadata__: metadata }));
  const header = Buffer.alloc(8 + 8 * Math.ceil(json.length / 8), " ");
  header.writeBigUInt64LE(BigInt(header.length - 8));
  json.copy(header, 8);
  return header;
}

/** A small file that is read and written whole, as training needs. */
export interface FloatFile {
  arrays: Record<string, Floats>;
  metadata: Record<string, string>;
}

export function readFloatFile(path: string): FloatFile {
  const arrays = [...indexSafetensors(path)].map(([name, entry]) => {
    if (entry.type !== "F32") throw damaged(path, `${name} is not in 32-bit floats`);
    return [name, readStored(entry)];
  });
  return { arrays: Object.fromEntries(arrays), metadata: (headerOf(path).__metadata__ ?? {}) as FloatFile["metadata"] };
}

export function writeFloatFile(path: string, { arrays, metadata }: FloatFile): void {
  const shapes = new Map(Object.entries(arrays).map(([name, { shape }]) => [name, shape]));
  const contents = Object.values(arrays).map(({ data }) => Buffer.from(data.buffer, data.byteOffset, data.byteLength));
  replaceFile(path, [safetensorsHeader(shapes, metadata), ...contents]);
}
