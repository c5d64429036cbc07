// From a graph to an ONNX model, with one lowering per operation.
import { dirname, parse, relative, sep } from "node:path";
import { type Floats, sizeOf } from "./array.ts";
import type { Device } from "./devices.ts";
import { Emitter } from "./emitter.ts";
import { inOrder, type Named, type Operation, type Stored, type Tensor } from "./graph.ts";
import { lowerInt8Product, operandOf } from "./int8.ts";
import { readersOf } from "./loop.ts";
import { ELEMENT_TYPES, encodeModel, type OnnxValue } from "./onnx.ts";
import { dimAt, dimName, productOf, type Shape, sameDim, sumOf } from "./shape.ts";

/** The products that are to be taken in 8 bits, each with the file of its weights. */
export interface Int8Plan {
  files: ReadonlyMap<Tensor, string>;
  levels: number;
}

interface Target {
  device: Device;
  int8?: Int8Plan;
  readStored?: (at: Stored) => Floats;
}

/** The model, and the folder against which it names the files of its weights, if it has any. */
export function lower(inputs: Named, outputs: Named, target: Target): { model: Uint8Array; folder: string } {
  const weights = inOrder(Object.values(outputs)).filter(
    (tensor): tensor is Tensor<"stored"> => tensor.op === "stored",
  );
  const files = [...(target.int8?.files.values() ?? []), ...weights.map(({ attributes }) => attributes.at.file)];
  const [onnx, folder] = [new Emitter(), commonFolder(files)];
  emitGraph(onnx, inputs, outputs, new Map(), { ...target, folder });
  return { model: encodeModel(onnx.graph), folder };
}

/** `names` holds the values that the graph may read from an outer one. */
function emitGraph(
  onnx: Emitter,
  inputs: Named,
  outputs: Named,
  names: Map<Tensor, string>,
  outer: Omit<Context, "ordered">,
): void {
  const context = { ...outer, ordered: toCompute(Object.values(outputs), outer.device) };
  const nameOf = (tensor: Tensor): string => names.get(tensor) as string;
  onnx.graph.inputs = Object.entries(inputs).map(declare);
  for (const [name, tensor] of Object.entries(inputs)) names.set(tensor, name);
  for (const tensor of context.ordered) {
    if (!names.has(tensor)) names.set(tensor, lowerOne(onnx, tensor.inputs.map(nameOf), tensor, context));
  }
  onnx.graph.outputs = Object.entries(outputs).map(declare);
  onnx.rename(Object.entries(outputs).map(([name, tensor]) => [nameOf(tensor), name]));
}

/** The tensors in order, without those inside an attention that the CPU computes in one kernel. */
function toCompute(outputs: readonly Tensor[], device: Device): Tensor[] {
  const fusing = (wanted: (weights: Tensor) => boolean): Tensor[] =>
    inOrder(outputs, ({ op, inputs }) => (op === "attention" && wanted(inputs[1]) ? inputs.slice(2) : inputs));
  const needed = new Set(fusing(() => device === "cpu"));
  return fusing((weights) => !needed.has(weights));
}

interface Context extends Target {
  folder: string;
  /** The whole graph being lowered. */
  ordered: readonly Tensor[];
}

type Lowering<Op extends Operation> = (onnx: Emitter, inputs: string[], y: Tensor<Op>, context: Context) => string;

function lowerOne<Op extends Operation>(onnx: Emitter, inputs: string[], y: Tensor<Op>, context: Context): string {
  return LOWERINGS[y.op](onnx, inputs, y, context);
}

const direct =
  (op: string) =>
  (onnx: Emitter, inputs: string[]): string =>
    onnx.node(op, inputs);

