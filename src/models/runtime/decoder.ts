import { type Floats, integers, type NDArray, rowOf, rowsOf, zeros } from "../../tensor/array.ts";
import type { Engine, Program } from "../../tensor/engine.ts";
import type { Tensor } from "../../tensor/graph.ts";
import type { Feeds, Held } from "../../tensor/held.ts";
import { concat, input, mean } from "../../tensor/ops.ts";
import { type NewRowStore, type RowStore, rowStores } from "../../tensor/row-store.ts";
import { sumOf } from "../../tensor/shape.ts";
import type { Span } from "../../text/span.ts";
import { attendByHead, HIDDEN, mergeHeads, splitHeads } from "../families/layers.ts";
import type { AttendToSource, DecoderContext, Network } from "../families/network.ts";
import { rotationOf, rotationShape } from "../families/rotary.ts";
import type { ModelInput } from "../frame.ts";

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
  /** Whether LongRoPE counts its sequences as long. */
  long: boolean;
}

/** One teacher-forced pass, and the rows of `decoderIds` to read. In a decoder-only model, -1 is the input's last. */
export interface Pass {
  input: ModelInput;
  decoderIds: readonly number[];
  rows: readonly number[];
}

/** What the decoder tells of a row. */
export interface Reading {
  /** Its final state. */
  state: Float32Array;
  /** If asked for: the last layer's, averaged over heads, to the encoded source or, without one, to all rows so far. */
  attention?: Float32Array;
}

/** Runs a network's decoder. One session serves teacher forcing and generation. */
export class Decoder {
  private readonly network: Network;
  private readonly program: Program<string, string>;
  private readonly cacheNames: string[] = [];
  private readonly attends: boolean;
  private readonly inner: number;
  private readonly newStore: NewRowStore;

