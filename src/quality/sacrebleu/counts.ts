// What BLEU and chrF share. Both count n-grams, and score a system by the sums of its summaries' counts.
import { scratchArray } from "../rouge/scratch.ts";

export interface CountedMetric {
  count(summary: string, references: readonly string[]): number[];
  /** From 0 to 100, as sacreBLEU's sentence function gives it. */
  ofSummary(counts: readonly number[]): number;
  /** The same for its corpus function. */
  ofSystem(sums: readonly number[]): number;
  /** sacreBLEU's signature for `ofSystem`, between the number of references and the version. */
  settings: string;
  /** Texts on which its score misleads. One that `spoils` it fails the record, except under a literal profile. */
  caveats?: { applies(summary: string, references: readonly string[]): boolean; message: string; spoils?: true }[];
}

export const SACREBLEU_VERSION = "2.6.0";

/** Python's white space, for a character class. JavaScript's `\s` lacks U+001C to U+001F and U+0085, and has U+FEFF. */
export const PYTHON_SPACE = String.raw`\p{White_Space}\x1c-\x1f`;

export const ngramCount = (length: number, order: number): number => Math.max(0, length - order + 1);

// A summary's n-grams form a trie, in which each is the child of its first n - 1 symbols, and node 0 is the root. The
// edges are in a hash table that is at most half full. Its slots hold a node each, or 0.
const SCRATCH = { slots: scratchArray(), nodes: scratchArray() };
/** A node's numbers lie side by side. It is known by the place of the first. */
const [PARENT, SYMBOL, IN_SUMMARY, IN_REFERENCE, MATCHED, NODE_SIZE] = [0, 1, 2, 3, 4, 5];

type Symbols = readonly number[];

interface Trie {
  slots: Int32Array;
  nodes: Int32Array;
  /** The table has 2 to this power of slots. */
  bits: number;
  /** Where the last node ends. */
  end: number;
}

/**
 * For each group of references, and each order up to the highest, how many of the summary's n-grams the group has. An
 * n-gram counts at most as often as any one reference of the group has it.
 */
export function sharedNgrams(summary: Symbols, groups: readonly Symbols[][], highestOrder: number): number[][] {
  const trie = trieOf(summary, highestOrder);
  return groups.map((references) => {
    const matches = new Array<number>(highestOrder).fill(0);
    clear(trie, MATCHED);
    for (const reference of references) addMatches(trie, reference, matches);
    return matches;
  });
}

function trieOf(text: Symbols, highestOrder: number): Trie {
  const mostNodes = 1 + text.length * highestOrder;
  const bits = 33 - Math.clz32(mostNodes);
  const [slots, nodes] = [SCRATCH.slots(1 << bits).fill(0, 0, 1 << bits), SCRATCH.nodes(NODE_SIZE * mostNodes)];
  const trie = { slots, nodes, bits, end: NODE_SIZE };
  for (let start = 0; start < text.length; start++) {
    for (let at = start, node = 0; at < text.length && at < start + highestOrder; at++) {
      const slot = slotOf(trie, node, text[at]);
      if (slots[slot] === 0) {
        nodes[trie.end + PARENT] = node;
        nodes[trie.end + SYMBOL] = text[at];
        nodes[trie.end + IN_SUMMARY] = 0;
        slots[slot] = trie.end;
        trie.end += NODE_SIZE;
      }
      node = slots[slot];
      nodes[node + IN_SUMMARY]++;
    }
  }
  return trie;
}

function addMatches(trie: Trie, reference: Symbols, matches: number[]): void {
  const { slots, nodes } = trie;
  clear(trie, IN_REFERENCE);
  for (let start = 0; start < reference.length; start++) {
    for (let at = start, node = 0; at < reference.length && at < start + matches.length; at++) {
      node = slots[slotOf(trie, node, reference[at])];
      if (node === 0) break;
      const matched = nodes[node + MATCHED];
      if (++nodes[node + IN_REFERENCE] <= matched || matched === nodes[node + IN_SUMMARY]) continue;
      nodes[node + MATCHED]++;
      matches[at - start]++;
    }
  }
}

/** The slot of a node's child, or else an empty one. */
function slotOf({ slots, nodes, bits }: Trie, parent: number, symbol: number): number {
  let slot = Math.imul(Math.imul(parent, 0x85ebca6b) ^ symbol, 0x61c88647) >>> (32 - bits);
  while (slots[slot] !== 0 && (nodes[slots[slot] + PARENT] !== parent || nodes[slots[slot] + SYMBOL] !== symbol)) {
    slot = (slot + 1) & ((1 << bits) - 1);
  }
  return slot;
}

function clear({ nodes, end }: Trie, field: number): void {
  for (let at = field; at < end; at += NODE_SIZE) nodes[at] = 0;
}
