// The tensors that an adapter changes are worked out once, one at a time, and kept in the cache.
import { hash } from "node:crypto";
import type { Observer } from "../../observer.ts";
import { addScaled, type Floats, sizeOf } from "../../tensor/array.ts";
import { Engine, type Program } from "../../tensor/engine.ts";
import type { Stored } from "../../tensor/graph.ts";
import { input, matmul } from "../../tensor/ops.ts";
import { cachedFloats } from "../convert.ts";
import { keyOf } from "../own-cache.ts";
import { readStored } from "../weight-file.ts";
import { type Weights, weightsOf } from "../weights.ts";

/** Raise it with any change to what a merged file holds. */
const VERSION = 1;
/** Of an update, which is added in blocks of rows so that a large table is in memory only once. */
const BLOCK_VALUES = 1 << 22;

export interface Change {
  start: Stored;
  /** If it is longer than the start, zeros follow. */
  shape: readonly number[];
  update?: Update;
  shift?: { by: Stored; scale: number };
}

/** LoRA (Hu and others 2021): W + scale * B A, with A [rank, in] and B [out, rank]. */
interface Update {
  a: Stored;
  b: Stored;
  scale: number;
  /** Whether W is [in, out]. */
  transposed: boolean;
  /** DoRA (Liu and others 2024): the length to which each output's weights are then scaled. */
  magnitudes?: Stored;
}

type Product = Program<"left" | "right", "product">;

/** The weights of the model `name`. `digest` stands for all that the changes depend on, besides the base. */
export async function mergeInto(
  base: Pick<Weights, "places" | "files">,
  changes: ReadonlyMap<string, Change>,
  { name, digest }: { name: string; digest: string },
  observer: Observer,
): Promise<Weights> {
  const key = hash("sha256", JSON.stringify([digest, ...base.files.map(({ path }) => keyOf(path))]));
  const fileName = `${key.slice(0, 32)}.lora-${VERSION}.safetensors`;
  const engine = new Engine({ threads: 1 });
  const [left, right] = [input(["rows", "rank"]), input(["rank", "columns"])];
  const product = engine.program({ inputs: { left, right }, outputs: { product: matmul(left, right) } });
  const merged = (change: Change): Promise<Float32Array> => valuesOf(change, product);
  const work = { task: "merging the adapter", failure: `Cannot merge ${name} into its base` };
  const file = await cachedFloats(fileName, changes, merged, work, observer).finally(() => engine.dispose());
  return weightsOf(name, new Map([...base.places, ...file.index]), [...base.files, file]);
}

async function valuesOf({ start, shape, update, shift }: Change, product: Product): Promise<Float32Array> {
  const { data } = readStored(start);
  if (update) await addUpdate(data, shape, update, product);
  if (update?.magnitudes) rescale(data, shape[1], readStored(update.magnitudes).data, update.transposed);
  if (shift) addScaled(data, readStored(shift.by).data, shift.scale);
  return data.length === sizeOf(shape) ? data : new Float32Array(sizeOf(shape)).map((_, i) => data[i] ?? 0);
}

async function addUpdate(
  weights: Float32Array,
  [rows, columns]: readonly number[],
  { a, b, scale, transposed }: Update,
  product: Product,
): Promise<void> {
  const [left, right] = transposed ? [a, b].map((each) => transpose(readStored(each))) : [b, a].map(readStored);
  const [rank] = right.shape;
  const step = Math.ceil(BLOCK_VALUES / columns);
  for (let from = 0; from < rows; from += step) {
    const to = Math.min(rows, from + step);
    const block = { data: left.data.slice(from * rank, to * rank), shape: [to - from, rank] };
    const { product: update } = await product.run({ left: block, right });
    addScaled(weights.subarray(from * columns, to * columns), update.data, scale);
  }
}

function transpose({ data, shape: [rows, columns] }: Floats): Floats {
  return { data: data.map((_, i) => data[(i % rows) * columns + Math.floor(i / rows)]), shape: [columns, rows] };
}

function rescale(weights: Float32Array, columns: number, magnitudes: Float32Array, transposed: boolean): void {
  const outputOf = (i: number): number => (transposed ? i % columns : Math.floor(i / columns));
  const squares = new Float64Array(magnitudes.length);
  for (let i = 0; i < weights.length; i++) squares[outputOf(i)] += weights[i] ** 2;
  const factors = squares.map((square, output) => magnitudes[output] / Math.sqrt(square));
  for (let i = 0; i < weights.length; i++) weights[i] *= factors[outputOf(i)];
}
