// Under LongRoPE, a sequence beyond some length has other rotary angles at every position, so it shares no work with a
// shorter one. A decision goes by the count of tokens before it, whatever follows. So a summary that crosses that
// length is computed twice, and each of its rows is taken from the one or the other.
import type { Network } from "../families/network.ts";
import type { Pass, Reading } from "./decoder.ts";
import type { Continuation, Stepper } from "./search.ts";

export function isLong(network: Network, length: number): boolean {
  return network.kind === "decoder-only" && length > (network.longAfter ?? Infinity);
}

/** Reads the short rows of the passes and then the long ones, and gives each pass once it is whole. */
export async function* readByLength<P extends Pass>(
  network: Network,
  passes: readonly P[],
  read: (parts: (Pass & { whole: P })[], long: boolean) => AsyncGenerator<[(Pass & { whole: P })[], Reading[][]]>,
): AsyncGenerator<[P[], Reading[][]]> {
  const found = new Map(passes.map((pass) => [pass, new Map<number, Reading>()]));
  const readingsOf = (pass: P): (Reading | undefined)[] => pass.rows.map((row) => found.get(pass)?.get(row));
  for (const long of [false, true]) {
    const parts = passes.flatMap((whole) => {
      const { input, decoderIds } = whole;
      const rows = whole.rows.filter((row) => isLong(network, input.ids.length + row + 1) === long);
      return rows.length > 0 ? { whole, input, rows, decoderIds: decoderIds.slice(0, Math.max(...rows) + 1) } : [];
    });
    for await (const [batch, readings] of read(parts, long)) {
      for (const [i, { whole, rows }] of batch.entries()) {
        for (const [j, row] of rows.entries()) found.get(whole)?.set(row, readings[i][j]);
      }
      const done = batch.map(({ whole }) => whole).filter((pass) => readingsOf(pass).every(Boolean));
      yield [done, done.map(readingsOf) as Reading[][]];
      for (const pass of done) found.delete(pass);
    }
  }
}

/** For a search after `before` rows. Each length's cache is opened at need, and is first fed the rows that it missed. */
export function advanceByLength(
  network: Network,
  before: number,
  open: (long: boolean) => Promise<Stepper["advance"]>,
): Stepper["advance"] {
  const all: Continuation[] = [];
  const opened = new Map<boolean, { advance: Stepper["advance"]; fed: number }>();
  return async (rows) => {
    all.push(...rows);
    const lengths = rows.map(({ after }) => isLong(network, before + after.length + 1));
    const states: Float32Array[] = [];
    for (const long of new Set(lengths)) {
      const { advance, fed } = opened.get(long) ?? { advance: await open(long), fed: 0 };
      const own = (await advance(all.slice(fed))).slice(-rows.length);
      opened.set(long, { advance, fed: all.length });
      for (const [i, state] of own.entries()) if (lengths[i] === long) states[i] = state;
    }
    return states;
  };
}
