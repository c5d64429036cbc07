// A decoder-only model reads the input and the summary as one sequence, in which no row depends on a later one. So
// the beginning that some passes share, their trunk, is computed once, and each pass starts where it leaves the trunk.
import { option, SumscopeError } from "../../errors.ts";
import type { Progress } from "../../observer.ts";
import { groupBy, sum } from "../../stats/describe.ts";
import { Held } from "../../tensor/held.ts";
import type { DecoderOnly } from "../families/network.ts";
import { keyOf, type ModelInput } from "../frame.ts";
import { atDecoderInput, type GatedNetwork } from "../gradients/gated-networks.ts";
import { chunks, MOST_ROWS_END_TO_END, ROWS_PER_CALL, runsThatFit } from "./batches.ts";
import type { Pass, Reading, Row } from "./decoder.ts";
import { drafting } from "./drafting.ts";
import type { GenerationSettings } from "./generation-settings.ts";
import { advanceByLength, readByLength } from "./long-rope.ts";
import { RecentCache } from "./recent.ts";
import { Runner } from "./runner.ts";
import { search } from "./search.ts";

type Ids = readonly number[];

/** Whether the rows' attention is read too, and whether LongRoPE counts them as long. */
type Manner = Record<"attention" | "long", boolean>;

export class CausalRunner extends Runner<DecoderOnly> {
  private readonly recent = new RecentCache();
  private gatedNetwork: GatedNetwork | undefined;

  async generate(input: ModelInput, _: Ids, settings: GenerationSettings, progress?: Progress): Promise<number[]> {
    const context = input.ids.slice(0, -1);
    const opened: Disposable[] = [];
    using _all = {
      [Symbol.dispose]() {
        for (const each of opened) each[Symbol.dispose]();
      },
    };
    const advance = advanceByLength(this.network, context.length, async (long) => {
      const trunk = await this.recall(context, long);
      opened.push(trunk);
      const cache = await this.decoder.newCache(trunk.values, context.length, long);
      opened.push(cache);
      return this.stepperOver(cache).advance;
    });
    const maxLength = Math.min(settings.maxLength, (this.network.sizes.positions ?? Infinity) - context.length);
    const stepper = drafting({ advance, scores: this.scores, context }, input.ids, maxLength);
    return await search(stepper, input.ids.slice(-1), { ...settings, maxLength }, progress);
  }

  gated(): GatedNetwork {
    this.gatedNetwork ??= atDecoderInput(this.pool.engine, this.network);
    return this.gatedNetwork;
  }

  protected decoded<P extends Pass>(passes: readonly P[], attention: boolean): AsyncGenerator<[P[], Reading[][]]> {
    return readByLength(this.network, passes, (parts, long) => this.grown(parts, { attention, long }));
  }

  private async *grown<P extends Pass>(passes: readonly P[], manner: Manner): AsyncGenerator<[P[], Reading[][]]> {
    const inputs = new Set(passes.map(({ input }) => keyOf(input)));
    if (inputs.size === 0) return;
    const ids = inputs.size === 1 ? reusable(passes[0].input) : commonTrunk(passes);
    using trunk = await (inputs.size === 1 ? this.recall(ids, manner.long) : this.compute(ids, manner.long));
    yield* this.grownFrom(trunk, ids, passes, manner);
  }

  /** Passes that leave a trunk together, and go on together for long enough, get a trunk of their own. */
  private async *grownFrom<P extends Pass>(
    trunk: Held,
    ids: Ids,
    passes: readonly P[],
    manner: Manner,
  ): AsyncGenerator<[P[], Reading[][]]> {
    const starts = new Map(passes.map((pass) => [pass, sharedLength(ids, pass.input)]));
    const startOf = (pass: P): number => starts.get(pass) as number;
    const direct: P[] = [];
    for (const fork of groupBy(passes, (pass) => `${startOf(pass)} ${pass.input.ids[startOf(pass)]}`).values()) {
      const [from, longer] = [startOf(fork[0]), commonTrunk(fork)];
      const saved = sum(fork.map(({ input }) => sharedLength(longer, input) - from)) - (longer.length - from);
      if (longer.length > from && saved > ROWS_PER_CALL) {
        using own = await this.compute(longer, manner.long, trunk, from);
        yield* this.grownFrom(own, longer, fork, manner);
      } else direct.push(...fork);
    }
    const rowsOf = (pass: P): number => pass.input.ids.length + pass.decoderIds.length - startOf(pass);
    for (const batch of runsThatFit(direct, (run) => sum(run.map(rowsOf)) <= MOST_ROWS_END_TO_END)) {
      yield [batch, await this.branches(trunk, ids, batch, manner)];
    }
  }

  private recall(ids: Ids, long: boolean): Promise<Held> {
    return this.recent.recall(`${ids} ${long}`, () => this.compute(ids, long));
  }

  /** The keys and values of a trunk, of which the first `known` are another's. */
  private async compute(ids: Ids, long: boolean, other?: Held, known = 0): Promise<Held> {
    const cache = await this.decoder.newCache(other?.values, known, long);
    const rows = ids.map((token, position) => ({ token, position, sees: [{ start: 0, end: position }] }));
    for (const chunk of chunks(rows.slice(known), MOST_ROWS_END_TO_END)) await this.decoder.feed(cache, chunk);
    return new Held(cache.store.values(), () => cache[Symbol.dispose]());
  }

  /** Reads passes, whose own rows go end to end after as much of the trunk as they need. */
  private async branches(
    trunk: Held,
    ids: Ids,
    passes: readonly Pass[],
    { attention, long }: Manner,
  ): Promise<Reading[][]> {
    const starts = passes.map(({ input }) => sharedLength(ids, input));
    const kept = Math.max(...starts);
    const rows: Row[] = [];
    const lastInputRows = passes.map(({ input, decoderIds }, i) => {
      const tokens = [...input.ids, ...decoderIds];
      this.checkLength(tokens.length);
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

    using cache = await this.decoder.newCache(trunk.values, kept, long);
    const read: Reading[] = [];
    for (const chunk of chunks(rows, MOST_ROWS_END_TO_END)) {
      read.push(...(await this.decoder.feed(cache, chunk, { attention, last: chunk.at(-1) === rows.at(-1) })));
    }
    return passes.map((pass, i) => pass.rows.map((row) => read[lastInputRows[i] + 1 + row]));
  }

  private checkLength(length: number): void {
    const { positions = Infinity } = this.network.sizes;
    if (length <= positions) return;
    throw new SumscopeError(
      `The input and the summary have ${length} tokens, and ${this.checkpoint.name} takes ${positions}. ` +
        `Lower ${option("maxSourceTokens")}.`,
    );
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
function commonTrunk(passes: readonly Pass[]): Ids {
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
