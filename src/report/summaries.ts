// Summaries with their figures, and the words that they share with other texts.
import { letterRuns } from "../text/scripts.ts";
import type { Span } from "../text/span.ts";
import type { Named } from "./origin.ts";

/** Texts are given by their index in `SummaryList.texts`, since many systems share each source and reference. */
export interface SummaryRow extends Named {
  summary: number;
  /** It was generated in place of the record's own. */
  replaces?: true;
  references: number[];
  source?: number;
  /** In the order of `SummaryList.columns`. */
  values: (number | null)[];
}

/** How the run's ROUGE settings read words. */
export interface Reading {
  profile: string;
  /** Each written word's term. Words of one stem share a term, and a stop word that is removed has -1. */
  terms: [string, number][];
  /** Under a length limit: for each text, how many of its terms count. */
  limits?: number[];
}

export interface SummaryList {
  /** Paths in a record, such as "scores.rouge2.f1" or "human.fluency". */
  columns: string[];
  rows: SummaryRow[];
  texts: string[];
  reading: Reading;
  /** Why some summaries' human scores are not shown. */
  humanScoresLeftOut?: string;
}

export interface Term extends Span {
  term: number;
}

/** The longest run that a word shares with another text: none, the word alone, or a pair of words. */
export type Match = 0 | 1 | 2;

export function wordSpans(text: string, profile: string): Span[] {
  if (profile === "sumscope") return letterRuns(text);
  const words =
    profile === "unicode"
      ? [...new Intl.Segmenter("en", { granularity: "word" }).segment(text)].filter(({ isWordLike }) => isWordLike)
      : [...text.matchAll(/[A-Za-z0-9]+/g)].map(({ 0: segment, index }) => ({ segment, index }));
  return words.map(({ segment, index }) => ({ start: index, end: index + segment.length }));
}

/** Gives the words of a text that ROUGE counts. */
export function termFinder({ texts, reading }: Pick<SummaryList, "texts" | "reading">): (text: number) => Term[] {
  const terms = new Map(reading.terms);
  return (text) =>
    wordSpans(texts[text], reading.profile)
      .map((span) => ({ ...span, term: terms.get(texts[text].slice(span.start, span.end)) ?? -1 }))
      .filter(({ term }) => term >= 0)
      .slice(0, reading.limits?.[text]);
}

export function matchesOf(own: readonly Term[], others: readonly (readonly Term[])[]): Match[] {
  const pairAt = (words: readonly Term[], i: number): string => `${words[i]?.term} ${words[i + 1]?.term}`;
  const singles = new Set(others.flat().map(({ term }) => term));
  const pairs = new Set(others.flatMap((words) => words.slice(1).map((_, i) => pairAt(words, i))));
  return own.map(({ term }, i) =>
    pairs.has(pairAt(own, i - 1)) || pairs.has(pairAt(own, i)) ? 2 : singles.has(term) ? 1 : 0,
  );
}
