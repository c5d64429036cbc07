// A text of any length, split into sentences that can be looked up by their terms.
import { isEnglish } from "../text/language.ts";
import { type Block, isListed, readLayout, sentencesOf } from "../text/markdown.ts";
import { type Span, spanAt, trimSpan } from "../text/span.ts";
import { type Term, termReader } from "../text/terms.ts";
import { originalSpan, tidyLine } from "../text/tidy.ts";
import { rowText } from "./claims.ts";
import type { Known } from "./headings.ts";
import { findParties, namer, type Party, withParties } from "./parties.ts";
import { inThirdPerson } from "./pronouns.ts";
import { findTurns, type Turn } from "./speakers.ts";
import { readSubtitles } from "./subtitles.ts";
import { findMoments, type Moment } from "./times.ts";

/** A sentence, a table's row, or a part of an overlong sentence. */
export interface IndexedSentence extends Span {
  /** Their offsets count from the sentence's start. */
  terms: Term[];
  /** The keys of those terms, of its speaker's and its parties' names, and of its table's header. */
  keys: Set<string>;
  block: Block;
  turn?: Turn;
  /** The first sentence of that turn, which says who speaks. */
  opensTurn?: number;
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
  /** Some sentences, in order, as a checker should read them beside a claim. */
  premiseOf(sentences: readonly number[], claim?: string): string;
}

/** In characters. Speech that was transcribed without stops is cut to this length. */
const LONGEST_SENTENCE = 480;
/** A timestamp may mark where a subject starts, a little before the words that are summarized. */
const LEAD_SECONDS = 30;

export function indexSource(text: string): SourceIndex {
  const subtitles = readSubtitles(text);
  const { plain, blocks } = readLayout(subtitles?.speech.text ?? text);
  /** From `plain`, which has lost the cues' timings, to the text as it was given. */
  const placed = (span: Span): Span => (subtitles ? originalSpan(subtitles.speech, span) : span);
  const [termsOf, turns, english] = [termReader(), findTurns(plain), isEnglish(plain)];
  const speakers = [...new Set(turns.map(({ speaker }) => speaker))];
  const parties = findParties(plain.replace(/[^\S\n]+/g, " "));
  const moments = subtitles?.moments ?? findMoments(plain);
  const textOf = ({ start, end }: Span): string => plain.slice(start, end);
  const sentences: IndexedSentence[] = [];
  /** For each sentence, the stretch of `plain` after its speaker's name. */
  const sayings: Span[] = [];
  const postings = new Map<string, number[]>();
  let leadIn: number | undefined;

  for (const block of blocks.filter(({ kind }) => kind !== "header")) {
    const header = (block.cells ?? []).map(({ header }) => header);
    for (const span of sentencesOf(plain, block, english).flatMap((sentence) => shortened(plain, sentence))) {
      const own = textOf(span);
      const { start, end } = placed(span);
      const terms = termsOf(own).map((term) => {
        if (!subtitles) return term;
        const given = placed({ start: span.start + term.start, end: span.start + term.end });
        return { ...term, start: given.start - start, end: given.end - start };
      });
      if (terms.length === 0) continue;
      const nearest = turns[spanAt(turns, span.end - 1)];
      const turn = nearest?.start < span.end ? nearest : undefined;
      const names = parties.flatMap(({ role, name }) => (own.includes(role) ? name : []));
      const implied = termsOf([...header, ...names, turn?.speaker.label ?? ""].join("; "));
      const keys = new Set([...terms, ...implied].flatMap(({ keys }) => keys));
      for (const key of keys) (postings.get(key) ?? postings.set(key, []).get(key))?.push(sentences.length);
      const opensTurn = turn && (sentences.at(-1)?.turn === turn ? sentences.at(-1)?.opensTurn : sentences.length);
      sentences.push({ start, end, terms, keys, block, turn, opensTurn, leadIn: isListed(block) ? leadIn : undefined });
      sayings.push({ start: Math.min(span.end, Math.max(span.start, turn?.said ?? 0)), end: span.end });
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
        k > 0 && own.keys[0] === term.keys[0] && /\p{Lu}/u.test(text[start + own.start]);
      return terms.some(isCapital) || termsOf(turn?.speaker.label ?? "").some(({ keys }) => keys[0] === term.keys[0]);
    });

  function worded(i: number, follows: boolean, call: (party: Party) => string): string {
    const { block, turn } = sentences[i];
    const isRow = block.cells && block.end - block.start <= LONGEST_SENTENCE;
    const line = withParties((isRow ? rowText(plain, block) : tidyLine(plain, sayings[i])).text, parties, call);
    const closed = line && !/[.!?:;,。！？]["')]*$/.test(line) ? `${line}.` : line;
    if (!turn) return closed;
    const listener = speakers.length === 2 ? speakers.find((speaker) => speaker !== turn.speaker) : undefined;
    const isSameTurn = (follows && sentences[i - 1].turn?.speaker === turn.speaker) || line.startsWith("From:");
    const said = english ? inThirdPerson(closed, call(turn.speaker), listener && call(listener)) : closed;
    return isSameTurn ? said : `${turn.speaker.label}: ${said}`;
  }

  return {
    text,
    english,
    sentences,
    termsOf,
    holding,
    rarity: (term) => Math.log(1 + sentences.length / Math.max(1, holding(term).length)),
    said: (i) => textOf(sayings[i]),
    premiseOf(chosen, claim = "") {
      const call = namer([...parties, ...speakers], claim);
      return chosen.map((i, k) => worded(i, chosen[k - 1] === i - 1, call)).join(" ");
    },
    isName(name) {
      const terms = termsOf(name.replace(/^(Mr|Mrs|Ms|Dr)\.? /, ""));
      return terms.length > 0 && terms.every(isNamed);
    },
    newTerms: (phrase) => termsOf(phrase).filter((term) => term.isContent && holding(term).length === 0),
    isSaidAt(seconds, line) {
      const sharing = termsOf(line).flatMap((term) => (term.isContent ? holding(term) : []));
      const isThen = ({ from, to }: Moment): boolean =>
        from - (subtitles ? LEAD_SECONDS : 0) <= seconds && seconds <= to;
      const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;
      return moments
        .filter(isThen)
        .some((moment) => sharing.length === 0 || sharing.some((i) => overlaps(sayings[i], moment)));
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
