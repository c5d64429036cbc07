// The method `contextual`: links from an encoder's vectors, over texts of any length.
import type { CanEncode } from "../../models/capabilities.ts";
import type { Progress } from "../../observer.ts";
import { splitWords } from "../../text/words.ts";
import type { Link } from "../alignment.ts";
import { type Rows, rowWith } from "../task.ts";
import { beliefsOf, fittedRounds } from "./beliefs.ts";
import { cosinesOf, type Grid } from "./cosines.ts";
import { evidenceOf } from "./features.ts";
import { type Pair, pairsOf } from "./pairs.ts";

/** For each summary word, by index, the probability of a link to each source word that it was read beside. */
export type Beliefs = Map<number, number>[];

/** The least probability that makes a link. */
const THRESHOLD = 0.5;

export async function contextualBeliefs(
  encoder: CanEncode,
  source: string,
  summary: string,
  progress?: Progress,
): Promise<Beliefs> {
  const beliefs: Beliefs = splitWords(summary).map(() => new Map());
  for await (const pair of pairsOf(encoder, source, summary)) {
    addBeliefs(beliefs, pair, beliefsOf(evidenceOf(pair, await cosinesOf(encoder, pair)), fittedRounds()));
    progress?.((pair.summary[pair.summary.length - 1].index + 1) / beliefs.length);
  }
  progress?.(1);
  return beliefs;
}

export function addBeliefs(beliefs: Beliefs, { source, summary }: Pair, grid: Grid): void {
  for (const [j, row] of grid.entries()) {
    const known = beliefs[summary[j].index];
    for (const [i, belief] of row.entries()) {
      if (belief > (known.get(source[i].index) ?? 0)) known.set(source[i].index, belief);
    }
  }
}

export function linksOf(beliefs: Beliefs): Link[] {
  return beliefs.flatMap((row, summary) =>
    [...row]
      .filter(([, score]) => score >= THRESHOLD)
      .map(([source, score]) => ({ source, summary, score }))
      .sort((a, b) => a.source - b.source),
  );
}

/** With a weight for each of the source's `width` words. */
export function denseRows(beliefs: Beliefs, width: number): Rows {
  return beliefs.map((row) => {
    const { kind, weights, pick } = rowWith(Array.from({ length: width }, (_, i) => row.get(i) ?? 0));
    const linked = linksOf([row]).map(({ source }) => source);
    const otherPicks = linked.filter((i) => i !== pick);
    return { kind, weights, pick: linked.length > 0 ? pick : null, ...(otherPicks.length > 0 && { otherPicks }) };
  });
}
