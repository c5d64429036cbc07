import { sum } from "../../stats/describe.ts";
import { inOrder, type Tensor } from "../../tensor/graph.ts";
import { input } from "../../tensor/ops.ts";
import { productOf, type Shape } from "../../tensor/shape.ts";
import type { CanEstimate, Layer, Query, Work } from "../capabilities.ts";
import type { Network } from "../families/network.ts";
import { decoderGraph } from "./decoder.ts";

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
function productsOf(network: Network, source: number): Record<"encoding" | "decoding" | "scoring", Tensor[]> {
  const { width } = network.sizes;
  const productsIn = (...outputs: Tensor[]): Tensor[] => inOrder(outputs).filter(({ op }) => op === "matmul");
  const isCausal = network.kind === "decoder-only";
  const memory = isCausal ? [] : network.project(network.encode(input([1, source, width]), undefined));
  const { outputs } = decoderGraph(network, { batch: 1, time: 1, past: isCausal ? source - 1 : 0, source });
  return {
    encoding: productsIn(...memory.flatMap(Object.values)),
    decoding: productsIn(outputs.states),
    scoring: productsIn(network.logits(input([1, width]))),
  };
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
