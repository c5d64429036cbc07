// What BLEU and chrF share. Both count n-grams, and score a system by the sums of its summaries' counts.

export interface CountedMetric {
  count(summary: string, references: readonly string[]): number[];
  /** From 0 to 100, as sacreBLEU's sentence function gives it. */
  ofSummary(counts: readonly number[]): number;
  /** The same for its corpus function. */
  ofSystem(sums: readonly number[]): number;
  /** sacreBLEU's signature for `ofSystem`, between the number of references and the version. */
  settings: string;
  /** Texts on which its score misleads. */
  caveats?: { applies(summary: string, references: readonly string[]): boolean; message: string }[];
}

export const SACREBLEU_VERSION = "2.6.0";

/** Python's white space, for a character class. JavaScript's `\s` lacks U+001C to U+001F and U+0085, and has U+FEFF. */
export const PYTHON_SPACE = String.raw`\p{White_Space}\x1c-\x1f`;

export const ngramCount = (length: number, order: number): number => Math.max(0, length - order + 1);

/**
 * Indexes a summary's n-grams up to an order. The function returned gives, for each order, how many of them some
 * references have. An n-gram counts at most as often as any one reference has it.
 */
export function ngramMatcher(
  summary: readonly number[],
  highestOrder: number,
): (references: readonly (readonly number[])[]) => number[] {
  // A trie, in which an n-gram is the child of its first n - 1 symbols. Node 0 is the root. The edges are kept in a
  // hash table that is at most half full.
  const mostNodes = 1 + summary.length * highestOrder;
  const shift = Math.clz32(mostNodes) - 1;
  const slots = new Int32Array(2 ** (32 - shift));
  const [parents, symbols, orders, inSummary] = [0, 1, 2, 3].map(() => new Int32Array(mostNodes));
  let nodes = 1;

  /** The slot of a node's child, or else an empty one. */
  function slotOf(parent: number, symbol: number): number {
    let slot = Math.imul(Math.imul(parent, 0x85ebca6b) ^ symbol, 0x61c88647) >>> shift;
    while (slots[slot] !== 0 && (parents[slots[slot]] !== parent || symbols[slots[slot]] !== symbol)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  for (let start = 0; start < summary.length; start++) {
    for (let at = start, node = 0; at < Math.min(summary.length, start + highestOrder); at++) {
      const slot = slotOf(node, summary[at]);
      if (slots[slot] === 0) {
        parents[nodes] = node;
        symbols[nodes] = summary[at];
        orders[nodes] = at - start;
        slots[slot] = nodes++;
      }
      node = slots[slot];
      inSummary[node]++;
    }
  }

  const [inReference, matched] = [new Int32Array(nodes), new Int32Array(nodes)];
  return (references) => {
    const matches = new Array<number>(highestOrder).fill(0);
    matched.fill(0);
    for (const reference of references) {
      inReference.fill(0);
      for (let start = 0; start < reference.length; start++) {
        for (let at = start, node = 0; at < Math.min(reference.length, start + highestOrder); at++) {
          node = slots[slotOf(node, reference[at])];
          if (node === 0) break;
          if (++inReference[node] <= matched[node] || matched[node] === inSummary[node]) continue;
          matched[node]++;
          matches[orders[node]]++;
        }
      }
    }
    return matches;
  };
}