const LOWERINGS: { [Op in Operation]: Lowering<Op> } = {
  input() {
    throw new Error("An output depends on an input that the program does not list");
  },
  constant: (onnx, _, { type, attributes: { value } }) =>
    onnx.initializer({ type, shape: value.shape, content: value.data }),
  stored(onnx, _, y, { folder, int8, ordered, readStored }) {
    const [{ at }, { type }] = [y.attributes, y];
    // The runtime reads only from under one folder, so what lies on another of Windows' drives goes into the model.
    if (readStored && driveOf(at.file) !== driveOf(folder)) {
      const readers = ordered.filter(({ inputs }) => inputs.includes(y));
      if (readers.length > 0 && readers.every((reader) => int8?.files.has(reader))) return "";
      return onnx.initializer({ type, shape: at.shape, content: readStored(at).data });
    }
    const content = { location: relative(folder, at.file), offset: at.offset, length: 4 * sizeOf(at.shape) };
    return onnx.initializer({ type, shape: at.shape, content });
  },
  range(onnx, _, { shape: [size], attributes: { start } }) {
    const bounds = [start, sumOf([start, size]), 1].map((dim) => onnx.reshape(onnx.sizes([dim]), []));
    return onnx.node("Cast", [onnx.node("Range", bounds)], { to: ELEMENT_TYPES.int32 });
  },

  add: direct("Add"),
  subtract: direct("Sub"),
  multiply: direct("Mul"),
  divide: direct("Div"),
  clip: (onnx, [x], { type, attributes: { low, high } }) =>
    onnx.node("Clip", [x, onnx.scalar(low, type), onnx.scalar(high, type)]),
  exp: direct("Exp"),
  sqrt: direct("Sqrt"),
  erf: direct("Erf"),
  tanh: direct("Tanh"),
  sigmoid: direct("Sigmoid"),
  sign: direct("Sign"),
  relu: direct("Relu"),
  silu: (onnx, [x]) => onnx.node("Mul", [x, onnx.node("Sigmoid", [x])]),
  gelu: (onnx, inputs, { attributes }) => onnx.node("Gelu", inputs, attributes),
  softmax: direct("Softmax"),
  logSoftmax(onnx, [x], _, { device }) {
    if (device !== "webgpu") return onnx.node("LogSoftmax", [x]);
    // WebGPU has no such kernel, and the runtime would take every row to the CPU and back.
    const shifted = onnx.node("Sub", [x, onnx.node("ReduceMax", [x, onnx.sizes([-1])])]);
    return onnx.node("Sub", [shifted, onnx.node("ReduceLogSumExp", [shifted, onnx.sizes([-1])])]);
  },
  layerNorm: (onnx, inputs, { attributes }) =>
    onnx.node("LayerNormalization", inputs, { epsilon: { float: attributes.epsilon } }),
  rmsNorm: (onnx, inputs, { attributes }) =>
    onnx.node("RMSNormalization", inputs, { epsilon: { float: attributes.epsilon } }),
  matmul: lowerMatmul,
  attention: (onnx, [read, , ...operands], y) => read ?? lowerAttention(onnx, operands, y),

  sum: (onnx, [x], { attributes: { axis } }) => onnx.node("ReduceSum", [x, onnx.sizes([axis])]),
  reshape: (onnx, [x], { shape }) => onnx.reshape(x, shape),
  broadcast: (onnx, [x], { shape }) => onnx.node("Expand", [x, onnx.sizes(shape)]),
  swapAxes: (onnx, [x], { shape, attributes: { axes } }) => swap(onnx, x, shape.length, ...axes),
  concat: (onnx, inputs, { attributes }) => onnx.node("Concat", inputs, attributes),
  slice(onnx, [x], { shape, attributes: { axis, start } }) {
    const bounds = [start, sumOf([start, dimAt(shape, axis)]), axis].map((dim) => onnx.sizes([dim]));
    return onnx.node("Slice", [x, ...bounds]);
  },
  gather: (onnx, inputs, { attributes }) => onnx.node("Gather", inputs, attributes),
  takeAlong: (onnx, inputs, { attributes }) => onnx.node("GatherElements", inputs, attributes),
  scatterAlong(onnx, [values, indices], { shape, attributes: { axis } }, { device }) {
    const zeros =
      device === "webgpu"
        ? onnx.node("Expand", [onnx.scalar(0), onnx.sizes(shape)])
        : onnx.node("ConstantOfShape", [onnx.sizes(shape)]);
    return onnx.node("ScatterElements", [zeros, indices, values], { axis, reduction: "add" });
  },
  withGradient: (_, [y]) => y,
  loop: lowerLoop,
  steps: (_, [name], { inputs: [loop], attributes }, { ordered }) =>
    `${name}_steps${recordedBy(loop, ordered).indexOf(attributes.of)}`,
};

/** The tensors of a loop's body whose values the graph reads. */
function recordedBy(loop: Tensor, ordered: readonly Tensor[]): Tensor[] {
  return [...new Set(readersOf(loop, ordered).map(({ attributes }) => attributes.of))];
}

function lowerLoop(onnx: Emitter, inputs: string[], loop: Tensor<"loop">, { ordered, ...target }: Context): string {
  const { states, slices, shared, next, reverse } = loop.attributes;
  const recorded = recordedBy(loop, ordered);
  const body = new Emitter(onnx);
  const named = (kind: string, tensors: Tensor[]): Named =>
    Object.fromEntries(tensors.map((x, i) => [`${body.prefix}${kind}${i}`, x]));
  const own = states.length + slices.length;
  const outer = new Map(shared.map((tensor, i) => [tensor, inputs[own + i]]));
  emitGraph(body, named("in", [...states, ...slices]), named("out", [...next, ...recorded]), outer, target);

  const name = `${body.prefix}loop`;
  onnx.graph.nodes.push({
    op: "Scan",
    inputs: inputs.slice(0, own),
    outputs: [...states.map((_, i) => `${name}_final${i}`), ...recorded.map((_, i) => `${name}_steps${i}`)],
    attributes: {
      body: body.graph,
      num_scan_inputs: slices.length,
      scan_input_directions: slices.map(() => Number(reverse)),
      scan_output_directions: recorded.map(() => Number(reverse)),
    },
  });
  return name;
}

