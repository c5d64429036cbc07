// A decoder-only model reads the input and the summary as one sequence, in which no row depends on a later one. So
// the beginning that some passes share, their trunk, is computed once, and each pass starts where it leaves the trunk.
import type { Progress } from "../../observer.ts";
import { groupBy, sum } from "../../stats/describe.ts";
import { Held } from "../../tensor/held.ts";
import type { Query } from "../capabilities.ts";
import { type DecoderOnly, isLong } from "../families/network.ts";
import { type Ids, keyOf, type ModelInput } from "../frame.ts";
import { atDecoderInput, type GatedNetwork } from "../gradients/gated-networks.ts";
import { chunks, MOST_ROWS_END_TO_END, ROWS_PER_CALL, runsThatFit } from "./batches.ts";
import { checkLength } from "./conventions.ts";
import type { Cache, Reading } from "./decoder.ts";
import { drafting } from "./drafting.ts";
import type { GenerationSettings } from "./generation-settings.ts";
import { RecentCache } from "./recent.ts";
import { type Row, rowsInTurn } from "./rows.ts";
import { type Decoded, type Manner, Runner } from "./runner.ts";
import { type NextScores, search } from "./search.ts";

export class CausalRunner extends Runner<DecoderOnly> {
  private readonly recent = new RecentCache();
  private gatedNetwork: GatedNetwork | undefined;

  async generate(input: ModelInput, _: Ids, settings: GenerationSettings, progress?: Progress): Promise<number[]> {
    const [context, start] = [input.ids.slice(0, -1), input.ids.slice(-1)];
    /** By whether their sequences are long. */
    const caches = new Map<boolean, Cache>();
    const next: NextScores = async (sequences, raw) => {
      const states: Float32Array[] = [];
      for (const [long, own] of groupBy(sequences, ({ length }) => isLong(this.network, context.length + length))) {
        const cache = caches.get(long) ?? (await this.cacheOf(context, long));
        caches.set(long, cache);
        const read = await this.decoder.advance(cache, own);
        for (const [i, tokens] of own.entries()) states[sequences.indexOf(tokens)] = read[i];
      }
      return this.head.distributions(states, raw);
    };
    const maxLength = Math.min(settings.maxLength, (this.network.sizes.positions ?? Infinity) - context.length);
    try {
      return await search(drafting(next, input.ids, maxLength), start, { ...settings, maxLength }, progress, context);
    } finally {
      for (const cache of caches.values()) cache[Symbol.dispose]();
    }
  }

  gated(): GatedNetwork {
    this.gatedNetwork ??= atDecoderInput(this.pool.engine, this.network);
    return this.gatedNetwork;
  }

  protected async *decoded(passes: readonly Query[], manner: Manner): AsyncGenerator<Decoded> {
    const inputs = new Set(passes.map(({ input }) => keyOf(input)));
    const ids = inputs.size === 1 ? reusable(passes[0].input) : commonTrunk(passes);
    using trunk = await (inputs.size === 1 ? this.recall(ids, manner.long) : this.compute(ids, manner.long));
    yield* this.grownFrom(trunk, ids, passes, manner);
  }

  /** Passes that leave a trunk together, and go on together for long enough, get a trunk of their own. */
  private async *grownFrom(trunk: Held, ids: Ids, passes: readonly Query[], manner: Manner): AsyncGenerator<Decoded> {
    const starts = new Map(passes.map((pass) => [pass, sharedLength(ids, pass.input)]));
    const startOf = (pass: Query): number => starts.get(pass) as number;
    const direct: Query[] = [];
    for (const fork of groupBy(passes, (pass) => `${startOf(pass)} ${pass.input.ids[startOf(pass)]}`).values()) {
      const [from, longer] = [startOf(fork[0]), commonTrunk(fork)];
      const saved = sum(fork.map(({ input }) => sharedLength(longer, input) - from)) - (longer.length - from);
      if (longer.length > from && saved > ROWS_PER_CALL) {
        using own = await this.compute(longer, manner.long, trunk, from);
        yield* this.grownFrom(own, longer, fork, manner);
      } else direct.push(...fork);
    }
    const rowsOf = (pass: Query): number => pass.input.ids.length + pass.summary.length - startOf(pass);
    for (const batch of runsThatFit(direct, (run) => sum(run.map(rowsOf)) <= MOST_ROWS_END_TO_END)) {
      yield this.branches(trunk, ids, batch, manner);
    }
  }

