import type { Progress } from "../../observer.ts";
import type { Layer } from "../capabilities.ts";
import type { EncoderDecoder } from "../families/network.ts";
import type { ModelInput } from "../frame.ts";
import { atEncoderInput, atEncoderOutput, type GatedNetwork } from "../gradients/gated-networks.ts";
import { bySharedInput, MOST_ROWS, MOST_ROWS_END_TO_END, paddingOf, ROWS_PER_CALL, runsThatFit } from "./batches.ts";
import { type Memory, type Reading, type Row, rowAfter } from "./decoder.ts";
import { Encoder } from "./encoder.ts";
import type { GenerationSettings } from "./generation-settings.ts";
import { type Pass, Runner } from "./runner.ts";
import { type Stepper, search } from "./search.ts";

export class EncoderDecoderRunner extends Runner<EncoderDecoder> {
  private readonly encoder = new Encoder(this.pool.engine, this.network);
  private readonly gatedAt: Partial<Record<Layer, GatedNetwork>> = {};

  async generate(
    input: ModelInput,
    start: readonly number[],
    settings: GenerationSettings,
    progress?: Progress,
  ): Promise<number[]> {
    using memory = await this.encoder.encodeOnce(input);
    using cache = await this.decoder.newCache();
    const advance: Stepper["advance"] = (rows) =>
      this.decoder.feed(
        cache,
        rows.map(({ token, after }) => rowAfter(0, token, after)),
        { memory },
      );
    return await search({ advance, scores: this.scores }, start, settings, progress);
  }

  async attention(pass: Pass): Promise<Float32Array[]> {
    using memory = await this.encoder.encodeOnce(pass.input);
    return (await this.together([pass], memory, "attention"))[0];
  }

  gated(layer: Layer): GatedNetwork {
    const { engine } = this.pool;
    this.gatedAt[layer] ??=
      layer === "encoder" ? atEncoderOutput(engine, this.network, this.encoder) : atEncoderInput(engine, this.network);
    return this.gatedAt[layer];
  }

  /** An input that several passes share is encoded once. */
  protected async *decoded<P extends Pass>(passes: readonly P[]): AsyncGenerator<[P[], Float32Array[][]]> {
    const { shared, rest } = bySharedInput(passes);
    for (const group of shared) {
      using memory = await this.encoder.encodeOnce(group[0].input);
      for (const batch of runsThatFit(group, (run) => endToEnd(run).rows.length <= MOST_ROWS_END_TO_END)) {
        yield [batch, await this.together(batch, memory, "states")];
      }
    }
    for (const batch of runsThatFit(rest, (run) => this.fits(run))) {
      using memory = await this.encoder.encode(batch.map(({ input }) => input));
      const states = await this.decoder.force(
        batch.map(({ decoderIds }) => decoderIds),
        memory,
      );
      yield [batch, batch.map(({ rows }, i) => rows.map((row) => states[i][row]))];
    }
  }

  private async together(passes: readonly Pass[], memory: Memory, reading: Reading): Promise<Float32Array[][]> {
    const { rows, places } = endToEnd(passes);
    using cache = await this.decoder.newCache();
    const read = await this.decoder.feed(cache, rows, { memory, reading, last: true });
    return passes.map((pass, i) => pass.rows.map((row) => read[places[i][row]]));
  }

  private fits(batch: readonly Pass[]): boolean {
    const { layers, heads, headSize, width } = this.network.sizes;
    const sources = batch.map(({ input }) => input.ids.length);
    const summaries = batch.map(({ decoderIds }) => decoderIds.length);
    const longest = Math.max(...sources, ...summaries);
    // Keys and values are held twice while they are copied out. One layer's scores and hidden units come on top.
    const bytesPerRow = 4 * (4 * layers * heads * headSize + 3 * heads * longest + 16 * width);
    return (
      batch.length * longest <= Math.min(MOST_ROWS, this.pool.memory / bytesPerRow) &&
      paddingOf(sources) + paddingOf(summaries) <= 2 * ROWS_PER_CALL
    );
  }
}

/** The rows of sequences over one source, and the place of each token. Sequences that begin alike share those rows. */
function endToEnd(passes: readonly Pass[]): { rows: Row[]; places: number[][] } {
  const rows: Row[] = [];
  const known = new Map<string, number>();
  const places = passes.map(({ decoderIds }) => {
    const own: number[] = [];
    for (const token of decoderIds) {
      const key = `${own.at(-1)} ${token}`;
      if (!known.has(key)) known.set(key, rows.push(rowAfter(0, token, own)) - 1);
      own.push(known.get(key) as number);
    }
    return own;
  });
  return { rows, places };
}
