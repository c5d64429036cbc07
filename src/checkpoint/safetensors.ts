import { statSync } from "node:fs";
import { z } from "zod";
import { sizeOf } from "../tensor/array.ts";
import {
  damaged,
  extentOf,
  isFloatType,
  readBytes,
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
  const { size } = statSync(path);
  const headerLength = size < 8 ? Infinity : Number(readBytes(path, 0, 8).readBigUInt64LE());
  if (headerLength > Math.min(size - 8, LONGEST_HEADER)) throw damaged(path, "its header is incomplete");
  const { __metadata__: metadata, ...tensors } = parseHeader(path, readBytes(path, 8, headerLength));
  const dataStart = 8 + headerLength;

  const index: TensorIndex = new Map();
  for (const [name, { dtype, shape, data_offsets }] of Object.entries(tensors)) {
    const [start, end] = data_offsets;
    if (dataStart + end > size) throw damaged(path, `it ends at byte ${size}, before the end of ${name}`);
    if (!isFloatType(dtype)) {
      skip?.(name);
      continue;
    }
    const entry = { type: dtype, shape, strides: rowMajorStrides(shape), offset: dataStart + start };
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

function parseHeader(path: string, bytes: Buffer): z.infer<typeof Header> {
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
