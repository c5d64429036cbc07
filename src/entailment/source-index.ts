// A text of any length, split into sentences that can be looked up by their terms.
import { isEnglish } from "../text/language.ts";
import { type Block, isListed, readLayout, sentencesOf } from "../text/markdown.ts";
import { type Span, spanAt, trimSpan } from "../text/span.ts";
import { type Term, termReader } from "../text/terms.ts";
import { tidyLine } from "../text/tidy.ts";
import { rowText } from "./claims.ts";
import type { Known } from "./headings.ts";
import { inThirdPerson } from "./pronouns.ts";
import { findTurns, type Turn } from "./speakers.ts";

/** A sentence, a table's row, or a part of an overlong sentence. */
export interface IndexedSentence extends Span {
  /** Their offsets count from the sentence's start. */
  terms: Term[];
  /** The keys of those terms, of its speaker's name and of its table's header. */
  keys: Set<string>;
  block: Block;
  turn?: Turn;
  /** The heading or lead-in that a list's item stands under, as an index into the sentences. */
  leadIn?: number;
}

export interface SourceIndex extends Known {
  text: string;
  english: boolean;
  sentences: IndexedSentence[];
  termsOf(text: string): Term[];
  /** The sentences that have a term, in order. */
  holding(term: Term): readonly number[];
  /** Higher for a rarer term. */
  rarity(term: Term): number;
  /** A sentence without the name of its speaker. */
  said(sentence: number): string;
  /** Some sentences, in order, as a checker should read them. */
  premiseOf(sentences: readonly number[]): string;
}

/** In characters. Speech that was transcribed without stops is cut to this length. */
const LONGEST_SENTENCE = 480;

export function indexSource(text: string): SourceIndex {
  const { plain, blocks } = readLayout(text);
  const [termsOf, turns, english] = [termReader(), findTurns(plain), isEnglish(plain)];
  const textOf = ({ start, end }: Span): string => plain.slice(start, end);
  const sentences: IndexedSentence[] = [];
  const postings = new Map<string, number[]>();
  let leadIn: number | undefined;

  for (const block of blocks) {
    const header = (block.cells ?? []).flatMap(({ header }) => termsOf(header));
    for (const span of sentencesOf(plain, block, english).flatMap((sentence) => shortened(plain, sentence))) {
      const terms = termsOf(textOf(span));
      if (terms.length === 0) continue;
      const nearest = turns[spanAt(turns, span.end - 1)];
      const turn = nearest?.start < span.end ? nearest : undefined;
      const keys = new Set([...terms, ...header, ...(turn ? termsOf(turn.speaker) : [])].flatMap(({ keys }) => keys));
      for (const key of keys) (postings.get(key) ?? postings.set(key, []).get(key))?.push(sentences.length);
      sentences.push({ ...span, terms, keys, block, turn, leadIn: isListed(block) ? leadIn : undefined });
      const leads = block.kind === "heading" || plain[span.end - 1] === ":";
      if (leads || !isListed(block)) leadIn = leads ? sentences.length - 1 : undefined;
    }
  }

  const holding = ({ keys }: Term): readonly number[] => keys.map((key) => postings.get(key)).find(Boolean) ?? [];
  const isNamed = (term: Term): boolean =>
    term.isContent &&
    holding(term).some((i) => {
      const { terms, start, turn } = sentences[i];
      const isCapital = (own: Term, k: number): boolean =>
        k > 0 && own.keys[0] === term.keys[0] && /\p{Lu}/u.test(plain[start + own.start]);
      return terms.some(isCapital) || (turn && termsOf(turn.speaker).some(({ keys }) => keys[0] === term.keys[0]));
    });

  function worded(i: number, follows: boolean): string {
    const { start, end, block, turn } = sentences[i];
    const isRow = block.cells && block.end - block.start <= LONGEST_SENTENCE;
    const line = isRow
      ? rowText(plain, block).text
      : tidyLine(plain, { start: Math.max(start, turn?.said ?? 0), end }).text;
    const closed = line && !/[.!?:;,。！？]["')]*$/.test(line) ? `${line}.` : line;
    if (!turn) return closed;
    const isSameTurn = (follows && sentences[i - 1].turn === turn) || line.startsWith("From:");
    return `${isSameTurn ? "" : `${turn.speaker}: `}${english ? inThirdPerson(closed, turn.speaker) : closed}`;
  }

  return {
    text,
    english,
    sentences,
    termsOf,
    holding,
    rarity: (term) => Math.log(1 + sentences.length / Math.max(1, holding(term).length)),
    said: (i) => text.slice(Math.max(sentences[i].start, sentences[i].turn?.said ?? 0), sentences[i].end),
    premiseOf: (chosen) => chosen.map((i, k) => worded(i, chosen[k - 1] === i - 1)).join(" "),
    isName(name) {
      const terms = termsOf(name.replace(/^(Mr|Mrs|Ms|Dr)\.? /, ""));
      return terms.length > 0 && terms.every(isNamed);
    },
    hasNewFact(heading) {
      const hasPlainWords = english && /(?<!\S)\p{Ll}{4}/u.test(heading);
      const isFact = ({ figure, start }: Term): boolean =>
        figure ? !figure.spelled : hasPlainWords && start > 0 && /^\p{Lu}\p{Ll}/u.test(heading.slice(start));
      const terms = termsOf(heading);
      const absent = terms.filter((term) => term.isContent && holding(term).length === 0);
      // A tagger misses the verb of many a headline.
      return absent.some(isFact) || (terms.length >= 5 && absent.length >= 2);
    },
  };
}

/** Cuts after a clause where it can, and else between words. */
function shortened(text: string, sentence: Span): Span[] {
  const parts: Span[] = [];
  let { start } = sentence;
  while (sentence.end - start > LONGEST_SENTENCE) {
    const reach = text.slice(start, start + LONGEST_SENTENCE * 0.75);
    const cut = [/.*[;,，]\s/s, /.*\s/s]
      .map((pattern) => pattern.exec(reach)?.[0].length ?? 0)
      .find((at) => at > reach.length / 2);
    parts.push({ start, end: start + (cut ?? reach.length) });
    start += cut ?? reach.length;
  }
  return [...parts, { start, end: sentence.end }].map((part) => trimSpan(text, part));
}
