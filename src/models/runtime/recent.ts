import type { Held } from "../../tensor/held.ts";
import type { Query } from "../capabilities.ts";
import { keyOf } from "../frame.ts";
import type { Reading } from "./decoder.ts";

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

/** The attention of the last few queries, which also serves one that asks for fewer of their steps. */
export class RecentAttention {
  private known: (Query & { readings: readonly Reading[] })[] = [];

  remember(query: Query, readings: readonly Reading[]): void {
    this.known = [{ ...query, readings }, ...this.known].slice(0, REMEMBERED);
  }

  find({ input, summary, steps }: Query): Float32Array[] | undefined {
    const found = this.known.find(
      (other) =>
        keyOf(other.input) === keyOf(input) &&
        summary.slice(0, Math.max(...steps)).every((id, step) => id === other.summary[step]) &&
        steps.every((step) => other.steps.includes(step)),
    );
    const readings = found && steps.map((step) => found.readings[found.steps.indexOf(step)]);
    return readings?.flatMap(({ attention }) => attention?.slice(0, input.ids.length) ?? []);
  }
}
