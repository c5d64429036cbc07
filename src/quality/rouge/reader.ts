import { option, SumscopeError } from "../../errors.ts";
import { splitSentences } from "../../text/sentences.ts";
import { isStopWord } from "../../text/word-lists.ts";
import { firstBytes, firstWords, untilLongSentence } from "./limits.ts";
import type { RougeText } from "./measures.ts";
import { PROFILES } from "./profiles.ts";
import type { RougeSettings } from "./settings.ts";
import { DROPPED } from "./tokens.ts";

const SHORTEST_STEMMED = 4;
/** The time of ROUGE-L grows with the square of the length. */
const MOST_WORDS = 100_000;
/** Past this many terms the vocabulary starts afresh, so that an endless input needs bounded memory. */
const MOST_TERMS = 500_000;

/** Prepares texts for the measures. Only texts from the same call can be compared. */
export type Reader = (texts: readonly string[]) => RougeText[];

export function createReader(settings: RougeSettings): Reader {
  const { stem, exceptions, removeStopwords, maxWords, maxBytes } = settings;
  const profile = PROFILES[settings.profile];

  const numbers = new Map<string, number>();
  const termsByWord = new Map<string, number>();

  function numbered(word: string): number {
    if (removeStopwords && isStopWord(word)) return DROPPED;
    const term = stem && word.length >= SHORTEST_STEMMED ? profile.stem(word, exceptions) : word;
    if (!numbers.has(term)) numbers.set(term, numbers.size);
    return numbers.get(term) as number;
  }

  function termOf(word: string): number {
    if (!termsByWord.has(word)) termsByWord.set(word, numbered(fold(word)));
    return termsByWord.get(word) as number;
  }

  let tokenize = profile.createTokenizer(termOf);

  function read(raw: string): RougeText {
    const text = SPLITTERS[settings.sentences]?.(raw) ?? raw;
    const tokens = tokenize(maxWords ? firstWords(text, maxWords) : maxBytes ? firstBytes(text, maxBytes) : text);
    if (tokens.terms.length > MOST_WORDS) {
      throw new SumscopeError(
        `A text has ${tokens.terms.length} words, and ROUGE takes ${MOST_WORDS}. Cut it with ${option("maxWords")}.`,
      );
    }
    const aligned = maxBytes && settings.profile === "rouge155" ? tokenize(untilLongSentence(text, maxBytes)) : tokens;
    return { terms: tokens.terms, sentenceEnds: tokens.sentenceEnds, aligned, termCount: numbers.size };
  }

  return (texts) => {
    if (numbers.size > MOST_TERMS) {
      numbers.clear();
      termsByWord.clear();
      tokenize = profile.createTokenizer(termOf);
    }
    return texts.map(read);
  };
}

/** Makes the spellings of a word alike. Passing through capitals is what lets "Straße" meet "STRASSE". */
function fold(word: string): string {
  return word
    .replace(/\p{Default_Ignorable_Code_Point}/gu, "")
    .replaceAll("’", "'")
    .normalize("NFKC")
    .toUpperCase()
    .toLowerCase()
    .normalize("NFKC");
}

const SPLITTERS: Partial<Record<RougeSettings["sentences"], (text: string) => string>> = {
  auto: onePerLine,
  paragraphs: (text) =>
    text
      .split(/\n[^\S\n]*\n/)
      .map((paragraph) => (paragraph.trim().includes("\n") ? paragraph : onePerLine(paragraph)))
      .join("\n"),
};

function onePerLine(text: string): string {
  return splitSentences(text)
    .map(({ start, end }) => text.slice(start, end).replace(/\r?\n/g, " "))
    .join("\n");
}
