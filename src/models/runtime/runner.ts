import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import type { Progress } from "../../observer.ts";
import type { Layer } from "../capabilities.ts";
import type { Network } from "../families/network.ts";
import type { ModelInput } from "../frame.ts";
import type { GatedNetwork } from "../gradients/gated-networks.ts";
import type { ModelPool } from "../pool.ts";
import { type Cache, Decoder, keepRows, type Memory, type Pass, type Reading, rowAfter } from "./decoder.ts";
import type { GenerationSettings } from "./generation-settings.ts";
import { Head } from "./head.ts";
import { RecentAttention } from "./recent.ts";
import type { Stepper } from "./search.ts";

/** A checkpoint made ready to run, whether as a summarizer or as a language model. */
export abstract class Runner<Kind extends Network = Network> {
  readonly checkpoint: Checkpoint;
  readonly network: Kind;
  readonly pool: ModelPool;
  readonly head: Head;
  protected readonly decoder: Decoder;
  private readonly attended = new RecentAttention();

  constructor(checkpoint: Checkpoint, network: Kind, pool: ModelPool) {
    this.checkpoint = checkpoint;
    this.network = network;
    this.pool = pool;
    this.decoder = new Decoder(pool.engine, network);
    this.head = new Head(pool.engine, network);
  }

  /** The tokens that follow `start`. */
  abstract generate(
    input: ModelInput,
    start: readonly number[],
    settings: GenerationSettings,
    progress?: Progress,
  ): Promise<number[]>;

  /** Gates that are `open` will only ever be 1, over a baseline of zeros. */
  abstract gated(layer: Layer, open: boolean): GatedNetwork;

  /** Batches of the passes, in any order, read at their rows. The longest inputs come first. */
  protected abstract decoded<P extends Pass>(
    passes: readonly P[],
    attention: boolean,
  ): AsyncGenerator<[P[], Reading[][]]>;

  /** At each row to read, the last layer's attention to each input token, averaged over heads. */
  async attention(pass: Pass): Promise<Float32Array[]> {
    if (!this.attended.find(pass)) await this.states([pass]);
    return this.attended.find(pass) ?? [];
  }

  /** Calls `use` with the log-probabilities over the vocabulary at each row of each pass, in no set order. */
  async distributions(
    passes: readonly Pass[],
    use: (logProbs: Float32Array, pass: number, row: number) => void,
    progress?: Progress,
  ): Promise<void> {
    for await (const { states, places } of this.batches(passes, progress)) {
      let next = 0;
      for await (const logProbs of this.head.distributions(states)) use(logProbs, ...places[next++]);
    }
  }

  /** The log-probability of `tokens[pass][row]` at each row of each pass. */
  async logProbs(
    passes: readonly Pass[],
    tokens: readonly (readonly number[])[],
    progress?: Progress,
  ): Promise<number[][]> {
    const results = passes.map((): number[] => []);
    for await (const { states, places } of this.batches(passes, progress)) {
      const chosen = places.map(([pass, row]) => tokens[pass][row]);
      const values = await this.head.logProbs(states, chosen);
      for (const [i, [pass, row]] of places.entries()) results[pass][row] = values[i];
    }
    return results;
  }

  async states(passes: readonly Pass[]): Promise<Float32Array[][]> {
    const results = passes.map((): Float32Array[] => []);
    for await (const { states, places } of this.batches(passes)) {
      for (const [i, [pass, row]] of places.entries()) results[pass][row] = states[i];
    }
    return results;
  }

  /** For a search that continues what a cache holds. */
  protected stepperOver(cache: Cache, memory?: Memory): Stepper {
    const before = cache.positions.length;
    /** The search's number for each row of the cache after those. */
    let cached: number[] = [];
    let rowCount = 0;
    return {
      advance: async (continuations) => {
        // Every step copies the cache, and most of its rows would soon be those of beams that have died.
        const alive = new Set(continuations.flatMap(({ after }) => after));
        await keepRows(cache, (place) => place < before || alive.has(cached[place - before]));
        cached = [...cached.filter((row) => alive.has(row)), ...continuations.map(() => rowCount++)];
        const placesOf = (rows: readonly number[]): number[] => rows.map((row) => cached.indexOf(row));
        const rows = continuations.map(({ token, after }) => rowAfter(before, token, placesOf(after)));
        return (await this.decoder.feed(cache, rows, { memory })).map(({ state }) => state);
      },
      scores: this.scores,
    };
  }

  protected readonly scores: Stepper["scores"] = async (states, raw) => {
    const rows: Float32Array[] = [];
    for await (const row of this.head.distributions(states, raw)) rows.push(row);
    return rows;
  };

  /** The wanted states, a batch at a time. `places` holds each one's indices of pass and row. */
  private async *batches(
    passes: readonly Pass[],
    progress?: Progress,
  ): AsyncGenerator<{ states: Float32Array[]; places: [number, number][] }> {
    const byLength = passes
      .map((pass, index) => ({ ...pass, index, decoderIds: pass.decoderIds.slice(0, Math.max(...pass.rows) + 1) }))
      .filter(({ rows }) => rows.length > 0)
      .sort((a, b) => b.input.ids.length - a.input.ids.length || b.decoderIds.length - a.decoderIds.length);
    const total = sizeOfAll(byLength);
    let done = 0;

    // A pass that comes alone is a summary under its whole source, whose attention is usually asked for next.
    const alone = passes.length === 1;
    for await (const [batch, readings] of this.decoded(byLength, alone)) {
      if (alone) this.attended.remember(passes[0], readings[0]);
      yield {
        states: readings.flat().map(({ state }) => state),
        places: batch.flatMap(({ rows, index }) => rows.map((_, row): [number, number] => [index, row])),
      };
      done += sizeOfAll(batch);
      progress?.(done / total);
    }
  }
}

function sizeOfAll(passes: readonly Pass[]): number {
  return passes.reduce((rows, { input, decoderIds }) => rows + input.ids.length + decoderIds.length, 0);
}
