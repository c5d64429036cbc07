// Counts of the n-grams and skip-bigrams that two texts share, each as often as the text with fewer copies has it.
// `termCount` is a bound on the term numbers. Arrays indexed by term are all zeros between calls.
import { groupBy } from "../../stats/describe.ts";
import { scratchArray } from "./scratch.ts";

type Terms = readonly number[];

const unspentByTerm = scratchArray();
const gramSlots = scratchArray();

/** If `shared` is given, each term's share of the hits is added to it. */
export function sharedUnigrams(summary: Terms, reference: Terms, termCount: number, shared?: Int32Array): number {
  const unspent = unspentByTerm(termCount);
  for (let i = 0; i < summary.length; i++) unspent[summary[i]]++;
  let hits = 0;
  for (let i = 0; i < reference.length; i++) {
    // 1 if a copy is left, without a branch that the processor could not predict.
    const hit = -unspent[reference[i]] >>> 31;
    unspent[reference[i]] -= hit;
    hits += hit;
    if (shared) shared[reference[i]] += hit;
  }
  clearTerms(unspent, summary);
  return hits;
}

export function clearTerms(byTerm: Int32Array, terms: Terms): void {
  for (let i = 0; i < terms.length; i++) byTerm[terms[i]] = 0;
}

export function sharedNgrams(summary: Terms, reference: Terms, n: number): number {
  // A hash table, at most a quarter full. A slot is two numbers: where an n-gram ends in the summary, and its count.
  const size = 8 << (32 - Math.clz32(summary.length));
  const slots = gramSlots(size).fill(0, 0, size);
  for (let end = n; end <= summary.length; end++) {
    const slot = findGram(slots, size, summary, summary, end, n);
    slots[slot] = end;
    slots[slot + 1]++;
  }
  let hits = 0;
  for (let end = n; end <= reference.length; end++) {
    if (slots[findGram(slots, size, summary, reference, end, n) + 1]-- > 0) hits++;
  }
  return hits;
}

/** The slot of the n-gram that ends at `end` in `text`, or else an empty slot. */
function findGram(slots: Int32Array, size: number, summary: Terms, text: Terms, end: number, n: number): number {
  let hash = 0;
  for (let back = n; back > 0; back--) hash = Math.imul(hash ^ (text[end - back] + 1), 0x61c88647);
  const wrap = size - 2;
  for (let slot = (hash >>> Math.clz32(wrap)) & wrap; ; slot = (slot + 2) & wrap) {
    const held = slots[slot];
    if (held === 0) return slot;
    let back = n;
    while (back > 0 && summary[held - back] === text[end - back]) back--;
    if (back === 0) return slot;
  }
}

/** Pairs are counted for one first term at a time, so memory stays linear even when the gap has no limit. */
export function sharedSkipBigrams(summary: Terms, reference: Terms, gap: number, termCount: number): number {
  const unspent = unspentByTerm(termCount);
  const inReference = positionsByTerm(reference);
  const reach = (text: Terms, first: number): number => Math.min(text.length, first + gap + 2);
  let hits = 0;
  for (const [term, firsts] of positionsByTerm(summary)) {
    const referenceFirsts = inReference.get(term);
    if (!referenceFirsts) continue;
    for (const first of firsts) {
      for (let i = first + 1, end = reach(summary, first); i < end; i++) unspent[summary[i]]++;
    }
    for (const first of referenceFirsts) {
      for (let i = first + 1, end = reach(reference, first); i < end; i++) {
        const hit = -unspent[reference[i]] >>> 31;
        unspent[reference[i]] -= hit;
        hits += hit;
      }
    }
    for (const first of firsts) {
      for (let i = first + 1, end = reach(summary, first); i < end; i++) unspent[summary[i]] = 0;
    }
  }
  return hits;
}

export function countSkipBigrams(length: number, gap: number): number {
  const farthest = Math.max(0, Math.min(gap + 1, length - 1));
  return farthest * length - (farthest * (farthest + 1)) / 2;
}

const positionsByTerm = (terms: Terms): Map<number, number[]> => groupBy(terms.keys(), (position) => terms[position]);
