// Products with 8-bit weights. Each row of activations and each column of weights has its own scale. A Transformer has
// a few channels that are far larger than the rest, and would leave those a handful of levels. So both operands are
// first rotated, which spreads every channel over its neighbours and leaves the product as it was (QuaRot, Ashkboos
// and others 2024). Nothing is calibrated, so no text has a say in another's result.
import { rowsOf, zeros } from "./array.ts";
import { Emitter } from "./emitter.ts";
import { dependents, type Stored, type Tensor } from "./graph.ts";
import { encodeModel } from "./onnx.ts";
import { loadRuntime } from "./runtime.ts";

export type Product = Tensor<"matmul">;

/** A stored matrix as the second operand of a product: [inner, columns], or the reverse if it is transposed. */
export interface Operand {
  at: Stored;
  transposed: boolean;
}

/** Gives the real path of a file for each operand, which holds the parts that `quantize` makes of it. */
export type Int8Files = (operands: readonly Operand[]) => Promise<string[]>;

/** Wider blocks cost more, and were no more accurate. */
const WIDEST_BLOCK = 64;

/** A product with fewer columns, such as a classifier's, costs nothing and is read directly. */
const FEWEST_COLUMNS = 8;

const WEIGHT_LEVELS = 127;

const TILE = 8;

/** The products of a stored matrix and something that changes from run to run. */
export function productsWithWeights(ordered: readonly Tensor[], inputs: readonly Tensor[]): Product[] {
  const changing = dependents(ordered, inputs);
  return ordered
    .filter((tensor): tensor is Product => tensor.op === "matmul" && changing.has(tensor))
    .filter(({ inputs: [, b], attributes }) => b.op === "stored" && b.shape.length === 2 && !attributes.transposeA)
    .filter(({ shape }) => Number(shape.at(-1)) >= FEWEST_COLUMNS);
}

export function operandOf({ inputs: [, b], attributes }: Product): Operand {
  return { at: (b as Tensor<"stored">).attributes.at, transposed: attributes.transposeB };
}

export function sizesOf({ at: { shape }, transposed }: Operand): { inner: number; columns: number } {
  const [inner, columns] = transposed ? shape.toReversed() : shape;
  return { inner, columns };
}

/** The scales, [columns], and the rotated weights, [inner, columns]. */
export function quantize(values: Float32Array, operand: Operand): [Float32Array, Int8Array] {
  const { inner, columns } = sizesOf(operand);
  const [across, down] = operand.transposed ? [inner, 1] : [1, columns];
  const scales = new Float32Array(columns);
  const weights = new Int8Array(inner * columns);
  // A tile of columns at a time, since going down one column of a wide matrix misses the cache at every step.
  const tile = new Float32Array(TILE * inner);
  const inverses = new Float64Array(TILE);
  for (let first = 0; first < columns; first += TILE) {
    const count = Math.min(TILE, columns - first);
    for (let i = 0; i < inner; i++) {
      for (let j = 0; j < count; j++) tile[i * TILE + j] = values[(first + j) * across + i * down];
    }
    rotate(tile, TILE);
    for (let i = 0; i < inner; i++) {
      for (let j = 0; j < count; j++) {
        const size = Math.abs(tile[i * TILE + j]);
        if (size > scales[first + j]) scales[first + j] = size;
      }
    }
    for (let j = 0; j < count; j++) {
      scales[first + j] /= WEIGHT_LEVELS;
      inverses[j] = 1 / scales[first + j];
    }
    for (let i = 0; i < inner; i++) {
      for (let j = 0; j < count; j++)
        weights[i * columns + first + j] = Math.floor(tile[i * TILE + j] * inverses[j] + 0.5);
    }
  }
  return [scales, weights];
}

function blockOf(inner: number): number {
  let block = WIDEST_BLOCK;
  while (inner % block !== 0) block /= 4;
  return block;
}

