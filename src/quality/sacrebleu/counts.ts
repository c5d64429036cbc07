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

type Symbols = readonly number[];

const COLUMNS = Array.from({ length: 5 }, scratchArray);
const ROOT = -1;

/**
 * For each group of references, and each order up to the highest, how many of the summary's n-grams the group has. An
 * n-gram counts at most as often as the summary, or any one reference of the group, has it.
 */
export function sharedNgrams(summary: Symbols, groups: readonly Symbols[][], highestOrder: number): number[][] {
  // The summary's n-grams form a trie, in which each is the child of its first n - 1 symbols. A node is a row of a
  // hash table that is at most half full.
  const bits = 33 - Math.clz32(summary.length * highestOrder);
  const cleared = (column: Int32Array): Int32Array => column.fill(0, 0, 1 << bits);
  const [parents, symbols, inSummary, inReference, matched] = COLUMNS.map((column) => column(1 << bits));
  cleared(inSummary);

  /** The row of a node's child, or else a free one. */
  function childOf(parent: number, symbol: number): number {
    let row = Math.imul(Math.imul(parent, 0x85ebca6b) ^ symbol, 0x61c88647) >>> (32 - bits);
    while (inSummary[row] > 0 && (parents[row] !== parent || symbols[row] !== symbol)) {
      row = (row + 1) & ((1 << bits) - 1);
    }
    return row;
  }

  for (let start = 0; start < summary.length; start++) {
    for (let at = start, node = ROOT; at < summary.length && at < start + highestOrder; at++) {
      const child = childOf(node, summary[at]);
      parents[child] = node;
      symbols[child] = summary[at];
      inSummary[child]++;
      node = child;
    }
  }

  return groups.map((references) => {
    const matches = new Array<number>(highestOrder).fill(0);
    cleared(matched);
    for (const reference of references) {
      cleared(inReference);
      for (let start = 0; start < reference.length; start++) {
        for (let at = start, node = ROOT; at < reference.length && at < start + highestOrder; at++) {
          node = childOf(node, reference[at]);
          if (inSummary[node] === 0) break;
          if (++inReference[node] <= matched[node] || matched[node] === inSummary[node]) continue;
          matched[node]++;
          matches[at - start]++;
        }
      }
    }
    return matches;
  });
}
