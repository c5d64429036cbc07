import { type Floats, integers, type NDArray, rowOf, rowsOf, zeros } from "../../tensor/array.ts";
import type { Engine, Program } from "../../tensor/engine.ts";
import type { Tensor } from "../../tensor/graph.ts";
import type { Feeds, Held } from "../../tensor/held.ts";
import { concat, input, matmul, mean } from "../../tensor/ops.ts";
import { type NewRowStore, type RowStore, rowStores } from "../../tensor/row-store.ts";
import { sumOf } from "../../tensor/shape.ts";
import type { Span } from "../../text/span.ts";
import { attentionWeights, HIDDEN, mergeHeads, splitHeads } from "../families/layers.ts";
import type { AttendToSource, DecoderContext, DecoderOnly, Network } from "../families/network.ts";

/** An encoded batch of sources, as the decoder reads it: `sourceMask`, and each layer's keys and values. */
export type Memory = Held;

/** The names of a layer's entries in `Memory`, each [batch, heads, source, headSize]. */
export const memoryNames = (layer: number): [string, string] => [`sourceKeys${layer}`, `sourceValues${layer}`];

/** A token for the decoder. Rows are numbered from the first in the cache, and a row attends to itself too. */
export interface Row {
  token: number;
  position: number;
  /** The rows that it attends to. */
  sees: readonly Span[];
  /** Rows that it does not attend to after all. */
  hidden?: readonly number[];
}

/** The keys and values of the rows so far. */
export interface Cache extends Disposable {
  store: RowStore;
  positions: number[];
}

/**
 * `states` is a row's final state. `attention` is the last layer's, averaged over heads: to the encoded source, or
 * without one to all rows so far.
 */
export type Reading = "states" | "attention";

/** Runs a network's decoder. One session serves teacher forcing and generation. */
export class Decoder {
  private readonly network: Network;
  private readonly program: Program<string, string>;
  private readonly cacheNames: string[] = [];
  private readonly inner: number;
  private readonly newStore: NewRowStore;

  constructor(engine: Engine, network: Network) {
    const { heads, keyHeads = heads, headSize } = network.sizes;
    this.network = network;
    this.inner = keyHeads * headSize;
    const keys = sumOf(["past", "time"]);
    const inputs: Record<string, Tensor> = {
      ids: input(["batch", "time"], "int32"),
      positions: input(["time"], "int32"),
      keyPositions: input([keys], "int32"),
      mask: input(["time", keys]),
    };
    const [outputs, held]: Record<string, Tensor>[] = [{}, {}];

    const cached = (name: string, rows: Tensor): Tensor => {
      this.cacheNames.push(name);
      inputs[`past_${name}`] = input(["batch", "past", this.inner]);
      held[name] = rows;
      return concat([inputs[`past_${name}`], rows], -2);
    };
    const context: DecoderContext = {
      positions: inputs.positions,
      keyPositions: inputs.keyPositions,
      mask: inputs.mask,
      extend: (layer, rows) => ({
        keys: cached(`keys${layer}`, rows.keys),
        values: cached(`values${layer}`, rows.values),
      }),
    };
    const observe = (weights: Tensor): void => {
      outputs.attention = mean(weights, -3);
    };
    const attendToSource: AttendToSource = (layer, queries) => {
      const [keys, values] = memoryNames(layer);
      for (const name of [keys, values]) inputs[name] = input(["batch", heads, "source", headSize]);
      inputs.sourceMask ??= input(["batch", 1, 1, "source"]);
      const weights = attentionWeights(splitHeads(queries, heads), inputs[keys], inputs.sourceMask);
      // The last layer's is the one that stays.
      observe(weights);
      return mergeHeads(matmul(weights, inputs[values]));
    };

    if (network.kind === "decoder-only") {
      inputs.rotation = input(["time", 2, headSize]);
      outputs.states = network.decode(network.embed(inputs.ids), { ...context, rotation: inputs.rotation, observe });
    } else outputs.states = network.decode(inputs.ids, context, attendToSource);
    this.program = engine.program({ inputs, outputs, held });
    this.newStore = rowStores(engine, this.cacheNames, this.inner);
  }

