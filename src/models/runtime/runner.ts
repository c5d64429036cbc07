import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import type { Progress } from "../../observer.ts";
import { sum } from "../../stats/describe.ts";
import type { Layer } from "../capabilities.ts";
import { isLong, type Network } from "../families/network.ts";
import type { Ids, ModelInput } from "../frame.ts";
import type { GatedNetwork } from "../gradients/gated-networks.ts";
import type { ModelPool } from "../pool.ts";
import { chunks } from "./batches.ts";
import { Decoder, type Pass, type Reading } from "./decoder.ts";
import type { GenerationSettings } from "./generation-settings.ts";
import { Head, SCORED_AT_ONCE } from "./head.ts";
import { RecentAttention } from "./recent.ts";

/** Whether the rows' attention is read too, and whether LongRoPE counts them as long. */
export type Manner = Record<"attention" | "long", boolean>;

/** Some passes, each with what was read at its rows. */
export type Decoded = [Pass, Reading[]][];

/** What was read at `passes[pass].rows[place]`. */
type Placed = Reading & { pass: number; place: number };

/** A checkpoint made ready to run, whether as a summarizer or as a language model. */
export abstract class Runner<Kind extends Network = Network> {
  readonly head: Head;
  protected readonly decoder: Decoder;
  private readonly attended = new RecentAttention();

  constructor(
    readonly checkpoint: Checkpoint,
    readonly network: Kind,
    readonly pool: ModelPool,
  ) {
    this.decoder = new Decoder(pool.engine, network);
    this.head = new Head(pool.engine, network);
  }

  /** The tokens that follow `start`. */
  abstract generate(
    input: ModelInput,
    start: Ids,
    settings: GenerationSettings,
    progress?: Progress,
  ): Promise<number[]>;

  /** Gates that are `open` will only ever be 1, over a baseline of zeros. */
  abstract gated(layer: Layer, open: boolean): GatedNetwork;

  /** Batches of the passes, in any order. It is given the longest inputs first. */
  protected abstract decoded(passes: readonly Pass[], manner: Manner): AsyncGenerator<Decoded>;

  /** At each row to read, the last layer's attention to each input token, averaged over heads. */
  async attention(pass: Pass): Promise<Float32Array[]> {
    if (!this.attended.find(pass)) await this.states([pass]);
    return this.attended.find(pass) ?? [];
  }

  /** Calls `use` with the log-probabilities over the vocabulary at each row of each pass, in no set order. */
  async distributions(
    passes: readonly Pass[],
    use: (logProbs: Float32Array, pass: number, place: number) => void,
    progress?: Progress,
  ): Promise<void> {
    for await (const batch of this.batches(passes, progress)) {
      const rows = await this.head.distributions(batch.map(({ state }) => state));
      for (const [i, { pass, place }] of batch.entries()) use(rows[i], pass, place);
    }
  }

  /** The log-probability of `tokens[pass][place]` at each row of each pass. */
  async logProbs(passes: readonly Pass[], tokens: readonly Ids[], progress?: Progress): Promise<number[][]> {
    const results = passes.map((): number[] => []);
    for await (const batch of this.batches(passes, progress)) {
      const choices = batch.map(({ state, pass, place }) => ({ state, token: tokens[pass][place] }));
      const values = await this.head.logProbs(choices);
      for (const [i, { pass, place }] of batch.entries()) results[pass][place] = values[i];
    }
    return results;
  }

  async states(passes: readonly Pass[]): Promise<Float32Array[][]> {
    const results = passes.map((): Float32Array[] => []);
    for await (const batch of this.batches(passes)) {
      for (const { state, pass, place } of batch) results[pass][place] = state;
    }
    return results;
  }

  /** Every row to read, as many at a time as the head takes. */
  private async *batches(passes: readonly Pass[], progress?: Progress): AsyncGenerator<Placed[]> {
    const [short, long] = [false, true].map((long) => this.partsOf(passes, long));
    const total = sizeOfAll([...short.keys(), ...long.keys()]);
    let done = 0;

    // A pass that comes alone is a summary under its whole source, whose attention is usually asked for next.
    const alone = passes.length === 1;
    const readings: Reading[] = [];
    for (const parts of [short, long].filter(({ size }) => size > 0)) {
      for await (const batch of this.decoded([...parts.keys()], { attention: alone, long: parts === long })) {
        const placed = batch.flatMap(([part, read]) => parts.get(part)?.map((at, i) => ({ ...at, ...read[i] })) ?? []);
        if (alone) for (const reading of placed) readings[reading.place] = reading;
        yield* chunks(placed, SCORED_AT_ONCE);
        done += sizeOfAll(batch.map(([part]) => part));
        progress?.(done / total);
      }
    }
    if (alone) this.attended.remember(passes[0], readings);
  }

  /** The passes, longest first, with only their long rows or only their others, and the places that those had. */
  private partsOf(passes: readonly Pass[], long: boolean): Map<Pass, Omit<Placed, keyof Reading>[]> {
    const longestFirst = [...passes.entries()].sort(
      ([, a], [, b]) => b.input.ids.length - a.input.ids.length || Math.max(...b.rows) - Math.max(...a.rows),
    );
    const parts = longestFirst.map(([pass, { input, decoderIds, rows: all }]) => {
      const places = [...all.keys()].filter((i) => isLong(this.network, input.ids.length + all[i] + 1) === long);
      const rows = places.map((place) => all[place]);
      const part = { input, rows, decoderIds: decoderIds.slice(0, Math.max(...rows) + 1) };
      return [part, places.map((place) => ({ pass, place }))] as const;
    });
    return new Map(parts.filter(([{ rows }]) => rows.length > 0));
  }
}

function sizeOfAll(passes: readonly Pass[]): number {
  return sum(passes.map(({ input, decoderIds }) => input.ids.length + decoderIds.length));
}
