import type { Progress } from "../../observer.ts";
import { groupBy } from "../../stats/describe.ts";
import type { Layer, Query } from "../capabilities.ts";
import type { EncoderDecoder } from "../families/network.ts";
import { type Ids, keyOf, type ModelInput } from "../frame.ts";
import {
  atEncoderInput,
  atEncoderOutput,
  type GatedNetwork,
  openAtEncoderOutput,
} from "../gradients/gated-networks.ts";
import { MOST_ROWS, MOST_ROWS_END_TO_END, paddingOf, ROWS_PER_CALL, runsThatFit } from "./batches.ts";
import type { Memory } from "./decoder.ts";
import { drafting } from "./drafting.ts";
import { Encoder } from "./encoder.ts";
import type { GenerationSettings } from "./generation-settings.ts";
import { type Row, RowTree } from "./rows.ts";
import { type Decoded, type Manner, Runner } from "./runner.ts";
import { type NextScores, search } from "./search.ts";

export class EncoderDecoderRunner extends Runner<EncoderDecoder> {
  private readonly encoder = new Encoder(this.pool.engine, this.network);
  private readonly gatedNetworks = new Map<unknown, GatedNetwork>();

  async generate(input: ModelInput, start: Ids, settings: GenerationSettings, progress?: Progress): Promise<number[]> {
    this.checkSource(input);
    using memory = await this.encoder.encodeOnce(input);
    using cache = await this.decoder.newCache();
    const next: NextScores = async (sequences, raw) =>
      this.head.distributions(await this.decoder.advance(cache, sequences, memory), raw);
    return await search(drafting(next, input.ids, settings.maxLength), start, settings, progress);
  }

  gated(layer: Layer, open: boolean): GatedNetwork {
    const build = layer === "embeddings" ? atEncoderInput : open ? openAtEncoderOutput : atEncoderOutput;
    const gated = this.gatedNetworks.get(build) ?? build(this.pool.engine, this.network, this.encoder);
    this.gatedNetworks.set(build, gated);
    return gated;
  }

  /** Each input is encoded once, and the passes that share it go end to end. */
  protected async *decoded(passes: readonly Query[], { attention }: Manner): AsyncGenerator<Decoded> {
    for (const { input } of passes) this.checkSource(input);
    const byInput = [...groupBy(passes, ({ input }) => keyOf(input)).values()].map((group) =>
      runsThatFit(group, (run) => endToEnd(run).rows.length <= MOST_ROWS_END_TO_END).map(endToEnd),
    );
    const read = async (batch: readonly EndToEnd[], memory: Memory): Promise<Decoded> => {
      const lists = batch.map(({ rows }) => rows);
      const readings = await this.decoder.force(lists, memory, attention);
      return batch.flatMap(
        ({ passes, places }, i): Decoded =>
          passes.map((pass, j) => [pass, pass.steps.map((step) => readings[i][places[j][step - 1]])]),
      );
    };

    const batched = byInput.length > 1 ? byInput.filter(({ length }) => length === 1) : [];
    for (const runs of byInput.filter((each) => !batched.includes(each))) {
      const [{ input }] = runs;
      // One input among many would only push the whole source out of what is remembered.
      using memory = await (byInput.length === 1 ? this.encoder.encodeOnce(input) : this.encoder.encode([input]));
      for (const run of runs) yield read([run], memory);
    }
    const mostRowsFirst = batched.flat().sort((a, b) => b.rows.length - a.rows.length);
    for (const batch of runsThatFit(mostRowsFirst, (run) => this.fits(run))) {
      using memory = await this.encoder.encode(batch.map(({ input }) => input));
      yield read(batch, memory);
    }
  }

  private fits(batch: readonly EndToEnd[]): boolean {
    const sources = batch.map(({ input }) => input.ids.length);
    const summaries = batch.map(({ rows }) => rows.length);
    const longest = Math.max(...sources, ...summaries);
    return (
      batch.length * longest <= Math.min(MOST_ROWS, this.pool.memory / this.bytesPerRow(longest)) &&
      paddingOf(sources) + paddingOf(summaries) <= 2 * ROWS_PER_CALL
    );
  }

  /** A source cannot be split, so one that is more than a batch by itself must fit in the machine. */
  private checkSource({ ids: { length } }: ModelInput): void {
    const bytes = length * this.bytesPerRow(length);
    if (bytes > this.pool.memory) this.pool.budget.checkSource(length, bytes);
  }

  /** Keys and values are held twice while they are copied out. One layer's scores and hidden units come on top. */
  private bytesPerRow(length: number): number {
    const { layers, heads, headSize, width, encoderKeys = length } = this.network.sizes;
    return 4 * (4 * layers * heads * headSize + 2 * heads * Math.min(length, encoderKeys) + 16 * width);
  }
}

/** Passes over one input, as one list of rows. */
interface EndToEnd {
  input: ModelInput;
  passes: readonly Query[];
  rows: Row[];
  /** For each pass, the row of each of its tokens. */
  places: number[][];
}

function endToEnd(passes: readonly Query[]): EndToEnd {
  return { input: passes[0].input, passes, ...new RowTree().add(passes.map(({ summary }) => summary)) };
}
