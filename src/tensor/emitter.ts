import type { Attribute, OnnxGraph, OnnxInitializer } from "./onnx.ts";
import { type Dim, dimName, type Shape, ShapeError } from "./shape.ts";

const SCALARS = { float32: Float32Array, int32: Int32Array, uint8: Uint8Array };

/** Collects an ONNX graph. Each method returns the name of the value that it made. */
export class Emitter {
  readonly graph: OnnxGraph = { nodes: [], initializers: [], inputs: [], outputs: [] };
  private readonly made = new Map<string, string>();
  /** Names must differ between a graph and the bodies of its loops. */
  readonly prefix: string;

  /** A loop's body leaves constants and sizes to the `outer` graph, which works them out once. */
  constructor(private readonly outer?: Emitter) {
    this.prefix = outer ? `${outer.prefix}body${outer.graph.nodes.length}_` : "";
  }

  node(op: string, inputs: readonly string[], attributes: Record<string, Attribute> = {}): string {
    return this.once(JSON.stringify([op, inputs, attributes]), () => {
      const output = `${this.prefix}${op}_${this.graph.nodes.length}`;
      this.graph.nodes.push({ op, inputs, outputs: [output], attributes });
      return output;
    });
  }

  initializer(initializer: Omit<OnnxInitializer, "name">): string {
    if (this.outer) return this.outer.initializer(initializer);
    const name = `initializer_${this.graph.initializers.length}`;
    this.graph.initializers.push({ name, ...initializer });
    return name;
  }

  scalar(value: number, type: keyof typeof SCALARS = "float32"): string {
    return this.once(`${type} ${value}`, () => this.initializer({ type, shape: [], content: SCALARS[type].of(value) }));
  }

  /** A list of sizes or axes, as the 64-bit integers that ONNX takes. Named sizes are read off the inputs. */
  sizes(dims: Shape): string {
    if (this.outer) return this.outer.sizes(dims);
    if (dims.every((dim) => typeof dim === "number")) {
      const content = BigInt64Array.from(dims, BigInt);
      return this.once(`[${dims}]`, () => this.initializer({ type: "int64", shape: [dims.length], content }));
    }
    if (dims.length === 1) return this.size(dims[0]);
    const parts = dims.map((dim) => this.size(dim));
    return this.node("Concat", parts, { axis: 0 });
  }

  reshape(x: string, shape: Shape): string {
    return this.node("Reshape", [x, this.sizes(shape)], { allowzero: 1 });
  }

  /** Gives values their public names, as a last step. An Identity node copies, so it is used only where it must be. */
  rename(pairs: readonly (readonly [value: string, name: string])[]): void {
    const computed = new Set(this.graph.nodes.flatMap(({ outputs }) => outputs));
    const names = new Map<string, string>();
    for (const [value, name] of pairs) {
      if (computed.has(value) && !names.has(value)) names.set(value, name);
      else this.graph.nodes.push({ op: "Identity", inputs: [value], outputs: [name], attributes: {} });
    }
    renameIn(this.graph, names);
  }

  private size(dim: Dim): string {
    if (typeof dim === "number") return this.sizes([dim]);
    for (const { name, shape } of this.graph.inputs) {
      const axis = shape.indexOf(dimName(dim));
      if (axis >= 0) return this.node("Shape", [name], { start: axis, end: axis + 1 });
    }
    if (typeof dim === "string") throw new ShapeError(`No input has an axis named "${dim}"`);
    return dim.of.map((term) => this.size(term)).reduce((a, b) => this.node(dim.op, [a, b]));
  }

  /** Makes a value only the first time that its key is seen. */
  once(key: string, make: () => string): string {
    const name = this.made.get(key) ?? make();
    this.made.set(key, name);
    return name;
  }
}

function renameIn({ nodes }: OnnxGraph, names: ReadonlyMap<string, string>): void {
  const renamed = (name: string): string => names.get(name) ?? name;
  for (const node of nodes) {
    node.inputs = node.inputs.map(renamed);
    node.outputs = node.outputs.map(renamed);
    if (node.attributes.body) renameIn(node.attributes.body as OnnxGraph, names);
  }
}
