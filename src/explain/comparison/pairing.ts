// Finds which results of two runs are of the same record.
import { groupBy } from "../../stats/describe.ts";
import type { Both, LeftOutReason } from "./comparison.ts";

/** `source` and `summary` stand for the texts, and are equal when those are. */
export interface Keyed {
  id?: string | number;
  source: string;
  summary: string;
}

export type Pairing<Item> = (Both<Item> & { reason?: undefined }) | (Partial<Both<Item>> & { reason: LeftOutReason });

/** A result without the fields that a rule needs has no key, and waits for a later rule. */
type Rule = { keyOf(item: Keyed): string | undefined; reason?: LeftOutReason };

const withId = ({ id }: Keyed, rest: string): string | undefined => (id === undefined ? undefined : `${rest} ${id}`);

/**
 * An explanation depends on the texts alone, so they decide what is compared, and ids only choose among equal texts.
 * The last three rules say why the rest cannot be compared.
 */
const RULES: Rule[] = [
  { keyOf: (item) => withId(item, `${item.source} ${item.summary}`) },
  { keyOf: ({ source, summary }) => `${source} ${summary}` },
  { keyOf: (item) => withId(item, item.source), reason: "summaryDiffers" },
  { keyOf: ({ source }) => source, reason: "summaryDiffers" },
  { keyOf: (item) => withId(item, ""), reason: "sourceDiffers" },
];

/**
 * Uses each result once: the first run's in their order, and then what is left of the second's.
 * `failed` holds the ids of the records that failed in each run.
 */
export function pairResults<Item extends Keyed>(
  { first: firsts, second: seconds }: Both<readonly Item[]>,
  failed: Both<ReadonlySet<string>>,
): Pairing<Item>[] {
  const pairs = new Map<Item, Pairing<Item>>();
  const waiting = new Set(seconds);
  for (const { keyOf, reason } of RULES) {
    // Reversed, so that duplicates are taken in order from the end of each list.
    const candidates = groupBy([...waiting].reverse(), keyOf);
    candidates.delete(undefined);
    for (const first of firsts) {
      const second = pairs.has(first) ? undefined : candidates.get(keyOf(first))?.pop();
      if (!second) continue;
      pairs.set(first, { first, second, reason });
      waiting.delete(second);
    }
  }
  const isAmong = (ids: ReadonlySet<string>, { id }: Item): boolean => id !== undefined && ids.has(String(id));
  return [
    ...firsts.map(
      (first): Pairing<Item> =>
        pairs.get(first) ?? { first, reason: isAmong(failed.second, first) ? "failedInSecond" : "onlyInFirst" },
    ),
    ...[...waiting].map(
      (second): Pairing<Item> => ({ second, reason: isAmong(failed.first, second) ? "failedInFirst" : "onlyInSecond" }),
    ),
  ];
}
