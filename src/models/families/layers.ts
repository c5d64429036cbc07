// Layers that the architectures share.
import { z } from "zod";
import type { Tensor } from "../../tensor/graph.ts";
import { add, gelu, matmul, relu, reshape, silu, softmax, subtract, swapAxes } from "../../tensor/ops.ts";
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

/** `weight` is [out, in], as PyTorch stores it. */
export function linear(x: Tensor, weight: Tensor, bias?: Tensor): Tensor {
  const product = matmul(x, weight, { transposeB: true });
  return bias ? add(product, bias) : product;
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

/** Of scaled queries over keys, both split into heads: [batch, heads, queries, keys]. */
export function attentionWeights(queries: Tensor, keys: Tensor, bias: Tensor | undefined): Tensor {
  const scores = matmul(queries, keys, { transposeB: true });
  return softmax(bias ? add(scores, bias) : scores);
}

/** Multi-head attention of scaled queries, all in the shape [batch, rows, inner]. */
export function attend(queries: Tensor, { keys, values }: KeysAndValues, heads: number, bias?: Tensor): Tensor {
  const weights = attentionWeights(splitHeads(queries, heads), splitHeads(keys, heads), bias);
  return mergeHeads(matmul(weights, splitHeads(values, heads)));
}

/** From positions [batch, queries] and [batch, keys] to each key's less each query's: [batch, queries, keys]. */
export function distancesBetween(positions: Tensor, keyPositions: Tensor): Tensor {
  const [batch, keys] = keyPositions.shape;
  return subtract(reshape(keyPositions, [batch, 1, keys]), reshape(positions, [...positions.shape, 1]));
}

export function layerNumbers(count: number): number[] {
  return [...Array(count).keys()];
}
