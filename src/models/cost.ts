import { sum } from "../stats/describe.ts";
import { inOrder, type Tensor } from "../tensor/graph.ts";
import { add, input } from "../tensor/ops.ts";
import { productOf, type Shape } from "../tensor/shape.ts";
import { attend } from "./layers.ts";
import type { Network } from "./network.ts";
import type { Layer, Query, Summarizer, Work } from "./summarizer.ts";

/** Counts the operations in a network's matrix products, by building its graph at fixed sizes. */
export function operationsOf(network: Network, work: Work): number {
  const { sourceLength, sourceRows, repeatedRows = 0, summaryRows, scoredRows } = work;
  const { width, heads, keyHeads = heads, headSize } = network.sizes;
  const scoring = operationsIn([network.logits(input([1, width]))]) * scoredRows;
  const positions = input([1], "int32");
  const rows = input([1, sourceLength, keyHeads * headSize]);
  const source = { keys: rows, values: rows };

  if (network.kind === "decoder-only") {
    const state = network.decode(input([1, 1, width]), {
      positions,
      keyPositions: input([sourceLength], "int32"),
      mask: input([1, sourceLength]),
      rotation: input([1, 2, headSize]),
      extend: (_, own) => ({ keys: add(rows, own.keys), values: add(rows, own.values) }),
    });
    return operationsIn([state]) * (sourceRows - repeatedRows + summaryRows) + scoring;
  }
  const memory = network.project(network.encode(input([1, sourceLength, width]), undefined));
  const perSource = operationsIn(memory.flatMap(({ keys, values }) => [keys, values]));
  const state = network.decode(
    input([1, 1], "int32"),
    { positions, keyPositions: positions, mask: input([1, 1]), extend: (_, own) => own },
    (_, queries) => attend(queries, source, heads),
  );
  return (perSource * sourceRows) / sourceLength + operationsIn([state]) * summaryRows + scoring;
}

/** The bytes of the matrices that a pass multiplies by, from a layer on. A weight is two operations and four bytes. */
export function bytesOf(network: Network, layer: Layer = "embeddings"): number {
  const sourceRows = network.kind === "encoder-decoder" && layer === "embeddings" ? 1 : 0;
  return 2 * operationsOf(network, { sourceLength: 1, sourceRows, summaryRows: 1, scoredRows: 1 });
}

function operationsIn(outputs: Tensor[]): number {
  const size = (shape: Shape): number => Number(productOf(shape));
  return inOrder(outputs)
    .filter(({ op }) => op === "matmul")
    .reduce((total, { shape, inputs: [a] }) => total + 2 * size(shape) * size(a.shape.slice(-1)), 0);
}

/** Of teacher-forced passes. Sources are taken at their mean length, so that one graph serves for all. */
export function operationsOfQueries(model: Summarizer, queries: readonly Query[]): number {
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
