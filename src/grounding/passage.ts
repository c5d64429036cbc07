// A source or a summary as every feature reads it: tidied, on one line, and split into sentences and words.
import { splitSentences } from "../text/sentences.ts";
import { type Span, spanAt } from "../text/span.ts";
import { stemOf, wordParts } from "../text/stems.ts";
import { type Rewritten, replaced, tidy } from "../text/tidy.ts";
import { lowerCase, splitWords } from "../text/words.ts";
import { type Capitalizer, capitalizerFrom } from "./capitals.ts";

/** A run of characters between white space. */
export interface PassageWord extends Span {
  text: string;
  /** An index into `sentences`. */
  sentence: number;
  /** From `wordParts`. */
  parts: string[];
  /** One for each part. */
  stems: string[];
}

export interface Passage extends Rewritten {
  sentences: Span[];
  words: PassageWord[];
}

export interface Source extends Passage {
  capitalize: Capitalizer;
  /** Its summaries are divided as it was. */
}

export async function readSource(text: string): Promise<Source> {
  const line = onOneLine(tidy(text));
  return { ...line, words: wordsOf(line), capitalize: await capitalizerFrom(line.text, line.sentences) };
}

/** As `readSource`, but a source is read once for all its summaries that come in a row. */
export function sourceReader(): (text: string) => Promise<Source> {
  let last: { text: string; source: Promise<Source> } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, source: readSource(text) };
    return last.source;
  };
}

export function readSummary(text: string, source: Source): Passage {
  const lower = onOneLine(tidy(lowerCase(text)));
  const line = { ...lower, text: source.capitalize(lower.text, lower.sentences) };
  return { ...line, words: wordsOf(line) };
}

export function sentenceText({ text, sentences }: Passage, sentence: number): string {
  return text.slice(sentences[sentence].start, sentences[sentence].end);
}

/** For each sentence, the indices of its words. */
export function wordsBySentence({ sentences, words }: Passage): number[][] {
  const groups = sentences.map((): number[] => []);
  for (const [i, { sentence }] of words.entries()) groups[sentence].push(i);
  return groups;
}

export function stemsBySentence(passage: Passage): Set<string>[] {
  return wordsBySentence(passage).map((words) => new Set(words.flatMap((word) => passage.words[word].stems)));
}

/** Line breaks help to find the sentences, and are then dropped, since tokenizers treat them so differently. */
function onOneLine({ text, origins }: Rewritten): Omit<Passage, "words"> {
  const pieces = splitSentences(text)
    .filter(({ start, end }) => end > start)
    .map(({ start, end }) =>
      replaced({ text: text.slice(start, end), origins: origins.slice(start, end) }, /\s+/g, " "),
    );
  let next = 0;
  const sentences = pieces.map(({ text }) => {
    const start = next;
    next += text.length + 1;
    return { start, end: start + text.length };
  });
  return {
    text: pieces.map((piece) => piece.text).join(" "),
    origins: pieces.flatMap((piece) => [...piece.origins, piece.origins[piece.origins.length - 1]]).slice(0, -1),
    sentences,
  };
}

function wordsOf({ text, sentences }: Omit<Passage, "words">): PassageWord[] {
  return splitWords(text).map((word) => {
    const parts = wordParts(word.text);
    return { ...word, sentence: spanAt(sentences, word.start), parts, stems: parts.map(stemOf) };
  });
}
