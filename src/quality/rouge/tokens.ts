// Texts as term numbers, so that every measure compares integers.
import { letterRuns, segment } from "../../text/scripts.ts";

export interface Tokens {
  terms: number[];
  /** Where each line that has any terms ends, as an index into `terms`. */
  sentenceEnds: number[];
}

export const DROPPED = -1;

/** A word's term, counted from 0, or else `DROPPED`. */
export type TermOf = (word: string) => number;

export type Tokenizer = (text: string) => Tokens;

export function sentencesOf({ terms, sentenceEnds }: Tokens): number[][] {
  return sentenceEnds.map((end, i) => terms.slice(sentenceEnds[i - 1] ?? 0, end));
}

const ALPHABET = "0123456789abcdefghijklmnopqrstuvwxyz";
/** For each byte, its place in the alphabet counted from 1, or 0 if it separates words. */
const DIGITS = Uint8Array.from(
  { length: 256 },
  (_, byte) => ALPHABET.indexOf(String.fromCharCode(byte).toLowerCase()) + 1,
);
const LINE_FEED = 0x0a;
const CACHE_BITS = 15;

const encoder = new TextEncoder();
const shortText = Buffer.alloc(1 << 16);

/**
 * Runs of ASCII letters and digits, as both ROUGE tools take them. Making a string of each would cost more than all the
 * measures together, so a word is read as a number in base 37, and a cache holds the terms of recent ones.
 */
export function createAsciiTokenizer(termOf: TermOf): Tokenizer {
  const [codes, terms] = [new Float64Array(1 << CACHE_BITS), new Int32Array(1 << CACHE_BITS)];
  return (text) => {
    const tokens: Tokens = { terms: [], sentenceEnds: [] };
    // A character takes at most three bytes, and a line feed is added to end the last word and sentence.
    const bytes = 3 * text.length < shortText.length ? shortText : Buffer.alloc(Buffer.byteLength(text) + 1);
    const last = encoder.encodeInto(text, bytes).written;
    bytes[last] = LINE_FEED;
    for (let at = 0; at <= last; at++) {
      const start = at;
      let code = 0;
      for (let digit = DIGITS[bytes[at]]; digit !== 0; digit = DIGITS[bytes[++at]]) code = 37 * code + digit;
      if (at > start) {
        const slot = Math.imul(code, 0x61c88647) >>> (32 - CACHE_BITS);
        // A long word's number is rounded, and so may be another's too.
        if (codes[slot] !== code || code > Number.MAX_SAFE_INTEGER) {
          codes[slot] = code;
          terms[slot] = termOf(bytes.toString("latin1", start, at).toLowerCase());
        }
        if (terms[slot] !== DROPPED) tokens.terms.push(terms[slot]);
      }
      if (bytes[at] === LINE_FEED) endSentence(tokens);
    }
    return tokens;
  };
}

/** ROUGE's own rule, for the letters of every script. Where A to Z are the only letters, a quicker one gives the same. */
export function createLetterTokenizer(termOf: TermOf): Tokenizer {
  const ascii = createAsciiTokenizer(termOf);
  const any = tokenizerBy((line) => letterRuns(line).map(({ start, end }) => line.slice(start, end)), termOf);
  return (text) => (/[^\0-\x7f\u2010-\u2027]/.test(text) ? any : ascii)(text);
}

/** Stretches that no word crosses. The segmenter slows down sharply on long strings, so none is left long. */
const STRETCH = /[^\s。、]{1,2000}/gu;

/** Finds words by Unicode's rules (UAX #29), and by dictionary in scripts such as Chinese, Japanese and Thai. */
export function createUnicodeTokenizer(termOf: TermOf): Tokenizer {
  function wordsOf(stretch: string): string[] {
    if (/^[A-Za-z0-9]+$/.test(stretch)) return [stretch];
    return Array.from(segment(stretch, "word"), ({ segment }) => segment).filter((word) => /[\p{L}\p{N}]/u.test(word));
  }
  return tokenizerBy((line) => (line.match(STRETCH) ?? []).flatMap(wordsOf), termOf);
}

function tokenizerBy(wordsOf: (line: string) => string[], termOf: TermOf): Tokenizer {
  return (text) => {
    const tokens: Tokens = { terms: [], sentenceEnds: [] };
    for (const line of text.split("\n")) {
      for (const term of wordsOf(line).map(termOf)) if (term !== DROPPED) tokens.terms.push(term);
      endSentence(tokens);
    }
    return tokens;
  };
}

function endSentence({ terms, sentenceEnds }: Tokens): void {
  if (terms.length > (sentenceEnds.at(-1) ?? 0)) sentenceEnds.push(terms.length);
}
