import { type Floats, integers, type NDArray, rowOf, rowsOf, zeros } from "../tensor/array.ts";
import type { Engine, Program } from "../tensor/engine.ts";
import type { Tensor } from "../tensor/graph.ts";
import { concat, input, matmul, mean } from "../tensor/ops.ts";
import { sumOf } from "../tensor/shape.ts";
import { attentionWeights, HIDDEN, mergeHeads, splitHeads } from "./layers.ts";
import type { AttendToSource, DecoderContext, Network } from "./network.ts";

/** An encoded batch of sources, as the decoder reads it: `sourceMask`, and each layer's keys and values. */
export type Memory = Record<string, Floats>;

/** The names of a layer's entries in `Memory`, each [batch, heads, source, headSize]. */
export const memoryNames = (layer: number): [string, string] => [`sourceKeys${layer}`, `sourceValues${layer}`];

/** One row more for the decoder: a token, after the rows that it continues. */
export interface Continuation {
  token: number;
  after: readonly number[];
}

/** Runs a network's decoder. One session serves teacher forcing and generation. */
export class Decoder {
  private readonly program: Program<string, string>;
  private readonly cacheNames: string[] = [];
  private readonly inner: number;

  constructor(engine: Engine, network: Network) {
    const { heads, headSize } = network.sizes;
    this.inner = heads * headSize;
    const keys = sumOf(["past", "time"]);
    const inputs: Record<string, Tensor> = {
      ids: input(["batch", "time"], "int32"),
      positions: input(["time"], "int32"),
      keyPositions: input([keys], "int32"),
      mask: input(["time", keys]),
    };
    const outputs: Record<string, Tensor> = {};

    const cached = (name: string, rows: Tensor): Tensor => {
      this.cacheNames.push(name);
      inputs[`past_${name}`] = input(["batch", "past", this.inner]);
      outputs[name] = rows;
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
    const attendToSource: AttendToSource = (layer, queries) => {
      const [keys, values] = memoryNames(layer);
      for (const name of [keys, values]) inputs[name] = input(["batch", heads, "source", headSize]);
      inputs.sourceMask ??= input(["batch", 1, 1, "source"]);
      const weights = attentionWeights(splitHeads(queries, heads), inputs[keys], inputs.sourceMask);
      // The last layer's is the one that stays.
      outputs.attention = mean(weights, -3);
      return mergeHeads(matmul(weights, inputs[values]));
    };
    outputs.states = network.decode(inputs.ids, context, attendToSource);
    this.program = engine.program({ inputs, outputs });
  }

  /**
   * Teacher forcing. `states` is [batch, time, width], and `attention`, the last layer's over the source averaged
   * over heads, is [batch, 1, time, source]. Shorter sequences are padded at the end, where no real row can see.
   */
  async force(
    sequences: readonly (readonly number[])[],
    memory: Memory,
    output: "states" | "attention",
  ): Promise<Floats> {
    const ids = padded(sequences, 0);
    const [batch, time] = ids.shape;
    const { positions, mask } = causalFeeds(time);
    const past = this.pastFeeds(() => zeros([batch, 0, this.inner]));
    const feeds = { ...memory, ...past, ids, positions, keyPositions: positions, mask };
    return (await this.program.run(feeds, [output]))[output];
  }

  /** The states of each of several sequences over one source. They go end to end, so the source is not repeated. */
  async forceEach(sequences: readonly (readonly number[])[], memory: Memory): Promise<Float32Array[][]> {
    const rows: Continuation[] = [];
    for (const sequence of sequences) {
      const own = sequence.map((_, step) => rows.length + step);
      rows.push(...sequence.map((token, step) => ({ token, after: own.slice(0, step) })));
    }
    const states = await this.incremental(memory)(rows);
    return sequences.map(({ length }) => states.splice(0, length));
  }

  /**
   * Incremental decoding over one source. Rows are numbered in the order given, across calls, and each call returns
   * its rows' states. All rows share one cache, and a mask shows each only those it continues, so beams can branch
   * and die without the cache ever being copied.
   */
  incremental(memory: Memory): (rows: readonly Continuation[]) => Promise<Float32Array[]> {
    const cache = new Map<string, Float32Array>(this.cacheNames.map((name) => [name, new Float32Array(0)]));
    const keyPositions: number[] = [];

    return async (rows) => {
      const past = keyPositions.length;
      const positions = rows.map(({ after }) => after.length);
      keyPositions.push(...positions);
      const mask = zeros([rows.length, keyPositions.length]);
      mask.data.fill(HIDDEN);
      rows.forEach(({ after }, i) => {
        for (const row of [...after, past + i]) rowOf(mask, i)[row] = 0;
      });

      const used = past * this.inner;
      const stored = (name: string): Float32Array => cache.get(name) as Float32Array;
      const feeds = {
        ...memory,
        ...this.pastFeeds((name) => ({ data: stored(name).subarray(0, used), shape: [1, past, this.inner] })),
        ids: padded([rows.map(({ token }) => token)], 0),
        positions: integers(positions),
        keyPositions: integers(keyPositions),
        mask,
      };
      const results = await this.program.run(feeds, ["states", ...this.cacheNames]);
      for (const name of this.cacheNames) cache.set(name, appended(stored(name), used, results[name].data));
      return rowsOf(results.states);
    };
  }

  private pastFeeds(pastOf: (name: string) => Floats): Record<string, Floats> {
    return Object.fromEntries(this.cacheNames.map((name) => [`past_${name}`, pastOf(name)]));
  }
}

export function causalFeeds(time: number): { positions: NDArray; mask: Floats } {
  const mask = zeros([time, time]);
  for (let row = 0; row < time; row++) rowOf(mask, row).fill(HIDDEN, row + 1);
  return { positions: integers([...Array(time).keys()]), mask };
}

export function padded(sequences: readonly (readonly number[])[], filler: number): NDArray {
  const longest = Math.max(...sequences.map(({ length }) => length));
  const data = new Int32Array(sequences.length * longest).fill(filler);
  for (const [i, ids] of sequences.entries()) data.set(ids, i * longest);
  return { data, shape: [sequences.length, longest] };
}

/** The buffer with `values` written at `used`, or a copy of twice the size if they do not fit. */
function appended(buffer: Float32Array, used: number, values: Float32Array): Float32Array {
  let roomy = buffer;
  if (used + values.length > buffer.length) {
    roomy = new Float32Array(2 * (used + values.length));
    roomy.set(buffer);
  }
  roomy.set(values, used);
  return roomy;
}
