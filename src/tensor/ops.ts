// The graph builder. Each function checks its operands' shapes and returns a new node; nothing is computed here.
import { floats, integers, type NDArray } from "./array.ts";
import type { Binary, DataType, Operation, Operations, Stored, Tensor, Unary } from "./graph.ts";
import {
  broadcastShapes,
  type Dim,
  dimAt,
  productOf,
  type Shape,
  ShapeError,
  sameDim,
  sameShape,
  shapeName,
  sumOf,
} from "./shape.ts";

function node<Op extends Operation>(
  op: Op,
  inputs: readonly Tensor[],
  shape: Shape,
  attributes: Operations[Op],
  type: DataType = inputs[0].type,
): Tensor {
  return { op, inputs, shape, attributes, type };
}

export function input(shape: Shape, type: DataType = "float32"): Tensor {
  return node("input", [], shape, {}, type);
}

export function constant(value: NDArray): Tensor {
  return node("constant", [], value.shape, { value }, value.data instanceof Int32Array ? "int32" : "float32");
}

export function scalar(value: number, type: DataType = "float32"): Tensor {
  return constant((type === "int32" ? integers : floats)([value], []));
}

export function stored(at: Stored): Tensor {
  return node("stored", [], at.shape, { at }, "float32");
}

/** The integers from `start` on. */
export function range(start: Dim, size: Dim): Tensor {
  return node("range", [], [size], { start }, "int32");
}

const binary =
  (op: Binary) =>
  (a: Tensor, b: Tensor | number): Tensor => {
    const right = typeof b === "number" ? scalar(b, a.type) : b;
    if (a.type !== right.type) throw new TypeError(`Cannot ${op} ${a.type} and ${right.type}`);
    return node(op, [a, right], broadcastShapes(a.shape, right.shape), {});
  };

export const add = binary("add");
export const subtract = binary("subtract");
export const multiply = binary("multiply");
export const divide = binary("divide");

const unary =
  (op: Unary) =>
  (x: Tensor): Tensor =>
    node(op, [x], x.shape, {});

export const exp = unary("exp");
export const sqrt = unary("sqrt");
export const erf = unary("erf");
export const tanh = unary("tanh");
export const sigmoid = unary("sigmoid");
export const sign = unary("sign");
export const relu = unary("relu");
export const silu = unary("silu");
/** Over the last axis. */
export const softmax = unary("softmax");
/** Over the last axis. */
export const logSoftmax = unary("logSoftmax");

export function gelu(x: Tensor, approximate: "none" | "tanh" = "none"): Tensor {
  return node("gelu", [x], x.shape, { approximate });
}

export function clip(x: Tensor, low: number, high: number): Tensor {
  return node("clip", [x], x.shape, { low, high });
}

