import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Progress } from "../observer.ts";
import { rowsOf } from "../tensor/array.ts";
import type { Engine } from "../tensor/engine.ts";
import { bySharedInput, chunks, MOST_ROWS, paddingOf, ROWS_PER_CALL, runsThatFit } from "./batches.ts";
import { Decoder } from "./decoder.ts";
import { Encoder } from "./encoder.ts";
import type { ModelInput } from "./frame.ts";
import { Head } from "./head.ts";
import type { EncoderDecoder } from "./network.ts";

/** Sequences laid end to end pay for attention to one another's rows, which grows with the square. */
const MOST_ROWS_END_TO_END = 320;

/** What models run on. */
export interface Machine {
  engine: Engine;
  /** Bytes that one batch's intermediate values may take, beyond the weights. */
  memory: number;
}

/** One teacher-forced pass, and the decoder rows to read from it. */
export interface Pass {
  input: ModelInput;
  decoderIds: readonly number[];
  rows: readonly number[];
}

/** An encoder-decoder checkpoint made ready to run, whether as a summarizer or as a language model. */
export class Runner {
  readonly checkpoint: Checkpoint;
  readonly network: EncoderDecoder;
  readonly machine: Machine;
  readonly encoder: Encoder;
  readonly decoder: Decoder;
  readonly head: Head;

  constructor(checkpoint: Checkpoint, network: EncoderDecoder, machine: Machine) {
    this.checkpoint = checkpoint;
    this.network = network;
    this.machine = machine;
    this.encoder = new Encoder(machine.engine, network);
    this.decoder = new Decoder(machine.engine, network);
    this.head = new Head(machine.engine, network);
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

  /** The wanted states, in batches of passes of like length. `places` holds each one's indices of pass and row. */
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

    for await (const [batch, states] of this.decoded(byLength)) {
      yield {
        states: batch.flatMap(({ rows }, i) => rows.map((row) => states[i][row])),
        places: batch.flatMap(({ rows, index }) => rows.map((_, row): [number, number] => [index, row])),
      };
      done += sizeOfAll(batch);
      progress?.(done / total);
    }
  }

  /** Batches of the passes, with the states of all their rows. An input that several share is encoded once. */
  private async *decoded<P extends Pass>(passes: readonly P[]): AsyncGenerator<[P[], Float32Array[][]]> {
    const sequencesOf = (batch: readonly Pass[]): (readonly number[])[] => batch.map(({ decoderIds }) => decoderIds);
    const { shared, rest } = bySharedInput(passes);
    for (const group of shared) {
      const memory = await this.encoder.encodeOnce(group[0].input);
      for (const batch of runsThatFit(group, (run) => sequencesOf(run).flat().length <= MOST_ROWS_END_TO_END)) {
        yield [batch, await this.decoder.forceEach(sequencesOf(batch), memory)];
      }
    }
    for (const batch of runsThatFit(rest, (run) => this.fits(run))) {
      const memory = await this.encoder.encode(batch.map(({ input }) => input));
      const states = await this.decoder.force(sequencesOf(batch), memory, "states");
      yield [batch, chunks(rowsOf(states), states.shape[1])];
    }
  }

  private fits(batch: readonly Pass[]): boolean {
    const { layers, heads, headSize, width } = this.network.sizes;
    const sources = batch.map(({ input }) => input.ids.length);
    const summaries = batch.map(({ decoderIds }) => decoderIds.length);
    const longest = Math.max(...sources, ...summaries);
    // Keys and values are held twice while they are copied out. One layer's scores and hidden units come on top.
    const bytesPerRow = 4 * (4 * layers * heads * headSize + 3 * heads * longest + 16 * width);
    return (
      batch.length * longest <= Math.min(MOST_ROWS, this.machine.memory / bytesPerRow) &&
      paddingOf(sources) + paddingOf(summaries) <= 2 * ROWS_PER_CALL
    );
  }
}

function sizeOfAll(passes: readonly Pass[]): number {
  return passes.reduce((rows, { input, decoderIds }) => rows + input.ids.length + decoderIds.length, 0);
}
