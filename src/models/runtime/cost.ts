import { sum } from "../../stats/describe.ts";
import { inOrder, type Tensor } from "../../tensor/graph.ts";
import { add, input } from "../../tensor/ops.ts";
import { productOf, type Shape } from "../../tensor/shape.ts";
import type { CanEstimate, Layer, Query, Work } from "../capabilities.ts";
import { attend } from "../families/layers.ts";
import type { Network } from "../families/network.ts";
import { rotationShape } from "../families/rotary.ts";

/** Counts the operations in a network's matrix products. */
export function operationsOf(network: Network, work: Work): number {
  const { sourceLength, sourceRows, repeatedRows = 0, summaryRows, scoredRows } = work;
  const { encoding, decoding, scoring } = productsOf(network, sourceLength);
  const decodedRows = summaryRows + (network.kind === "decoder-only" ? sourceRows - repeatedRows : 0);
  const count = (products: Tensor[]): number =>
    sum(products.map(({ shape, inputs: [a] }) => 2 * sizeOf(shape) * sizeOf(a.shape.slice(-1))));
  return (count(encoding) * sourceRows) / sourceLength + count(decoding) * decodedRows + count(scoring) * scoredRows;
}

/** The bytes of the weights that a pass multiplies by, from a layer on. Tables of embeddings stay on disk. */
export function bytesOf(network: Network, layer: Layer = "embeddings"): number {
  const { encoding, decoding, scoring } = productsOf(network, 1);
  return bytesOfOperands([...(layer === "embeddings" ? encoding : []), ...decoding, ...scoring]);
}

/** Of the stored operands of the products among some tensors. */
export function bytesOfOperands(tensors: readonly Tensor[]): number {
  const operands = new Set(tensors.filter(({ op }) => op === "matmul").flatMap(({ inputs }) => inputs));
  return 4 * sum([...operands].filter(({ op }) => op === "stored").map(({ shape }) => sizeOf(shape)));
}

/** The products that encode a source, that decode one row after it, and that score one row. */
function productsOf(network: Network, sourceLength: number): Record<"encoding" | "decoding" | "scoring", Tensor[]> {
  const { width, heads, keyHeads = heads, headSize } = network.sizes;
  const productsIn = (...outputs: Tensor[]): Tensor[] => inOrder(outputs).filter(({ op }) => op === "matmul");
  const scoring = productsIn(network.logits(input([1, width])));
  const positions = input([1, 1], "int32");
  const rows = input([1, sourceLength, keyHeads * headSize]);

  if (network.kind === "decoder-only") {
    const state = network.decode(input([1, 1, width]), {
      positions,
      keyPositions: input([1, sourceLength], "int32"),
      mask: input([1, 1, 1, sourceLength]),
      rotation: input(rotationShape(network, 1)),
      extend: (_, own) => ({ keys: add(rows, own.keys), values: add(rows, own.values) }),
    });
    return { encoding: [], decoding: productsIn(state), scoring };
  }
  const memory = network.project(network.encode(input([1, sourceLength, width]), undefined));
  const state = network.decode(
    input([1, 1], "int32"),
    { positions, keyPositions: positions, mask: input([1, 1, 1, 1]), extend: (_, own) => own },
    (_, queries) => attend(queries, { keys: rows, values: rows }, heads),
  );
  return { encoding: productsIn(...memory.flatMap(Object.values)), decoding: productsIn(state), scoring };
}

function sizeOf(shape: Shape): number {
  return Number(productOf(shape));
}

/** Of teacher-forced passes. Sources are taken at their mean length, so that one graph serves for all. */
export function operationsOfQueries(model: CanEstimate, queries: readonly Query[]): number {
  if (queries.length === 0) return 0;
  const total = (count: (query: Query) => number): number => sum(queries.map(count));
  const sourceRows = total(({ input }) => input.ids.length);
  return model.operationsOf({
    sourceLength: Math.ceil(sourceRows / queries.length),
    sourceRows,
    summaryRows: total(({ steps }) => Math.max(...steps) + 1),
    scoredRows: total(({ steps }) => steps.length),
  });
}