  constructor(engine: Engine, network: Network) {
    const { heads, keyHeads = heads, headSize } = network.sizes;
    this.network = network;
    this.inner = keyHeads * headSize;
    // Without a source to keep apart, sequences go end to end.
    const batch = network.kind === "decoder-only" ? 1 : "batch";
    const keys = sumOf(["past", "time"]);
    const inputs: Record<string, Tensor> = {
      ids: input([batch, "time"], "int32"),
      positions: input([batch, "time"], "int32"),
      keyPositions: input([batch, keys], "int32"),
      mask: input([batch, 1, "time", keys]),
    };
    const [outputs, held]: Record<string, Tensor>[] = [{}, {}];

    const cached = (name: string, rows: Tensor): Tensor => {
      this.cacheNames.push(name);
      inputs[`past_${name}`] = input([batch, "past", this.inner]);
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
    // The last layer's is the one that stays.
    const observe = (weights: Tensor): void => {
      outputs.attention = mean(weights, -3);
    };
    const attendToSource: AttendToSource = (layer, queries) => {
      const [keys, values] = memoryNames(layer);
      for (const name of [keys, values]) inputs[name] = input(["batch", heads, "source", headSize]);
      inputs.sourceMask ??= input(["batch", 1, 1, "source"]);
      const source = { keys: inputs[keys], values: inputs[values] };
      return mergeHeads(attendByHead(splitHeads(queries, heads), source, inputs.sourceMask, observe));
    };

    if (network.kind === "decoder-only") {
      inputs.rotation = input(rotationShape(network, "time"));
      outputs.states = network.decode(network.embed(inputs.ids), { ...context, rotation: inputs.rotation, observe });
    } else outputs.states = network.decode(inputs.ids, context, attendToSource);
    this.program = engine.program({ inputs, outputs, held });
    this.attends = "attention" in outputs;
    this.newStore = rowStores(engine, this.cacheNames, this.inner);
  }

  /** Reads a batch of rows that follow no others, each list over its own source. */
  async force(batch: readonly (readonly Row[])[], memory: Memory, attention = false): Promise<Reading[][]> {
    const past = this.pastFeeds(() => zeros([batch.length, 0, this.inner]));
    const feeds = { ...memory.values, ...past, ...rowFeeds(batch, []) };
    const read = readingsOf(await this.program.run(feeds, this.wanted(attention)));
    const time = read.length / batch.length;
    return batch.map(({ length }, i) => read.slice(i * time, i * time + length));
  }

  /** A cache that is empty, or that begins with the first rows of a sequence, whose values it leaves as they are. */
  async newCache(sequence?: Feeds, rows = 0, long = false): Promise<Cache> {
    const store = await this.newStore(sequence, rows);
    return { store, positions: [...Array(rows).keys()], long, [Symbol.dispose]: () => store[Symbol.dispose]() };
  }

  /**
   * Adds rows to a cache, and reads each. A mask shows a row only those that it continues, so many sequences can
   * share one cache and one source, and beams can branch and die without anything being copied.
   */
  async feed(
    cache: Cache,
    rows: readonly Row[],
    { memory, attention = false, last = false }: { memory?: Memory; attention?: boolean; last?: boolean } = {},
  ): Promise<Reading[]> {
    const positions = rows.map(({ position }) => position);
    const stored = cache.store.values();
    const feeds = {
      ...memory?.values,
      ...this.pastFeeds((name) => stored[name]),
      ...(this.network.kind === "decoder-only" && { rotation: rotationOf(this.network, positions, cache.long) }),
      ...rowFeeds([rows], cache.positions),
    };
    // Nothing will follow the last rows, so they need not be kept.
    if (last) return readingsOf(await this.program.run(feeds, this.wanted(attention)));
    const { outputs, held } = await this.program.hold(feeds, this.wanted(attention));
    using added = held;
    await cache.store.append(added.values);
    cache.positions.push(...positions);
    return readingsOf(outputs);
  }

  private wanted(attention: boolean): string[] {
    return attention && this.attends ? ["states", "attention"] : ["states"];
  }

  private pastFeeds(pastOf: (name: string) => Feeds[string]): Feeds {
    return Object.fromEntries(this.cacheNames.map((name) => [`past_${name}`, pastOf(name)]));
  }
}

export async function keepRows(cache: Cache, wanted: (row: number) => boolean): Promise<void> {
  const kept = [...cache.positions.keys()].filter(wanted);
  if (kept.length === cache.positions.length) return;
  await cache.store.keep(kept);
  cache.positions = kept.map((row) => cache.positions[row]);
}

function readingsOf({ states, attention }: Record<string, Floats>): Reading[] {
  return rowsOf(states).map((state, row) => ({ state, attention: attention && rowOf(attention, row) }));
}

/** Describes lists of rows that come after rows at the `past` positions. Padding goes last, and sees only itself. */
function rowFeeds(batch: readonly (readonly Row[])[], past: readonly number[]): Feeds {
  const each = (key: "token" | "position"): number[][] => batch.map((rows) => rows.map((row) => row[key]));
  const ids = padded(each("token"), 0);
  const [, time] = ids.shape;
  const mask = zeros([batch.length, 1, time, past.length + time]);
  mask.data.fill(HIDDEN);
  for (const [i, own] of rowsOf(mask).entries()) {
    const { sees = [], hidden = [] } = batch[Math.floor(i / time)][i % time] ?? {};
    own[past.length + (i % time)] = 0;
    for (const { start, end } of sees) own.fill(0, start, end);
    for (const row of hidden) own[row] = HIDDEN;
  }
  const keyPositions = each("position").map((positions) => [...past, ...positions]);
  return { ids, mask, positions: padded(each("position"), 0), keyPositions: padded(keyPositions, 0) };
}

export function causalFeeds(time: number): { positions: NDArray; mask: Floats } {
  const mask = zeros([1, 1, time, time]);
  for (let row = 0; row < time; row++) rowOf(mask, row).fill(HIDDEN, row + 1);
  return { positions: integers([...Array(time).keys()], [1, time]), mask };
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