export function layerNorm(x: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor {
  for (const { shape } of [gain, bias]) expectShape("A norm's parameter", shape, x.shape.slice(-1));
  return node("layerNorm", [x, gain, bias], x.shape, { epsilon });
}

export function rmsNorm(x: Tensor, gain: Tensor, epsilon: number): Tensor {
  expectShape("A norm's gain", gain.shape, x.shape.slice(-1));
  return node("rmsNorm", [x, gain], x.shape, { epsilon });
}

/** The product of the last two axes, either of them transposed first. The axes before them broadcast. */
export function matmul(a: Tensor, b: Tensor, { transposeA = false, transposeB = false } = {}): Tensor {
  const [rows, inner] = matrixOf(a, transposeA);
  const [otherInner, columns] = matrixOf(b, transposeB);
  if (!sameDim(inner, otherInner))
    throw new ShapeError(`Cannot multiply ${shapeName(a.shape)} by ${shapeName(b.shape)}`);
  const batch = broadcastShapes(a.shape.slice(0, -2), b.shape.slice(0, -2));
  return node("matmul", [a, b], [...batch, rows, columns], { transposeA, transposeB });
}

/** The product with a matrix, plus a vector that is added to each row. */
export function affine(x: Tensor, matrix: Tensor, bias: Tensor, { transposeB = false } = {}): Tensor {
  const product = matmul(x, matrix, { transposeB });
  expectShape("A matrix", matrix.shape, matrix.shape.slice(-2));
  expectShape("A bias", bias.shape, product.shape.slice(-1));
  return { ...product, inputs: [x, matrix, bias] };
}

/**
 * Marks `read` as the attention of scaled queries over keys and values, with a bias of four axes on its scores, so that
 * one kernel can compute it wherever nothing else needs its `weights`. The operands are [batch, rows, heads * headSize]
 * or [batch, heads, rows, headSize].
 */
export function asAttention(read: Tensor, weights: Tensor, operands: readonly Tensor[], headSize: number): Tensor {
  return node("attention", [read, weights, ...operands], read.shape, { headSize });
}

function matrixOf({ shape }: Tensor, transposed: boolean): Dim[] {
  return (transposed ? [-1, -2] : [-2, -1]).map((axis) => dimAt(shape, axis));
}

/** Keeps the axis, with size 1. */
export function sum(x: Tensor, axis: number): Tensor {
  return dimAt(x.shape, axis) === 1 ? x : node("sum", [x], x.shape.with(axis, 1), { axis });
}

/** Over an axis of fixed size, which is kept with size 1. */
export function mean(x: Tensor, axis: number): Tensor {
  const size = dimAt(x.shape, axis);
  if (typeof size !== "number") throw new ShapeError(`Axis ${axis} of ${shapeName(x.shape)} has no fixed size`);
  return multiply(sum(x, axis), 1 / size);
}

export function reshape(x: Tensor, shape: Shape): Tensor {
  if (!sameDim(productOf(x.shape), productOf(shape))) {
    throw new ShapeError(`Cannot reshape ${shapeName(x.shape)} to ${shapeName(shape)}`);
  }
  return sameShape(x.shape, shape) ? x : node("reshape", [x], shape, {});
}

export function broadcast(x: Tensor, shape: Shape): Tensor {
  expectShape("A broadcast's result", broadcastShapes(x.shape, shape), shape);
  return sameShape(x.shape, shape) ? x : node("broadcast", [x], shape, {});
}

export function swapAxes(x: Tensor, a: number, b: number): Tensor {
  const shape = x.shape.with(a, dimAt(x.shape, b)).with(b, dimAt(x.shape, a));
  return node("swapAxes", [x], shape, { axes: [a, b] });
}

export function concat(parts: readonly Tensor[], axis: number): Tensor {
  const shape = parts[0].shape.with(axis, sumOf(parts.map((part) => dimAt(part.shape, axis))));
  for (const part of parts) expectShape("A part", part.shape, shape.with(axis, dimAt(part.shape, axis)));
  return node("concat", parts, shape, { axis });
}

export function slice(x: Tensor, axis: number, start: Dim, size: Dim): Tensor {
  return sameDim(dimAt(x.shape, axis), size) ? x : node("slice", [x], x.shape.with(axis, size), { axis, start });
}

/** Looks up entries along an axis, which the indices' own axes replace. An embedding is `gather(table, ids, -2)`. */
export function gather(x: Tensor, indices: Tensor, axis: number): Tensor {
  dimAt(x.shape, axis);
  return node("gather", [x, indices], x.shape.toSpliced(axis, 1, ...indices.shape), { axis });
}

/** Picks entries along an axis, with separate indices for each place on the other axes. */
export function takeAlong(x: Tensor, indices: Tensor, axis: number): Tensor {
  const shape = x.shape.with(axis, dimAt(indices.shape, axis));
  return node("takeAlong", [x, broadcast(indices, shape)], shape, { axis });
}

/** The reverse of `takeAlong`: adds each value at its index, along an axis of zeros of the given size. */
export function scatterAlong(values: Tensor, indices: Tensor, axis: number, size: Dim): Tensor {
  return node("scatterAlong", [values, broadcast(indices, values.shape)], values.shape.with(axis, size), { axis });
}

/** `y`, with a rule of its own for its gradients by some tensors. None goes back the way that `y` was computed. */
export function withGradient(y: Tensor, by: readonly Tensor[], rule: Operations["withGradient"]["rule"]): Tensor {
  return node("withGradient", [y, ...by], y.shape, { rule });
}

function expectShape(what: string, actual: Shape, expected: Shape): void {
  if (!sameShape(actual, expected)) throw new ShapeError(`${what} is ${shapeName(actual)}, not ${shapeName(expected)}`);
}
