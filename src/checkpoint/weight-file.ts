// What the readers of weight files share.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { SumscopeError } from "../errors.ts";
import { type Floats, sizeOf } from "../tensor/array.ts";
import type { Stored } from "../tensor/graph.ts";

/** Bytes per element of the types that weights may have, by their names in safetensors. */
export const FLOAT_WIDTHS = { F64: 8, F32: 4, F16: 2, BF16: 2 };

export type FloatType = keyof typeof FLOAT_WIDTHS;

/** Where a tensor lies. One of 32-bit floats in row-major order can be used as it is `Stored`. */
export interface TensorEntry extends Stored {
  type: FloatType;
  /** In elements. */
  strides: number[];
}

/** A file's floating-point tensors by name. Tied tensors share one entry. */
export type TensorIndex = Map<string, TensorEntry>;

export interface WeightFile {
  path: string;
  index: TensorIndex;
}

/** Is told the name of each tensor that an index leaves out for its type. */
export type Skip = (name: string) => void;

export function isFloatType(type: string): type is FloatType {
  return Object.hasOwn(FLOAT_WIDTHS, type);
}

export function rowMajorStrides(shape: readonly number[]): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
}

export function isRowMajor({ shape, strides }: TensorEntry): boolean {
  return rowMajorStrides(shape).every((stride, axis) => shape[axis] === 1 || stride === strides[axis]);
}

/** The number of bytes from a tensor's first element to the end of its last. */
export function extentOf({ type, shape, strides }: TensorEntry): number {
  if (sizeOf(shape) === 0) return 0;
  return FLOAT_WIDTHS[type] * shape.reduce((last, size, axis) => last + (size - 1) * strides[axis], 1);
}

export function damaged(path: string, problem: string): SumscopeError {
  return new SumscopeError(`${path} is cut off or damaged: ${problem}. Download or copy it again.`);
}

export function readStored({ file, offset, shape }: Stored): Floats {
  return { data: new Float32Array(readBytes(file, offset, 4 * sizeOf(shape)).buffer), shape };
}

/** Up to `length` bytes of a file: fewer if it ends first. */
export function readBytes(path: string, offset: number, length: number): Buffer {
  const file = openSync(path, "r");
  try {
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, fstatSync(file).size - offset)));
    for (let done = 0; done < bytes.length; ) {
      const count = readSync(file, bytes, done, Math.min(bytes.length - done, 1 << 30), offset + done);
      if (count === 0) throw damaged(path, "it shrank while being read");
      done += count;
    }
    return bytes;
  } finally {
    closeSync(file);
  }
}
