import { option, SumscopeError } from "../../errors.ts";
import { splitSentences } from "../../text/sentences.ts";
import { isStopWord } from "../../text/word-lists.ts";
import { firstBytes, firstWords, untilLongSentence } from "./limits.ts";
import type { RougeText } from "./measures.ts";
import { PROFILES } from "./profiles.ts";
import type { RougeSettings } from "./settings.ts";
import { createVocabulary } from "./vocabulary.ts";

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

  function normalize(word: string): string | undefined {
    if (removeStopwords && isStopWord(word)) return undefined;
    return stem && word.length >= SHORTEST_STEMMED ? profile.stem(word, exceptions) : word;
  }

  let vocabulary = createVocabulary(normalize);
  let tokenize = profile.createTokenizer(vocabulary);

  function read(raw: string): RougeText {
    const text = SPLITTERS[settings.sentences]?.(raw) ?? raw;
    const tokens = tokenize(maxWords ? firstWords(text, maxWords) : maxBytes ? firstBytes(text, maxBytes) : text);
    if (tokens.terms.length > MOST_WORDS) {
      throw new SumscopeError(
        `A text has ${tokens.terms.length} words, and ROUGE takes ${MOST_WORDS}. Cut it with ${option("maxWords")}.`,
      );
    }
    const aligned = maxBytes && settings.profile === "rouge155" ? tokenize(untilLongSentence(text, maxBytes)) : tokens;
    return { terms: tokens.terms, sentenceEnds: tokens.sentenceEnds, aligned, termCount: vocabulary.size() };
  }

  return (texts) => {
    if (vocabulary.size() > MOST_TERMS) {
      vocabulary = createVocabulary(normalize);
      tokenize = profile.createTokenizer(vocabulary);
    }
    return texts.map(read);
  };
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
