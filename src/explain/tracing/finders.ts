// Searches a text for many phrases or references at once, in a time that does not grow with their number.
import { groupBy } from "../../stats/describe.ts";
import type { Span } from "../../text/span.ts";
import { type Unit, unitsOf } from "./phrases.ts";

type Found = (index: number, at: Span) => void;

function createFinder(sequences: readonly (readonly Unit[])[]): (units: readonly Unit[], found: Found) => void {
  // A trie whose root is node 0. For each unit's text, it has the node to which that leads from a node.
  const edges = new Map<string, Map<number, number>>();
  let nodes = 0;
  function extend(node: number, { text }: Unit): number {
    const from = edges.get(text) ?? new Map<number, number>();
    if (!from.has(node)) edges.set(text, from.set(node, ++nodes));
    return from.get(node) as number;
  }
  const endingAt = groupBy(sequences.keys(), (i) => sequences[i].reduce(extend, 0));

  return (units, found) => {
    const from = units.map(({ text }) => edges.get(text));
    for (let first = 0; first < units.length; first++) {
      for (let last = first, node = from[first]?.get(0); node; node = from[++last]?.get(node)) {
        for (const index of endingAt.get(node) ?? []) found(index, { start: units[first].start, end: units[last].end });
      }
    }
  };
}

export function createPhraseFinder(
  phrases: readonly string[],
  ignoreCase: boolean,
): (text: string, found: Found) => void {
  const find = createFinder(phrases.map((phrase) => unitsOf(phrase, ignoreCase)));
  return (text, found) => find(unitsOf(text, ignoreCase), found);
}

const LENGTH = 7;
const WORDS_READ = 50;
/** A text matches a reference if they share more distinct 7-grams than this. */
const CHANCE = 3;

export interface Overlap {
  /** The index of the reference. */
  reference: number;
  shared: number;
  /** The first shared 7-gram, in the text. */
  at: Span;
}

/** Xu and Durrett's test for references that a model may have met in pre-training. White space delimits words. */
export function createOverlapFinder(references: readonly string[], ignoreCase: boolean): (text: string) => Overlap[] {
  const grams = references.flatMap((text, reference) => {
    const words = unitsOf(text, ignoreCase, /\S+/g).slice(0, WORDS_READ);
    const all = words.slice(LENGTH - 1).map((_, i) => words.slice(i, i + LENGTH));
    const distinct = new Map(all.map((gram) => [gram.map(({ text }) => text).join(" "), gram]));
    return Array.from(distinct.values(), (gram) => ({ reference, gram }));
  });
  if (grams.length === 0) return () => [];
  const find = createFinder(grams.map(({ gram }) => gram));

  return (text) => {
    const firstAt = new Map<number, Span>();
    find(unitsOf(text, ignoreCase, /\S+/g), (gram, at) => firstAt.set(gram, firstAt.get(gram) ?? at));
    return [...groupBy(firstAt, ([gram]) => grams[gram].reference)]
      .map(([reference, own]) => ({ reference, shared: own.length, at: own[0][1] }))
      .filter(({ shared }) => shared > CHANCE);
  };
}