function lowerMatmul(onnx: Emitter, [a, b, ...bias]: string[], y: Tensor<"matmul">, { folder, int8 }: Context): string {
  const file = int8?.files.get(y);
  if (int8 && file) {
    const product = lowerInt8Product(onnx, a, operandOf(y), relative(folder, file), int8.levels);
    return onnx.reshape(bias.length > 0 ? onnx.node("Add", [product, ...bias]) : product, y.shape);
  }
  const { transposeA, transposeB } = y.attributes;
  const [shapeA, shapeB] = y.inputs.map(({ shape }) => shape);
  const transposed = (x: string, rank: number, wanted: boolean): string => (wanted ? swap(onnx, x, rank, -2, -1) : x);
  if (transposeA && !transposeB && y.shape.length === 2 && Number(y.shape[0]) > 2 * Number(y.shape[1])) {
    // The runtime is slow to read a first operand across its rows, so the narrow one goes there.
    return swap(onnx, onnx.node("Gemm", [b, a], { transA: 1 }), 2, -2, -1);
  }
  if (transposeA) {
    return onnx.node("MatMul", [transposed(a, shapeA.length, true), transposed(b, shapeB.length, transposeB)]);
  }
  // The axes of `a` along which `b` only repeats become rows of one tall product, which is much faster than many
  // short ones.
  let rowAxes = 1;
  while (rowAxes < shapeA.length - 1 && (shapeB.at(-2 - rowAxes) ?? 1) === 1) rowAxes++;
  const tallShape = [...shapeA.slice(0, -1 - rowAxes), productOf(shapeA.slice(-1 - rowAxes, -1)), dimAt(shapeA, -1)];
  const wideShape: Shape = [...shapeB.slice(0, -1 - rowAxes), ...shapeB.slice(-2)];
  const tall = rowAxes > 1 ? onnx.reshape(a, tallShape) : a;
  const wide = wideShape.length < shapeB.length ? onnx.reshape(b, wideShape) : b;
  // Gemm reads a weight in either layout, where a Transpose node would be folded into a second copy of it.
  const product =
    wideShape.length === 2
      ? onnx.node("Gemm", [tall, wide, ...bias], { transB: Number(transposeB) })
      : onnx.node("MatMul", [tall, transposed(wide, wideShape.length, transposeB)]);
  return rowAxes > 1 ? onnx.reshape(product, y.shape) : product;
}

function lowerAttention(onnx: Emitter, [queries, keys, values, bias]: string[], y: Tensor<"attention">): string {
  const [ofQueries, ofKeys, , ofBias] = y.inputs.slice(2).map(({ shape }) => shape);
  const headsIn = (shape: Shape): number => Number(shape.at(-1)) / y.attributes.headSize;
  const heads = ofQueries.length === 3 && { q_num_heads: headsIn(ofQueries), kv_num_heads: headsIn(ofKeys) };
  // The kernel wants a row of the bias for each query.
  const rows = dimAt(ofQueries, -2);
  const stretch = (): string => onnx.node("Expand", [bias, onnx.sizes(ofBias.with(-2, rows))]);
  const biases = bias ? [sameDim(dimAt(ofBias, -2), rows) ? bias : stretch()] : [];
  return onnx.node("Attention", [queries, keys, values, ...biases], { scale: { float: 1 }, ...heads });
}

function swap(onnx: Emitter, x: string, rank: number, first: number, second: number): string {
  const perm = [...Array(rank).keys()].with(first, rank + second).with(second, rank + first);
  return onnx.node("Transpose", [x], { perm });
}

function declare([name, { type, shape }]: [string, Tensor]): OnnxValue {
  return { name, type, shape: shape.map((dim) => (typeof dim === "number" ? dim : dimName(dim))) };
}

const driveOf = (path: string): string => parse(path).root.toLowerCase();

/** Of the files on the first one's drive. */
function commonFolder(all: string[]): string {
  const files = all.filter((file) => driveOf(file) === driveOf(all[0]));
  if (files.length === 0) return "";
  let folder = dirname(files[0]);
  while (folder !== dirname(folder) && !files.every((file) => file.startsWith(folder + sep))) folder = dirname(folder);
  return folder;
}
