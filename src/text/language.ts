// Whether a text is in English. Trigrams tell a long text's language, but call half of all English headlines foreign.
import { francAll } from "franc-min";

const ENGLISH =
  /(?<!\p{L})(the|of|and|to|is|are|was|were|that|with|for|has|have|will|from|it|at|by|not|on|in|a)(?!\p{L})/giu;
/** The commonest words of other languages in Latin script that are no English words. */
const OTHER =
  /(?<![\p{L}'’])(der|das|und|ist|nicht|wird|im|zu|für|ein|eine|el|la|los|las|de|del|que|en|y|por|una|le|les|et|est|des|du|à|il|di|che|è|da|não|em|het|een|och|är|på|og|się|nie|jest|ve|bir|dan|yang|và)(?!\p{L})/gu;
const SAMPLE = 5000;
/** A lead of this many common words settles a text's language, whatever it is about. */
const CLEAR_LEAD = 3;
/** In characters of words without a capital. */
const ENOUGH_FOR_TRIGRAMS = 250;
/** The likeliest language scores 1. */
const CLOSE_SECOND = 0.95;
/** English notes and lists mislead trigrams too. Unlike foreign prose, less than this share of their words look foreign. */
const FOREIGN_SHARE = 0.1;
/** Names come from any language, and so say nothing. */
const WITHOUT_CAPITAL = /(?<![\p{L}'’])\p{Ll}+/gu;
const ACCENTED = /(?![a-z])(?=\p{Script=Latin})\p{Ll}/gu;

/** A test on the text's beginning. A text too short to tell counts as English. */
export function isEnglish(text: string): boolean {
  const { letters, isLatin, english, other } = signsIn(text);
  const words = text.slice(0, SAMPLE).match(WITHOUT_CAPITAL) ?? [];
  const accented = words.join("").match(ACCENTED)?.length ?? 0;
  const byWords = isLatin && other <= english + 1 && (english > letters / 100 || accented <= 2 + letters / 100);
  return byWords && !isForeignProse(words);
}

function isForeignProse(words: readonly string[]): boolean {
  const text = words.join(" ");
  const foreign = words.filter((word) => /[^a-z]/.test(word) || (word.length <= 3 && !word.match(ENGLISH)));
  if (text.length < ENOUGH_FOR_TRIGRAMS || foreign.length < FOREIGN_SHARE * words.length) return false;
  return !francAll(text).some(([language, score]) => language === "eng" && score >= CLOSE_SECOND);
}

/** A summary may be too short to tell. If most of its words are its source's, then so is its language. */
export function isEnglishSummary(summary: string, source: string): boolean {
  const { isLatin, english, other } = signsIn(summary);
  const [own, theirs] = [summary, source].map((text): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? []);
  const known = new Set(theirs);
  const followsSource =
    isLatin && Math.abs(english - other) < CLEAR_LEAD && 2 * own.filter((word) => known.has(word)).length > own.length;
  return isEnglish(followsSource && signsIn(source).isLatin ? source : summary);
}

function signsIn(text: string): Record<"letters" | "english" | "other", number> & { isLatin: boolean } {
  const sample = text.slice(0, SAMPLE);
  const count = (pattern: RegExp): number => sample.match(pattern)?.length ?? 0;
  const letters = count(/\p{L}/gu);
  return {
    letters,
    isLatin: count(/\p{Script=Latin}/gu) >= letters / 2,
    english: count(ENGLISH),
    other: count(OTHER),
  };
}
