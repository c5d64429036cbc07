import type { NDArray } from "./array.ts";
import type { Dim, Shape } from "./shape.ts";

export type DataType = "float32" | "int32";

/** Little-endian 32-bit floats that stay in a file until a program needs them. */
export interface Stored {
  /** A real path: ONNX Runtime refuses symbolic links. */
  file: string;
  offset: number;
  shape: readonly number[];
}

type None = Record<never, never>;

export type Binary = "add" | "subtract" | "multiply" | "divide";
export type Unary = "exp" | "sqrt" | "erf" | "tanh" | "sigmoid" | "sign" | "relu" | "silu" | "softmax" | "logSoftmax";

/** Every operation, with its attributes. Axes count from the end, so leading axes can be added freely. */
export interface Operations extends Record<Binary | Unary, None> {
  input: None;
  constant: { value: NDArray };
  stored: { at: Stored };
  range: { start: Dim };
  clip: { low: number; high: number };
  gelu: { approximate: "none" | "tanh" };
  layerNorm: { epsilon: number };
  rmsNorm: { epsilon: number };
  matmul: { transposeA: boolean; transposeB: boolean };
  attention: { headSize: number };
  sum: { axis: number };
  reshape: None;
  broadcast: None;
  swapAxes: { axes: readonly [number, number] };
  concat: { axis: number };
  slice: { axis: number; start: Dim };
  gather: { axis: number };
  takeAlong: { axis: number };
  scatterAlong: { axis: number };
  withGradient: { rule(g: Tensor, lead: Shape): Tensor[] };
  loop: LoopBody;
  steps: { of: Tensor };
}

/**
 * One step of a loop, as a graph of its own over placeholders. The loop's inputs are the initial states, the
 * sequences and the shared values, in that order. It has no value itself: `steps` nodes read it.
 */
export interface LoopBody {
  states: readonly Tensor[];
  slices: readonly Tensor[];
  shared: readonly Tensor[];
  next: readonly Tensor[];
  reverse: boolean;
}

export type Operation = keyof Operations;

/** A value in a graph: how it is computed, not what it holds. */
export interface Tensor<Op extends Operation = Operation> {
  readonly op: Op;
  readonly attributes: Operations[Op];
  readonly inputs: readonly Tensor[];
  readonly shape: Shape;
  readonly type: DataType;
}

export type Named = Record<string, Tensor>;

/** Everything that the outputs depend on, each tensor after its own inputs. */
export function inOrder(outputs: readonly Tensor[], inputsOf = ({ inputs }: Tensor) => inputs): Tensor[] {
  const ordered: Tensor[] = [];
  const seen = new Set<Tensor>();
  // An explicit stack, since a deep network's graph would overflow the call stack.
  const stack = outputs.map((tensor) => ({ tensor, expanded: false })).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    if (top.expanded) ordered.push(top.tensor);
    else if (!seen.has(top.tensor)) {
      seen.add(top.tensor);
      stack.push({ tensor: top.tensor, expanded: true });
      for (const tensor of inputsOf(top.tensor).toReversed()) stack.push({ tensor, expanded: false });
    }
  }
  return ordered;
}

/** The sources, and those of the ordered tensors that depend on one. */
export function dependents(ordered: readonly Tensor[], sources: readonly Tensor[]): Set<Tensor> {
  const found = new Set(sources);
  for (const tensor of ordered) if (tensor.inputs.some((input) => found.has(input))) found.add(tensor);
  return found;
}

/** The outputs' graph, with some tensors replaced by others of the same shapes. */
export function substitute(outputs: readonly Tensor[], replacements: ReadonlyMap<Tensor, Tensor>): Tensor[] {
  const rebuilt = new Map(replacements);
  const current = (tensor: Tensor): Tensor => rebuilt.get(tensor) ?? tensor;
  for (const tensor of inOrder(outputs)) {
    if (!rebuilt.has(tensor) && tensor.inputs.some((input) => rebuilt.has(input))) {
      rebuilt.set(tensor, { ...tensor, inputs: tensor.inputs.map(current) });
    }
  }
  return outputs.map(current);
}
