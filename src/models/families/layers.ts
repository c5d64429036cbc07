// Layers that the architectures share.
import { z } from "zod";
import type { Tensor } from "../../tensor/graph.ts";
import {
  add,
  affine,
  asAttention,
  gelu,
  matmul,
  relu,
  reshape,
  silu,
  softmax,
  subtract,
  swapAxes,
} from "../../tensor/ops.ts";
import type { KeysAndValues } from "./network.ts";

/** Added to an attention score to hide its key. It is finite, so that sums of masks stay so. */
export const HIDDEN = -1e30;

const tanhGelu = (x: Tensor): Tensor => gelu(x, "tanh");

/** By their names in config.json. */
export const ACTIVATIONS = {
  relu,
  gelu: (x: Tensor): Tensor => gelu(x),
  gelu_new: tanhGelu,
  gelu_pytorch_tanh: tanhGelu,
  silu,
  swish: silu,
};

export const ActivationName = z.keyof(z.object(ACTIVATIONS));

/** For a key in config.json that would change the results, and is not followed. */
export const unsupported = z
  .custom<false>((value) => !value, "it is not supported")
  .default(false)
  .transform(Boolean);

/** `weight` is [out, in], as PyTorch stores it. */
export function linear(x: Tensor, weight: Tensor, bias?: Tensor): Tensor {
  return bias ? affine(x, weight, bias, { transposeB: true }) : matmul(x, weight, { transposeB: true });
}

/** From [batch, rows, heads * size] to [batch, heads, rows, size]. */
export function splitHeads(x: Tensor, heads: number): Tensor {
  const [batch, rows, inner] = x.shape;
  return swapAxes(reshape(x, [batch, rows, heads, Number(inner) / heads]), -3, -2);
}

export function mergeHeads(x: Tensor): Tensor {
  const [batch, heads, rows, size] = x.shape;
  return reshape(swapAxes(x, -3, -2), [batch, rows, Number(heads) * Number(size)]);
}

/** Is shown attention's weights, [batch, heads, queries, keys]. */
export type Observe = (weights: Tensor) => void;

/** Attention of scaled queries, with all operands [batch, heads, rows, size]. Groups of heads may share their keys. */
export function attendByHead(
  queries: Tensor,
  { keys, values }: KeysAndValues,
  bias?: Tensor,
  observe?: Observe,
): Tensor {
  const [batch, heads, rows, size] = queries.shape;
  const [, keyHeads, length] = keys.shape;
  /** [batch, keyHeads, group, rows, size], so that a group's queries meet its keys in one product. */
  const grouped = (x: Tensor): Tensor =>
    heads === keyHeads ? x : reshape(x, [batch, keyHeads, Number(x.shape[1]) / Number(keyHeads), ...x.shape.slice(2)]);
  const scores = reshape(matmul(grouped(queries), grouped(keys), { transposeB: true }), [batch, heads, rows, length]);
  const weights = softmax(bias ? add(scores, bias) : scores);
  observe?.(weights);
  const read = reshape(matmul(grouped(weights), grouped(values)), queries.shape);
  return asAttention(read, weights, [queries, keys, values].concat(bias ?? []), Number(size));
}

/** The same, with all operands [batch, rows, heads * size]. */
export function attend(
  queries: Tensor,
  { keys, values }: KeysAndValues,
  heads: number,
  bias?: Tensor,
  observe?: Observe,
): Tensor {
  const size = Number(queries.shape.at(-1)) / heads;
  const split = (x: Tensor): Tensor => splitHeads(x, Number(x.shape.at(-1)) / size);
  const byHead = { keys: split(keys), values: split(values) };
  const [read, weights] = attendByHead(split(queries), byHead, bias, observe).inputs;
  return asAttention(mergeHeads(read), weights, [queries, keys, values].concat(bias ?? []), size);
}

/** From positions [batch, queries] and [batch, keys] to each key's less each query's: [batch, queries, keys]. */
export function distancesBetween(positions: Tensor, keyPositions: Tensor): Tensor {
  const [batch, keys] = keyPositions.shape;
  return subtract(reshape(keyPositions, [batch, 1, keys]), reshape(positions, [...positions.shape, 1]));
}

export function layerNumbers(count: number): number[] {
  return [...Array(count).keys()];
}
