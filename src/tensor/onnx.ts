// The few ONNX messages that a program needs, in protobuf. Field numbers are those of onnx.proto.
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { DataType } from "./graph.ts";

const IR_VERSION = 11;
const OPSET = 23;

export const ELEMENT_TYPES = { float32: 1, uint8: 2, int8: 3, int32: 6, int64: 7 };

export type Attribute = number | string | readonly number[] | { float: number } | OnnxGraph;

export interface OnnxNode {
  /** One of ONNX's operators, or one of ONNX Runtime's own after its domain: `com.microsoft.Name`. */
  op: string;
  inputs: readonly string[];
  outputs: readonly string[];
  attributes: Record<string, Attribute>;
}

export interface OnnxValue {
  name: string;
  type: DataType;
  shape: readonly (number | string)[];
}

export interface OnnxInitializer {
  name: string;
  type: keyof typeof ELEMENT_TYPES;
  shape: readonly number[];
  content: ArrayBufferView | { location: string; offset: number; length: number };
}

export interface OnnxGraph {
  nodes: OnnxNode[];
  initializers: OnnxInitializer[];
  inputs: OnnxValue[];
  outputs: OnnxValue[];
}

type Field = number | string | Uint8Array | { float: number };

/** A message from its fields by number. A list is a repeated field, and a plain number is an integer. */
function message(fields: Record<number, Field | readonly Field[]>): Uint8Array {
  const writer = new BinaryWriter();
  for (const [key, values] of Object.entries(fields)) {
    const number = Number(key);
    for (const value of [values].flat()) {
      if (typeof value === "number") writer.tag(number, WireType.Varint).int64(BigInt(value));
      else if (typeof value === "string") writer.tag(number, WireType.LengthDelimited).string(value);
      else if (value instanceof Uint8Array) writer.tag(number, WireType.LengthDelimited).bytes(value);
      else writer.tag(number, WireType.Bit32).float(value.float);
    }
  }
  return writer.finish();
}

function encodeAttribute([name, value]: [string, Attribute]): Uint8Array {
  if (typeof value === "number") return message({ 1: name, 3: value, 20: 2 });
  if (typeof value === "string") return message({ 1: name, 4: value, 20: 3 });
  if ("nodes" in value) return message({ 1: name, 6: encodeGraph(value), 20: 5 });
  return "float" in value ? message({ 1: name, 2: value, 20: 1 }) : message({ 1: name, 8: value, 20: 7 });
}

function encodeNode({ op, inputs, outputs, attributes }: OnnxNode): Uint8Array {
  const dot = op.lastIndexOf(".");
  const [domain, type] = [op.slice(0, Math.max(0, dot)), op.slice(dot + 1)];
  const encoded = Object.entries(attributes).map(encodeAttribute);
  return message({ 1: inputs, 2: outputs, 3: outputs[0], 4: type, 5: encoded, 7: domain });
}

function encodeInitializer({ name, type, shape, content }: OnnxInitializer): Uint8Array {
  const data: Record<number, Field | Field[]> = ArrayBuffer.isView(content)
    ? { 9: new Uint8Array(content.buffer, content.byteOffset, content.byteLength) }
    : { 13: Object.entries(content).map(([key, value]) => message({ 1: key, 2: String(value) })), 14: 1 };
  return message({ 1: shape, 2: ELEMENT_TYPES[type], 8: name, ...data });
}

function encodeValue({ name, type, shape }: OnnxValue): Uint8Array {
  const dims = shape.map((dim) => message(typeof dim === "number" ? { 1: dim } : { 2: dim }));
  return message({ 1: name, 2: message({ 1: message({ 1: ELEMENT_TYPES[type], 2: message({ 1: dims }) }) }) });
}

function encodeGraph({ nodes, initializers, inputs, outputs }: OnnxGraph): Uint8Array {
  return message({
    1: nodes.map(encodeNode),
    2: "sumscope",
    5: initializers.map(encodeInitializer),
    11: inputs.map(encodeValue),
    12: outputs.map(encodeValue),
  });
}

export function encodeModel(graph: OnnxGraph): Uint8Array {
  const opsets = [message({ 2: OPSET }), message({ 1: "com.microsoft", 2: 1 })];
  return message({ 1: IR_VERSION, 7: encodeGraph(graph), 8: opsets });
}