  private async cacheOf(ids: Ids, long: boolean): Promise<Cache> {
    using trunk = await this.recall(ids, long);
    return await this.decoder.newCache(trunk, ids.length, long);
  }

  private recall(ids: Ids, long: boolean): Promise<Held> {
    return this.recent.recall(`${ids} ${long}`, () => this.compute(ids, long));
  }

  /** The keys and values of a trunk, of which the first `known` are another's. */
  private async compute(ids: Ids, long: boolean, other?: Held, known = 0): Promise<Held> {
    const cache = await this.decoder.newCache(other, known, long);
    const rows = rowsInTurn(ids).slice(known);
    for (const chunk of chunks(rows, MOST_ROWS_END_TO_END)) await this.decoder.feed(cache, chunk);
    return new Held(cache.values(), () => cache[Symbol.dispose]());
  }

  /** Reads passes, whose own rows go end to end after as much of the trunk as they need. */
  private async branches(
    trunk: Held,
    ids: Ids,
    passes: readonly Query[],
    { attention, long }: Manner,
  ): Promise<Decoded> {
    const starts = passes.map(({ input }) => sharedLength(ids, input));
    const kept = Math.max(...starts);
    const rows: Row[] = [];
    const lastInputRows = passes.map(({ input, summary }, i) => {
      const tokens = [...input.ids, ...summary];
      checkLength(this.checkpoint.name, tokens.length, this.network.sizes.positions);
      const [from, first] = [starts[i], kept + rows.length];
      const rowAt = (position: number): number => first + position - from;
      for (let position = from; position < tokens.length; position++) {
        const sees = [
          { start: 0, end: from },
          { start: first, end: rowAt(position) },
        ];
        const hidden = input.hidden?.filter((each) => each <= position).map(rowAt);
        rows.push({ token: tokens[position], position, sees, hidden });
      }
      return rowAt(input.ids.length - 1) - kept;
    });

    using cache = await this.decoder.newCache(trunk, kept, long);
    const read: Reading[] = [];
    for (const chunk of chunks(rows, MOST_ROWS_END_TO_END)) {
      read.push(...(await this.decoder.feed(cache, chunk, { attention, last: chunk.at(-1) === rows.at(-1) })));
    }
    return passes.map((pass, i) => [pass, pass.steps.map((step) => read[lastInputRows[i] + step])]);
  }
}

/** The beginning of an input that a trunk may hold: not a hidden token, nor the last, whose state is read. */
function reusable({ ids, hidden = [] }: ModelInput): Ids {
  return ids.slice(0, Math.min(ids.length - 1, ...hidden));
}

function sharedLength(trunk: Ids, input: ModelInput): number {
  const own = reusable(input);
  const parting = own.findIndex((id, position) => id !== trunk[position]);
  return parting < 0 ? own.length : parting;
}

/** Follows the token that most passes have next, for as long as two of them agree. */
function commonTrunk(passes: readonly Query[]): Ids {
  let agreeing = passes.map(({ input }) => reusable(input));
  const trunk: number[] = [];
  for (;;) {
    const going = agreeing.filter(({ length }) => length > trunk.length);
    const [most = []] = [...groupBy(going, (ids) => ids[trunk.length]).values()].sort((a, b) => b.length - a.length);
    if (most.length < 2) return trunk;
    trunk.push(most[0][trunk.length]);
    agreeing = most;
  }
}
