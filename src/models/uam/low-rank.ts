// The part of a pre-trained decoder that is trained with UAM's head: an update of low rank to each matrix of its top
// layers (LoRA, Hu and others 2021).
import { createHash } from "node:crypto";
import { type Change, mergeInto } from "../../checkpoint/adapter/merge.ts";
import { readStored } from "../../checkpoint/weight-file.ts";
import type { Weights } from "../../checkpoint/weights.ts";
import { SumscopeError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import type { Stored, Tensor } from "../../tensor/graph.ts";
import { add, matmul } from "../../tensor/ops.ts";
import type { Parameters } from "./network.ts";

/** As Transformers names the weights of every encoder-decoder: `decoder.block.5.` or `decoder.layers.5.`. */
const DECODER_LAYER = /^decoder\.\w+\.(\d+)\./;

/** For training: the same weights, with W + B A for each matrix W of the decoder's layers from `firstLayer` on. */
export function withLowRank(weights: Weights, parameter: Parameters, firstLayer: number, rank: number): Weights {
  const updated = new Map<string, Tensor>();
  return {
    ...weights,
    get(names, shape) {
      const [name, frozen] = [[names].flat()[0], weights.get(names, shape)];
      if (shape.length !== 2 || !(Number(DECODER_LAYER.exec(name)?.[1]) >= firstLayer)) return frozen;
      const change = matmul(parameter(`${name}.B`, [shape[0], rank]), parameter(`${name}.A`, [rank, shape[1]]));
      updated.set(name, updated.get(name) ?? add(frozen, change));
      return updated.get(name) as Tensor;
    },
  };
}

/** For use: the same sums, worked out once into the cache. `trained` are the weights of the folder `name`. */
export function mergeLowRank(
  base: Weights,
  trained: Weights,
  rank: number,
  name: string,
  observer: Observer,
): Promise<Weights> {
  const changes = new Map<string, Change>();
  const hash = createHash("sha256");
  for (const matrix of [...trained.places.keys()].flatMap((key) => /^(.*)\.A$/.exec(key)?.[1] ?? [])) {
    const start = base.places.get(matrix);
    if (!start) throw new SumscopeError(`${name} updates ${matrix}, which its base lacks. Do the two belong together?`);
    const { shape } = start;
    const part = (letter: string, size: number[]): Stored =>
      (trained.get(`${matrix}.${letter}`, size) as Tensor<"stored">).attributes.at;
    const [a, b] = [part("A", [rank, shape[1]]), part("B", [shape[0], rank])];
    hash.update(matrix).update(readStored(a).data).update(readStored(b).data);
    changes.set(matrix, { start, shape, update: { a, b, scale: 1, transposed: false } });
  }
  return mergeInto(base, changes, { name, digest: hash.digest("hex") }, observer);
}
