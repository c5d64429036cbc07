// Where words and sentences end in scripts other than Latin, by Unicode's rules (UAX #29) and ICU's dictionaries.
import { type Span, spansOf } from "./span.ts";

/** For a character class: the scripts that put no space between words. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, "u");

/** The segmenter slows down sharply on long strings, so it is given only short ones. */
const STRETCH = /\S{1,2000}/gu;
/** Letters and digits, with the marks and invisible joiners inside a word. */
const LETTER_RUN = /[\p{L}\p{Nd}\p{Nl}][\p{L}\p{Nd}\p{Nl}\p{M}\u00ad\u200c\u200d]{0,1999}/gu;
const AROUND_A_MARK = 20;

/** A script's own closing mark, such as "۔" or "።", or else "!" or "?" with no space between two of its letters. */
const MARK =
  /(?![.!?\u2000-\u206f])\p{Sentence_Terminal}|[!?](?<=[^\P{L}\p{sc=Latin}]\p{M}{0,3}.)(?=[!?]{0,9}[^\P{L}\p{sc=Latin}])/gu;

/** Thai and Lao end a sentence with a space and no mark. The two signs that take a space after them end none. */
const THAI_SPACE = /(?<=[\p{sc=Thai}\p{sc=Lao}])(?<![\p{N}ๆໆฯຯ]) +(?![\p{N}ๆໆฯຯ])(?=[\p{sc=Thai}\p{sc=Lao}])/gu;
/** A space also parts names and clauses there, so it ends a sentence only between this many characters. */
const THAI_LENGTHS = { before: 60, after: 30 };

const segmenters: Partial<Record<"word" | "sentence", Intl.Segmenter>> = {};

export function segment(text: string, granularity: "word" | "sentence"): Intl.Segments {
  // A fixed locale keeps results the same for every user.
  segmenters[granularity] ??= new Intl.Segmenter("en", { granularity });
  return segmenters[granularity].segment(text);
}

/** The words of a text in any script, and each of its marks. */
export function segmentWords(text: string): Span[] {
  return Array.from(text.matchAll(STRETCH)).flatMap(({ 0: stretch, index: from }) =>
    Array.from(segment(stretch, "word"), ({ segment: word, index }) => ({
      start: from + index,
      end: from + index + word.length,
    })),
  );
}

/** A run of characters as it is, or as its words if it is in a script without spaces. */
export function wordsOfRun(text: string, run: Span): Span[] {
  const own = text.slice(run.start, run.end);
  if (!HAS_UNSPACED.test(own)) return [run];
  return segmentWords(own).map(({ start, end }) => ({ start: run.start + start, end: run.start + end }));
}

/** Each run of letters and digits, as ROUGE takes in English. A script without spaces is split by dictionary. */
export const letterRuns = (text: string): Span[] => spansOf(text, LETTER_RUN).flatMap((run) => wordsOfRun(text, run));

/** The places within a text at which a sentence in another script ends. Latin text has none. */
export function endingsIn(text: string): number[] {
  if (!/\P{ASCII}/u.test(text)) return [];
  const marked = spansOf(text, MARK).flatMap(({ start }) => {
    const from = Math.max(0, start - 1);
    const around = text.slice(from, start + AROUND_A_MARK);
    const { index, segment: sentence } = segment(around, "sentence").containing(start - from) as Intl.SegmentData;
    if (index + sentence.length === around.length) return [];
    // Unicode leaves a quote or a bracket that opens the next sentence with this one.
    return from + index + sentence.replace(/[\p{Ps}\p{Pi}]+$/u, "").length;
  });
  const bounds = [0, ...new Set(marked), text.length];
  return bounds
    .slice(1)
    .flatMap((end, i) => [...thaiEndings(text, bounds[i], end), end])
    .slice(0, -1);
}

function thaiEndings(text: string, from: number, to: number): number[] {
  const endings: number[] = [];
  for (const { index } of text.slice(from, to).matchAll(THAI_SPACE)) {
    const at = from + index;
    if (at - (endings.at(-1) ?? from) >= THAI_LENGTHS.before && to - at >= THAI_LENGTHS.after) endings.push(at);
  }
  return endings;
}