/**
 * Multiplies each block of rows of a matrix by a Kronecker power of (ones - 2 I) / 2, of order 4. Unlike Sylvester's Hadamard matrix,
 * it does not gather a block's mean into one channel.
 */
function rotate(x: Float32Array, columns: number): void {
  const block = blockOf(x.length / columns);
  for (let step = columns; step < block * columns; step *= 4) {
    for (let start = 0; start < x.length; start += 4 * step) {
      for (let a = start, b = a + step, c = b + step, d = c + step; a < start + step; a++, b++, c++, d++) {
        const half = (x[a] + x[b] + x[c] + x[d]) / 2;
        x[a] = half - x[a];
        x[b] = half - x[b];
        x[c] = half - x[c];
        x[d] = half - x[d];
      }
    }
  }
}

/** `a` times the weights in a file, as [rows, columns]. Activations are rounded to `levels` on each side of zero. */
export function lowerInt8Product(onnx: Emitter, a: string, operand: Operand, location: string, levels: number): string {
  const { inner, columns } = sizesOf(operand);
  const block = blockOf(inner);
  const rotation = onnx.once(`rotation ${block}`, () => {
    const matrix = zeros([block, block]);
    for (const [i, row] of rowsOf(matrix).entries()) row[i] = 1;
    rotate(matrix.data, block);
    return onnx.initializer({ type: "float32", shape: matrix.shape, content: matrix.data });
  });
  const rows = onnx.reshape(onnx.node("Gemm", [onnx.reshape(a, [-1, block]), rotation]), [-1, inner]);
  const [high, low] = ["ReduceMax", "ReduceMin"].map((op) => onnx.node(op, [rows, onnx.sizes([-1])]));
  // A row of zeros must not be divided by zero.
  const largest = onnx.node("Max", [high, onnx.node("Neg", [low]), onnx.scalar(1e-30)]);
  const rowScales = onnx.node("Div", [largest, onnx.scalar(levels)]);
  const zero = onnx.scalar(levels + 1, "uint8");
  const perRow = onnx.reshape(rowScales, [-1]);
  const zeroPerRow = onnx.node("Expand", [zero, onnx.node("Shape", [perRow])]);
  const rounded = onnx.node("QuantizeLinear", [rows, perRow, zeroPerRow], { axis: 0 });

  const part = (type: "float32" | "int8", shape: number[], offset: number, length: number): string =>
    onnx.once(`${type} ${location}`, () => onnx.initializer({ type, shape, content: { location, offset, length } }));
  const scales = part("float32", [columns], 0, 4 * columns);
  const weights = part("int8", [inner, columns], 4 * columns, inner * columns);
  return onnx.node("com.microsoft.MatMulIntegerToFloat", [rounded, weights, rowScales, scales, zero]);
}

/**
 * An x86 CPU without VNNI adds pairs of products in 16 bits, where they overflow unless activations keep to 7 bits.
 * This tries the largest product that there can be.
 */
export async function activationLevels(): Promise<number> {
  const size = 64;
  const onnx = new Emitter();
  const a = onnx.initializer({ type: "uint8", shape: [size, size], content: new Uint8Array(size ** 2).fill(255) });
  const b = onnx.initializer({
    type: "int8",
    shape: [size, size],
    content: new Int8Array(size ** 2).fill(WEIGHT_LEVELS),
  });
  onnx.graph.outputs = [{ name: "y", type: "float32", shape: [size, size] }];
  onnx.rename([[onnx.node("com.microsoft.MatMulIntegerToFloat", [a, b, onnx.scalar(1), onnx.scalar(1)]), "y"]]);
  const session = await (await loadRuntime()).InferenceSession.create(encodeModel(onnx.graph), {
    intraOpNumThreads: 1,
  });
  const { y } = await session.run({});
  await session.release();
  return y.data[0] === size * 255 * WEIGHT_LEVELS ? 127 : 63;
}
