// The units by which two texts are compared, whatever their spelling: stems without accents, and figures by their value.
import { type Figure, findFigures } from "./figures.ts";
import type { Span } from "./span.ts";
import { stemOf } from "./stems.ts";
import { isStopWord } from "./word-lists.ts";

export interface Term extends Span {
  /** Two terms match if they share a key. Only a figure can have several, the most exact first. */
  keys: string[];
  /** False for a stop word. */
  isContent: boolean;
  figure?: Figure;
}

/** In scripts without spaces each character is a term. Endings such as "'s" are none. */
const WORD =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]|(?<!\p{L}['’])(?:(?![\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}])[\p{L}\p{N}]\p{M}*){1,40}|(?<=\p{L}['’])\p{L}{3,40}/gu;

const MONTHS = "january february march april may june july august september october november december".split(" ");
const SHORT_MONTHS = new Map([...MONTHS.map((month) => [month.slice(0, 3), month] as const), ["sept", "september"]]);

/** Remembers each word that it has stemmed, so one reader should serve a whole text. */
export function termReader(): (text: string) => Term[] {
  const known = new Map<string, Pick<Term, "keys" | "isContent">>();
  function wordsIn(text: string, from: number, to: number): Term[] {
    return Array.from(text.slice(from, to).matchAll(WORD), ({ 0: word, index }) => {
      const term = known.get(word) ?? termOf(word);
      known.set(word, term);
      return { start: from + index, end: from + index + word.length, keys: term.keys, isContent: term.isContent };
    });
  }
  return (text) => {
    const figures = findFigures(text);
    const terms = figures.flatMap((figure, i) => [
      ...wordsIn(text, figures[i - 1]?.end ?? 0, figure.start),
      figureTerm(figure, text),
    ]);
    return terms.concat(wordsIn(text, figures.at(-1)?.end ?? 0, text.length));
  };
}

function termOf(word: string): Pick<Term, "keys" | "isContent"> {
  const plain = word
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
  const full = SHORT_MONTHS.get(plain) ?? plain;
  return { keys: [stemOf(full)], isContent: !isStopWord(full) };
}

function figureTerm(figure: Figure, text: string): Term {
  const { start, end, values, measure } = figure;
  const keys = [...(measure ? [measure] : []), ...values].map((key) => `#${key}`);
  // These are mostly an article or a pronoun.
  return { start, end, keys, isContent: measure !== undefined || !/^(one|an?)$/i.test(text.slice(start, end)), figure };
}

/** Each two terms in a row, as one key. */
export function pairsOf(terms: readonly Term[]): string[] {
  return terms.slice(1).map(({ keys }, i) => `${terms[i].keys[0]} ${keys[0]}`);
}
