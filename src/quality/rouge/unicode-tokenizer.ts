import { letterRuns } from "../../text/letter-runs.ts";
import { createAsciiTokenizer } from "./ascii-tokenizer.ts";
import { DROPPED, endSentence, type Tokenizer, type Tokens, type Vocabulary } from "./vocabulary.ts";

/** Stretches that no word crosses. The segmenter slows down sharply on long strings, so none is left long. */
const STRETCH = /[^\s。、]{1,2000}/gu;

/** Finds words by Unicode's rules (UAX #29), and by dictionary in scripts such as Chinese, Japanese and Thai. */
export function createUnicodeTokenizer(vocabulary: Vocabulary): Tokenizer {
  // A fixed locale keeps scores the same for every user.
  const segmenter = new Intl.Segmenter("en", { granularity: "word" });

  function wordsOf(stretch: string): string[] {
    if (/^[A-Za-z0-9]+$/.test(stretch)) return [stretch];
    return [...segmenter.segment(stretch)].map(({ segment }) => segment).filter((word) => /[\p{L}\p{N}]/u.test(word));
  }
  return tokenizerBy((line) => (line.match(STRETCH) ?? []).flatMap(wordsOf), vocabulary);
}

/** ROUGE's own rule, for the letters of every script. Where A to Z are the only letters, a quicker one gives the same. */
export function createLetterTokenizer(vocabulary: Vocabulary): Tokenizer {
  const ascii = createAsciiTokenizer(vocabulary);
  const any = tokenizerBy((line) => letterRuns(line).map(({ start, end }) => line.slice(start, end)), vocabulary);
  return (text) => (/[^\0-\x7f\u2010-\u2027]/.test(text) ? any : ascii)(text);
}

function tokenizerBy(wordsOf: (line: string) => string[], vocabulary: Vocabulary): Tokenizer {
  const known = new Map<string, number>();
  return (text) => {
    const tokens: Tokens = { terms: [], sentenceEnds: [] };
    for (const line of text.split("\n")) {
      for (const word of wordsOf(line)) {
        if (!known.has(word)) known.set(word, vocabulary.termOf(fold(word)));
        const term = known.get(word) as number;
        if (term !== DROPPED) tokens.terms.push(term);
      }
      endSentence(tokens);
    }
    return tokens;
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
