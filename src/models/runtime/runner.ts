import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import type { Progress } from "../../observer.ts";
import { sum } from "../../stats/describe.ts";
import { type CanScore, type Layer, type Query, tokensAskedIn } from "../capabilities.ts";
import { isLong, type Network } from "../families/network.ts";
import type { Ids, ModelInput } from "../frame.ts";
import type { GatedNetwork } from "../gradients/gated-networks.ts";
import type { ModelPool } from "../pool.ts";
import { chunks } from "./batches.ts";
import { Decoder, type Reading } from "./decoder.ts";
import type { GenerationSettings } from "./generation-settings.ts";
import { Head, SCORED_AT_ONCE } from "./head.ts";
import { RecentAttention } from "./recent.ts";

/** Whether the rows' attention is read too, and whether LongRoPE counts them as long. */
export type Manner = Record<"attention" | "long", boolean>;

/** Some queries, each with what was read at its steps. */
export type Decoded = [Query, Reading[]][];

/** Stands for `queries[query].steps[place]`. */
type Place = Record<"query" | "place", number>;

/** A checkpoint made ready to run, as a summarizer or a language model. Its summaries begin with any start tokens. */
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

  /** Batches of the queries, in any order. It is given the longest inputs first, and only the tokens that they read. */
  protected abstract decoded(queries: readonly Query[], manner: Manner): AsyncGenerator<Decoded>;

  async attention(query: Query): Promise<Float32Array[]> {
    if (!this.attended.find(query)) await this.states([query]);
    return this.attended.find(query) ?? [];
  }

  readonly distributions: CanScore["distributions"] = (queries, use, progress) =>
    this.read(queries, progress, async (batch) => {
      const rows = await this.head.distributions(batch.map(({ state }) => state));
      return batch.map(({ query, place }, i) => use(rows[i], query, place));
    });

  logProbs(queries: readonly Query[], progress?: Progress): Promise<number[][]> {
    const asked = queries.map(tokensAskedIn);
    return this.read(queries, progress, (batch) =>
      this.head.logProbs(batch.map(({ state, query, place }) => ({ state, token: asked[query][place] }))),
    );
  }

  states(queries: readonly Query[]): Promise<Float32Array[][]> {
    return this.read(queries, undefined, async (batch) => batch.map(({ state }) => state));
  }

  /** What `valuesOf` makes of each step of each query. It is given as many at a time as the head takes. */
  private async read<Value>(
    queries: readonly Query[],
    progress: Progress | undefined,
    valuesOf: (batch: (Reading & Place)[]) => Promise<Value[]>,
  ): Promise<Value[][]> {
    const results = queries.map((): Value[] => []);
    const [short, long] = [false, true].map((long) => this.partsOf(queries, long));
    const total = sizeOfAll([...short.keys(), ...long.keys()]);
    let done = 0;

    // A query that comes alone is a summary under its whole source, whose attention is usually asked for next.
    const alone = queries.length === 1;
    const readings: Reading[] = [];
    for (const parts of [short, long].filter(({ size }) => size > 0)) {
      for await (const batch of this.decoded([...parts.keys()], { attention: alone, long: parts === long })) {
        const placed = batch.flatMap(([part, read]) => parts.get(part)?.map((at, i) => ({ ...at, ...read[i] })) ?? []);
        if (alone) for (const reading of placed) readings[reading.place] = reading;
        for (const some of chunks(placed, SCORED_AT_ONCE)) {
          for (const [i, value] of (await valuesOf(some)).entries()) results[some[i].query][some[i].place] = value;
        }
        done += sizeOfAll(batch.map(([part]) => part));
        progress?.(done / total);
      }
    }
    if (alone) this.attended.remember(queries[0], readings);
    return results;
  }

  /** The queries, longest first, with only their long steps or only their others, and the places that those had. */
  private partsOf(queries: readonly Query[], long: boolean): Map<Query, Place[]> {
    const longestFirst = [...queries.entries()].sort(
      ([, a], [, b]) => b.input.ids.length - a.input.ids.length || Math.max(...b.steps) - Math.max(...a.steps),
    );
    const parts = longestFirst.map(([query, { input, summary, steps: all }]) => {
      const places = [...all.keys()].filter((place) => isLong(this.network, input.ids.length + all[place]) === long);
      const steps = places.map((place) => all[place]);
      const part = { input, steps, summary: summary.slice(0, Math.max(...steps)) };
      return [part, places.map((place) => ({ query, place }))] as const;
    });
    return new Map(parts.filter(([{ steps }]) => steps.length > 0));
  }
}

function sizeOfAll(queries: readonly Query[]): number {
  return sum(queries.map(({ input, summary }) => input.ids.length + summary.length));
}
