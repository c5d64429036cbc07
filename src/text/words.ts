import type { WinkMethods } from "wink-nlp";
import { isEnglishSummary } from "./language.ts";
import { segmentWords, wordsOfRun } from "./scripts.ts";
import { type Span, spansOf } from "./span.ts";

export interface TaggedWord extends Span {
  /** A Universal POS tag, such as NOUN or PUNCT. */
  pos: string;
}

/** The tagger's time grows with the square of a word's length, so it gets one such as an inline image in pieces. */
const LONG_RUN = /\S{256}(?=\S)/gu;

let tagger: Promise<WinkMethods> | undefined;

async function loadTagger(): Promise<WinkMethods> {
  const [wink, model] = await Promise.all([import("wink-nlp"), import("wink-eng-lite-web-model")]);
  return wink.default(model.default, ["sbd", "pos"]);
}

/** The tag of a word that is not English, as of any other that has no part of speech. */
export const UNTAGGED = "X";

/** A summary's words and punctuation. The tagger knows only English, so words in other languages are left untagged. */
export async function tagSummary(summary: string, source: string): Promise<TaggedWord[]> {
  if (isEnglishSummary(summary, source)) return tagWords(summary);
  return segmentWords(summary).map(({ start, end }) => {
    return { start, end, pos: /^[\p{P}\p{Cf}]+$/u.test(summary.slice(start, end)) ? "PUNCT" : UNTAGGED };
  });
}

/** The words and punctuation of a text, with English tags. */
export async function tagWords(text: string): Promise<TaggedWord[]> {
  tagger ??= loadTagger();
  const nlp = await tagger;
  const tokens = nlp.readDoc(text.replace(LONG_RUN, "$& ")).tokens();
  const tags = tokens.out(nlp.its.pos);
  const words: TaggedWord[] = [];
  for (const [i, token] of tokens.out().entries()) {
    const previous = words.at(-1);
    // The tagger gives no offsets, and drops some kinds of space.
    const start = text.indexOf(token, previous?.end);
    if (start < 0 || !token.trim()) continue;
    const end = start + token.length;
    if (previous?.end === start && continuesWord(text, start)) previous.end = end;
    else words.push({ start, end, pos: tags[i] });
  }
  return words;
}

/** The tagger breaks words at letters outside Latin-1. Only "n't" is a word of its own in the middle of letters. */
function continuesWord(text: string, position: number): boolean {
  return (
    /^[\p{L}\p{M}]{2}/u.test(text.slice(position - 1, position + 1)) &&
    !/^n['’]t/i.test(text.slice(position, position + 3))
  );
}

/** Runs of letters and digits with the marks that join them, as in "2,500" or "o'clock", and single symbols. */
export function findWords(text: string): Span[] {
  const runs = spansOf(text, /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:[-'’.,:][\p{L}\p{N}][\p{L}\p{N}\p{M}]*)*|\p{S}/gu);
  return runs.flatMap((run) => wordsOfRun(text, run));
}

/** Runs of characters between white space. */
export function splitWords(text: string): (Span & { text: string })[] {
  return Array.from(text.matchAll(/\S+/g), ({ 0: word, index }) => ({
    text: word,
    start: index,
    end: index + word.length,
  }));
}

/** Lower case, with every character left in its place: "İ" and a final "Σ" would otherwise move or depend on others. */
export function lowerCase(text: string): string {
  return text.replace(/[\p{Lu}\p{Lt}]/gu, (letter) => letter.toLowerCase().slice(0, letter.length));
}