  /** The states of a batch of sequences, each over its own source. Padding goes last, where no real row can see. */
  async force(sequences: readonly (readonly number[])[], memory: Memory): Promise<Float32Array[][]> {
    const ids = padded(sequences, 0);
    const [batch, time] = ids.shape;
    const { positions, mask } = causalFeeds(time);
    const past = this.pastFeeds(() => zeros([batch, 0, this.inner]));
    const feeds = { ...memory.values, ...past, ids, positions, keyPositions: positions, mask };
    const states = rowsOf((await this.program.run(feeds, ["states"])).states);
    return sequences.map((_, i) => states.slice(i * time, (i + 1) * time));
  }

  /** A cache that is empty, or that begins with the first rows of a sequence, whose values it leaves as they are. */
  async newCache(sequence?: Feeds, rows = 0): Promise<Cache> {
    const store = await this.newStore(sequence, rows);
    return { store, positions: [...Array(rows).keys()], [Symbol.dispose]: () => store[Symbol.dispose]() };
  }

  /**
   * Adds rows to a cache, and reads each. A mask shows a row only those that it continues, so many sequences can
   * share one cache and one source, and beams can branch and die without anything being copied.
   */
  async feed(
    cache: Cache,
    rows: readonly Row[],
    { memory, reading = "states", last = false }: { memory?: Memory; reading?: Reading; last?: boolean } = {},
  ): Promise<Float32Array[]> {
    const past = cache.positions.length;
    const positions = rows.map(({ position }) => position);
    const mask = zeros([rows.length, past + rows.length]);
    mask.data.fill(HIDDEN);
    for (const [i, { sees, hidden = [] }] of rows.entries()) {
      const own = rowOf(mask, i).fill(0, past + i, past + i + 1);
      for (const { start, end } of sees) own.fill(0, start, end);
      for (const row of hidden) own[row] = HIDDEN;
    }
    const stored = cache.store.values();
    const feeds = {
      ...memory?.values,
      ...this.pastFeeds((name) => stored[name]),
      ...(this.network.kind === "decoder-only" && { rotation: rotationOf(this.network, positions) }),
      ids: padded([rows.map(({ token }) => token)], 0),
      positions: integers(positions),
      keyPositions: integers([...cache.positions, ...positions]),
      mask,
    };
    // Nothing will follow the last rows, so they need not be kept.
    if (last) return rowsOf((await this.program.run(feeds, [reading]))[reading]);
    const { outputs, held } = await this.program.hold(feeds, [reading]);
    using added = held;
    await cache.store.append(added.values);
    cache.positions.push(...positions);
    return rowsOf(outputs[reading]);
  }

  private pastFeeds(pastOf: (name: string) => Feeds[string]): Feeds {
    return Object.fromEntries(this.cacheNames.map((name) => [`past_${name}`, pastOf(name)]));
  }
}

export function causalFeeds(time: number): { positions: NDArray; mask: Floats } {
  const mask = zeros([time, time]);
  for (let row = 0; row < time; row++) rowOf(mask, row).fill(HIDDEN, row + 1);
  return { positions: integers([...Array(time).keys()]), mask };
}

export function rotationOf({ rotation, sizes }: DecoderOnly, positions: readonly number[]): Floats {
  return rotation?.(positions) ?? zeros([positions.length, 2, sizes.headSize]);
}

export function padded(sequences: readonly (readonly number[])[], filler: number): NDArray {
  const longest = Math.max(...sequences.map(({ length }) => length));
  const data = new Int32Array(sequences.length * longest).fill(filler);
  for (const [i, ids] of sequences.entries()) data.set(ids, i * longest);
  return { data, shape: [sequences.length, longest] };
}

/** A search's row, whose numbers begin after `before` rows that it sees as well. */
export function rowAfter(before: number, token: number, after: readonly number[]): Row {
  const own = after.map((row) => ({ start: before + row, end: before + row + 1 }));
  return { token, position: before + after.length, sees: [{ start: 0, end: before }, ...own] };
}
