// Cuts two texts of any length into pairs that an encoder can read: a sentence of the summary, and its passage.
import { indexSource, type SourceIndex } from "../../entailment/source-index.ts";
import { synonymFinder } from "../../entailment/synonyms.ts";
import type { CanEncode } from "../../models/capabilities.ts";
import { runsThatFit } from "../../models/runtime/batches.ts";
import { sumOver } from "../../stats/describe.ts";
import { readLayout } from "../../text/markdown.ts";
import { spanAt } from "../../text/span.ts";
import { splitWords } from "../../text/words.ts";
import { sentencesFor } from "./passage.ts";

/** A word as the encoder reads it: without Markdown's marks, and cut if it is very long. */
export interface ReadWord {
  /** Among the words of its whole text. */
  index: number;
  text: string;
  tokens: number;
}

export interface Pair {
  source: ReadWord[];
  summary: ReadWord[];
}

/**
 * Shares of a window of 512 tokens. Texts that are no longer than `whole` together make one pair. A passage stops
 * growing at `passage`, and only one overlong sentence can reach `source`.
 */
const TOKENS = { whole: 192, word: 32, sentence: 128, passage: 160, source: 320 };
const LONGEST_WORD = 200;

export async function* pairsOf(encoder: CanEncode, sourceText: string, summaryText: string): AsyncGenerator<Pair> {
  const limit = (kind: keyof typeof TOKENS): number => Math.ceil(TOKENS[kind] * Math.min(1, encoder.maxTokens / 512));
  const [source, summary] = [sourceText, summaryText].map((text) => wordReader(encoder, text, limit("word")));
  const whole = source.count + summary.count <= limit("whole") && [source, summary].map(({ read }) => read());
  if (whole && tokensIn(whole.flat()) <= limit("whole")) {
    if (whole.every(({ length }) => length > 0)) yield { source: whole[0], summary: whole[1] };
    return;
  }

  const index = indexSource(sourceText);
  const findSynonyms = synonymFinder(encoder, index);
  async function passageOf(words: readonly ReadWord[]): Promise<ReadWord[]> {
    // A set, since one word may run through several sentences, as in a script without spaces.
    const passage = new Set<ReadWord>();
    for (const sentence of await sentencesFor(index, findSynonyms, textOf(words))) {
      const more = source.inSentence(index, sentence);
      if (passage.size > 0 && tokensIn([...passage, ...more]) > limit("passage")) continue;
      for (const word of more) passage.add(word);
    }
    return [...passage].sort((a, b) => a.index - b.index);
  }

  const inParts = (words: ReadWord[], most: number): ReadWord[][] => runsThatFit(words, (run) => tokensIn(run) <= most);
  const written = indexSource(summaryText);
  for (const sentence of written.sentences.keys()) {
    for (const part of inParts(summary.inSentence(written, sentence), limit("sentence"))) {
      for (const some of inParts(await passageOf(part), limit("source"))) yield { source: some, summary: part };
    }
  }
}

export const textOf = (words: readonly ReadWord[]): string => words.map(({ text }) => text).join(" ");

const tokensIn = (words: readonly ReadWord[]): number => sumOver(words, ({ tokens }) => tokens);

interface WordReader {
  count: number;
  /** Leaves out the words that are only layout, such as bullets. */
  read(from?: number, to?: number): ReadWord[];
  /** With the words before it that are in no sentence, such as a table's header. */
  inSentence(index: SourceIndex, sentence: number): ReadWord[];
}

/** A word is tokenized when it is first read, which most of a long source never is. */
function wordReader({ tokenizer }: CanEncode, whole: string, mostTokens: number): WordReader {
  const [words, { plain }] = [splitWords(whole), readLayout(whole)];
  const known: ReadWord[] = [];

  function readWord(index: number): ReadWord {
    const { start, end, text: given } = words[index];
    const unmarked = plain.slice(start, end).replace(/\s/g, "") || (/\p{L}|^\p{N}+$/u.test(given) ? given : "");
    const spaced = ` ${unmarked.slice(0, LONGEST_WORD)}`;
    const tokens = unmarked ? tokenizer.encode(spaced) : [];
    const text = spaced.slice(1, tokens[mostTokens]?.start);
    return { index, text, tokens: Math.min(tokens.length, mostTokens) };
  }

  function read(from = 0, to = words.length): ReadWord[] {
    for (let i = from; i < to; i++) known[i] ??= readWord(i);
    return known.slice(from, to).filter(({ tokens }) => tokens > 0);
  }

  return {
    count: words.length,
    read,
    inSentence({ sentences }, sentence) {
      const after = (i: number): number => (i < 0 ? 0 : spanAt(words, sentences[i].end - 1) + 1);
      return read(Math.min(after(sentence - 1), spanAt(words, sentences[sentence].start)), after(sentence));
    },
  };
}
