import type { Held } from "../../tensor/held.ts";
import { keyOf } from "../frame.ts";
import type { Pass, Reading } from "./decoder.ts";

/** Enough for a document, its empty source and its baseline. */
const REMEMBERED = 3;

/** What was computed for the last few inputs: generation, scoring and each attribution method start from the same. */
export class RecentCache {
  private readonly held = new Map<string, Held>();

  /** The caller gets a share of its own, to dispose of. */
  async recall(key: string, compute: () => Promise<Held>): Promise<Held> {
    const known = this.held.get(key);
    using found = known ? known.share() : await compute();
    this.forget(key);
    this.held.set(key, found.share());
    for (const old of [...this.held.keys()].slice(0, -REMEMBERED)) this.forget(old);
    return found.share();
  }

  private forget(key: string): void {
    this.held.get(key)?.[Symbol.dispose]();
    this.held.delete(key);
  }
}

/** The attention in the last few passes, which also serves a pass that reads fewer of their rows. */
export class RecentAttention {
  private known: { pass: Pass; readings: readonly Reading[] }[] = [];

  remember(pass: Pass, readings: readonly Reading[]): void {
    this.known = [{ pass, readings }, ...this.known].slice(0, REMEMBERED);
  }

  find({ input, decoderIds, rows }: Pass): Float32Array[] | undefined {
    const found = this.known.find(
      ({ pass }) =>
        keyOf(pass.input) === keyOf(input) &&
        decoderIds.every((id, row) => id === pass.decoderIds[row]) &&
        rows.every((row) => pass.rows.includes(row)),
    );
    if (!found) return undefined;
    return rows.flatMap(
      (row) => found.readings[found.pass.rows.indexOf(row)].attention?.slice(0, input.ids.length) ?? [],
    );
  }
}
