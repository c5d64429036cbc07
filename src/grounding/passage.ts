// A source or a summary as every feature reads it: tidied, on one line, and split into sentences and words.
import { groupBy, sumOver, topIndices } from "../stats/describe.ts";
import { splitSentences } from "../text/sentences.ts";
import { type Span, spanAt } from "../text/span.ts";
import { stemOf, wordParts } from "../text/stems.ts";
import { originalSpan, type Rewritten, replaced, sliced, tidy } from "../text/tidy.ts";
import { isStopWord } from "../text/word-lists.ts";
import { lowerCase, splitWords } from "../text/words.ts";
import { type Capitalizer, capitalizerFrom } from "./capitals.ts";

/** The aligner was tuned on pairs of sentences, so each summary sentence is aligned to only this many of the source. */
const CLOSEST = 3;
/** What a stem still counts for once a chosen sentence has it. */
const ALREADY_COVERED = 0.25;

/** A run of characters between white space. */
export interface PassageWord extends Span {
  text: string;
  /** Indices into `words` and `sentences`. */
  index: number;
  sentence: number;
  /** From `wordParts`. */
  parts: string[];
  /** One for each part. */
  stems: string[];
  isStopWord: boolean;
}

export interface Sentence extends Span {
  text: string;
  words: PassageWord[];
  stems: Set<string>;
  /** In a summary: the source's sentences that it most likely rests on, by word overlap alone, the closest first. */
  closest: number[];
}

export interface Passage extends Rewritten {
  sentences: Sentence[];
  words: PassageWord[];
}

export interface Source extends Passage {
  capitalize: Capitalizer;
}

export async function readSource(text: string): Promise<Source> {
  const [line, sentences] = onOneLine(tidy(text));
  return { ...passageOf(line, sentences), capitalize: await capitalizerFrom(line.text, sentences) };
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
  const [lower, sentences] = onOneLine(tidy(lowerCase(text)));
  return passageOf({ ...lower, text: source.capitalize(lower.text, sentences) }, sentences, source.sentences);
}

/** The words of a summary as it was given, each with the word that it became. Tidying may have joined several. */
export function givenWords(text: string, summary: Passage): (Span & { text: string; became: number })[] {
  const reaches = summary.words.map((word) => originalSpan(summary, word));
  return splitWords(text).map((word) => ({ ...word, became: spanAt(reaches, word.start) }));
}

/** Line breaks help to find the sentences, and are then dropped, since tokenizers treat them so differently. */
function onOneLine(tidied: Rewritten): [line: Rewritten, sentences: Span[]] {
  const pieces = splitSentences(tidied.text)
    .filter(({ start, end }) => end > start)
    .map(({ start, end }) => replaced(sliced(tidied, start, end), /\s+/g, " "));
  let next = 0;
  const sentences = pieces.map(({ text }) => {
    const start = next;
    next += text.length + 1;
    return { start, end: start + text.length };
  });
  const origins = pieces.flatMap((piece) => [...piece.origins, ...piece.origins.slice(-1)]).slice(0, -1);
  return [{ text: pieces.map((piece) => piece.text).join(" "), origins }, sentences];
}

function passageOf({ text, origins }: Rewritten, spans: readonly Span[], source: readonly Sentence[] = []): Passage {
  const words = splitWords(text).map((word, index): PassageWord => {
    const [parts, sentence] = [wordParts(word.text), spanAt(spans, word.start)];
    return { ...word, index, sentence, parts, stems: parts.map(stemOf), isStopWord: parts.every(isStopWord) };
  });
  const bySentence = groupBy(words, ({ sentence }) => sentence);
  const sentences = spans.map(({ start, end }, i): Sentence => {
    const own = bySentence.get(i) ?? [];
    const stems = new Set(own.flatMap(({ stems }) => stems));
    return { start, end, text: text.slice(start, end), words: own, stems, closest: closestTo(stems, source) };
  });
  return { text, origins, sentences, words };
}

/** Rare stems count for more. Each further sentence is chosen mostly for the stems that the earlier ones lack. */
function closestTo(stems: ReadonlySet<string>, source: readonly Sentence[]): number[] {
  const rarity = (stem: string): number =>
    Math.log(1 + source.length / Math.max(1, source.filter((sentence) => sentence.stems.has(stem)).length));
  const terms = [...stems].map((stem) => ({ stem, weight: rarity(stem) }));
  const overlapWith = ({ stems }: Sentence): number =>
    sumOver(terms, ({ stem, weight }) => (stems.has(stem) ? weight : 0));
  const chosen: number[] = [];
  while (chosen.length < Math.min(CLOSEST, source.length)) {
    const overlaps = source.map((sentence, i) => (chosen.includes(i) ? -1 : overlapWith(sentence)));
    const [best] = topIndices(overlaps, 1);
    chosen.push(best);
    for (const term of terms) if (source[best].stems.has(term.stem)) term.weight *= ALREADY_COVERED;
  }
  return chosen;
}
