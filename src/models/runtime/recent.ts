import type { Held } from "../../tensor/held.ts";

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
