import { type Floats, rowOf, rowsOf, zeros } from "../../tensor/array.ts";
import type { Engine, Program, ProgramGraph } from "../../tensor/engine.ts";
import type { Tensor } from "../../tensor/graph.ts";
import type { Feeds, Held } from "../../tensor/held.ts";
import { concat, input, mean } from "../../tensor/ops.ts";
import { type NewRowStore, type RowStore, rowStores } from "../../tensor/row-store.ts";
import { type Dim, sumOf } from "../../tensor/shape.ts";
import { attendByHead, mergeHeads, splitHeads } from "../families/layers.ts";
import type { AttendToSource, DecoderContext, Network } from "../families/network.ts";
import { rotationOf, rotationShape } from "../families/rotary.ts";
import type { Ids } from "../frame.ts";
import { type Row, RowTree, rowFeeds } from "./rows.ts";

/** An encoded batch of sources, as the decoder reads it: `sourceMask`, and each layer's keys and values. */
export type Memory = Held;

/** The names of a layer's entries in `Memory`, each [batch, heads, source, headSize]. */
export const memoryNames = (layer: number): [string, string] => [`sourceKeys${layer}`, `sourceValues${layer}`];

/** The keys and values of the rows so far. */
export interface Cache extends RowStore {
  positions: number[];
  /** Of the rows that a search has added. */
  tree: RowTree;
  /** Whether LongRoPE counts its sequences as long. */
  long: boolean;
}

/** What the decoder tells of a row. */
export interface Reading {
  /** Its final state. */
  state: Float32Array;
  /** If asked for: the last layer's, averaged over heads, to the encoded source or, without one, to all rows so far. */
  attention?: Float32Array;
}

/** Reads `time` rows after `past` cached ones, and holds their keys and values. */
export function decoderGraph(
  network: Network,
  { batch, time, past, source }: Record<"batch" | "time" | "past" | "source", Dim>,
): ProgramGraph<string, string> {
  const { heads, headSize } = network.sizes;
  const keys = sumOf([past, time]);
  const [ids, positions, keyPositions] = [time, time, keys].map((rows) => input([batch, rows], "int32"));
  const mask = input([batch, 1, time, keys]);
  const inputs: Record<string, Tensor> = { ids, positions, keyPositions, mask };
  const [outputs, held]: Record<string, Tensor>[] = [{}, {}];

  function cached(name: string, rows: Tensor): Tensor {
    inputs[`past_${name}`] = input(rows.shape.with(1, past));
    held[name] = rows;
    return concat([inputs[`past_${name}`], rows], -2);
  }
  const extend: DecoderContext["extend"] = (layer, rows) => ({
    keys: cached(`keys${layer}`, rows.keys),
    values: cached(`values${layer}`, rows.values),
  });
  // The last layer's is the one that stays.
  const observe = (weights: Tensor): void => {
    outputs.attention = mean(weights, -3);
  };
  const attendToSource: AttendToSource = (layer, queries) => {
    const [keys, values] = memoryNames(layer).map((name) => (inputs[name] = input([batch, heads, source, headSize])));
    inputs.sourceMask ??= input([batch, 1, 1, source]);
    return mergeHeads(attendByHead(splitHeads(queries, heads), { keys, values }, inputs.sourceMask, observe));
  };

  const context = { positions, keyPositions, mask, extend };
  if (network.kind === "decoder-only") {
    inputs.rotation = input(rotationShape(network, time));
    outputs.states = network.decode(network.embed(ids), { ...context, rotation: inputs.rotation, observe });
  } else outputs.states = network.decode(ids, context, attendToSource);
  return { inputs, outputs, held };
}

/** Runs a network's decoder. One session serves teacher forcing and generation. */
export class Decoder {
  private readonly graph: ProgramGraph<string, string>;
  private readonly program: Program<string, string>;
  private readonly inner: number;
  private readonly newStore: NewRowStore;

  constructor(
    engine: Engine,
    private readonly network: Network,
  ) {
    const { heads, keyHeads = heads, headSize } = network.sizes;
    this.inner = keyHeads * headSize;
    // Without a source to keep apart, sequences go end to end.
    const batch = network.kind === "decoder-only" ? 1 : "batch";
    this.graph = decoderGraph(network, { batch, time: "time", past: "past", source: "source" });
    this.program = engine.program(this.graph);
    this.newStore = rowStores(engine, Object.keys(this.graph.held ?? {}), this.inner);
  }

  /** Reads a batch of rows that follow no others, each list over its own source. */
  async force(batch: readonly (readonly Row[])[], memory: Memory, attention = false): Promise<Reading[][]> {
    const past = this.pastFeeds(() => zeros([batch.length, 0, this.inner]));
    const feeds = { ...memory.values, ...past, ...rowFeeds(batch) };
    const read = readingsOf(await this.program.run(feeds, this.wanted(attention)));
    const time = read.length / batch.length;
    return batch.map(({ length }, i) => read.slice(i * time, i * time + length));
  }

  /** A cache that is empty, or that begins with the first rows of a sequence, whose values it leaves as they are. */
  async newCache(sequence?: Held, rows = 0, long = false): Promise<Cache> {
    const store = await this.newStore(sequence?.values, rows);
    return { ...store, positions: [...Array(rows).keys()], tree: new RowTree(rows), long };
  }

  /** Adds rows to a cache, and reads each. */
  async feed(
    cache: Cache,
    rows: readonly Row[],
    { memory, attention = false, last = false }: { memory?: Memory; attention?: boolean; last?: boolean } = {},
  ): Promise<Reading[]> {
    const positions = rows.map(({ position }) => position);
    const stored = cache.values();
    const feeds = {
      ...memory?.values,
      ...this.pastFeeds((name) => stored[name]),
      ...(this.network.kind === "decoder-only" && { rotation: rotationOf(this.network, positions, cache.long) }),
      ...rowFeeds([rows], cache.positions),
    };
    // Nothing will follow the last rows, so they need not be kept.
    if (last) return readingsOf(await this.program.run(feeds, this.wanted(attention)));
    using added = await this.program.hold(feeds, this.wanted(attention));
    await cache.append(added.values);
    cache.positions.push(...positions);
    return readingsOf(added.outputs);
  }

  /** A step of a search: the state after each sequence, which follows the rows that the cache began with. */
  async advance(cache: Cache, sequences: readonly Ids[], memory?: Memory): Promise<Float32Array[]> {
    // Every step copies the cache, and most of its rows would soon be those of beams that have died.
    const kept = cache.tree.prune(sequences);
    if (kept.length < cache.positions.length) await cache.keep(kept);
    cache.positions = kept.map((row) => cache.positions[row]);
    const { rows, places } = cache.tree.add(sequences);
    const readings = await this.feed(cache, rows, { memory });
    return places.map((own) => readings[own[own.length - 1] - kept.length].state);
  }

  private wanted(attention: boolean): string[] {
    return attention ? Object.keys(this.graph.outputs) : ["states"];
  }

  private pastFeeds(pastOf: (name: string) => Feeds[string]): Feeds {
    return Object.fromEntries(Object.keys(this.graph.held ?? {}).map((name) => [`past_${name}`, pastOf(name)]));
  }
}

function readingsOf({ states, attention }: Record<string, Floats>): Reading[] {
  return rowsOf(states).map((state, row) => ({ state, attention: attention && rowOf(attention, row) }));
}
