// What is known about each word of a claim: the checker's readings by token, gathered by word, and the word overlap.
import type { Readings, SourceReader } from "../../entailment/readings.ts";
import { dot, groupBy } from "../../stats/describe.ts";
import { type Span, spanAt } from "../../text/span.ts";
import type { Rewritten } from "../../text/tidy.ts";
import { type ComparedTerm, compareTerms, isAbsent } from "./overlap.ts";

export interface ClaimWord {
  /** An index into the summary's words. */
  index: number;
  terms: ComparedTerm[];
  /** The mean state of its tokens in the last reading. Punctuation has none. */
  state?: Float32Array;
  /** Of its least similar token to the passage. */
  similarity: number;
  /** The sentence of the passage that its first token most resembles. */
  likest?: number;
  /** The least doubt of any reading of its claim or its clause. */
  doubt: number;
}

/** A claim, or a part of one that is too long to be read at once. */
export interface ClaimFacts extends Readings {
  words: ClaimWord[];
}

/** Whether its passage has any of a claim's content words. */
export const sharesContent = (words: readonly ClaimWord[]): boolean =>
  words.some(({ terms }) => terms.some(({ isContent, inPassage }) => isContent && inPassage));

/** By name, a value for each word of a claim. */
export type Measures = Record<string, number[]>;

const anyTerm =
  (holds: (term: ComparedTerm) => boolean) =>
  ({ terms }: ClaimWord): number =>
    Number(terms.some(holds));
const loosest = (terms: readonly ComparedTerm[]): number => Math.max(0, ...terms.map(({ context }) => 1 - context));

const MEASURES: Record<string, (word: ClaimWord, claim: ClaimFacts) => number> = {
  narrowDoubt: (_, { first }) => first.doubt,
  lastDoubt: (_, { last }) => last.doubt,
  clauseDoubt: ({ doubt }) => doubt,
  distance: ({ similarity }) => 1 - similarity,
  content: anyTerm(({ isContent }) => isContent),
  absent: anyTerm(isAbsent),
  newName: anyTerm((term) => term.isName && isAbsent(term)),
  newFigure: anyTerm((term) => term.isFigure && !term.figure?.spelled && isAbsent(term)),
  rivalled: anyTerm(({ rival }) => rival !== undefined),
  loose: ({ terms }) => loosest(terms),
  looseName: ({ terms }) => loosest(terms.filter(({ isName, isFigure }) => isName || isFigure)),
  place: (word, { words }) => words.indexOf(word) / words.length,
  repeated: (word, { words }) => {
    const earlier = words.slice(0, words.indexOf(word)).flatMap(({ terms }) => terms.map(({ keys }) => keys[0]));
    return Number(word.terms.some(({ isContent, keys }) => isContent && earlier.includes(keys[0])));
  },
  continues: anyTerm(({ continues }) => continues),
};

export const MEASURE_NAMES = [...Object.keys(MEASURES), "probe"];

/** `probe` weighs a state's dimensions. */
export function measuresOf(claim: ClaimFacts, probe?: Float32Array): Measures {
  const measures = Object.entries(MEASURES).map(([name, measure]) => [
    name,
    claim.words.map((word) => measure(word, claim)),
  ]);
  if (!probe) return Object.fromEntries(measures);
  const scores = claim.words.map(({ state }) => state && dot(state, probe));
  const filled = scores.map((score, i) => score ?? scores[i - 1] ?? scores.find((other) => other !== undefined) ?? 0);
  return Object.fromEntries([...measures, ["probe", filled]]);
}

/** `words` are all those of the summary. */
export async function factsOf(
  reader: SourceReader,
  hypothesis: Rewritten,
  words: readonly Span[],
): Promise<ClaimFacts> {
  const readings = await reader.read(hypothesis);
  const { first, last, clauses } = readings;
  const terms = byWord(compareTerms(reader.source, hypothesis.text, first.passage), hypothesis, words);
  const [firstTokens, lastTokens, ...clauseTokens] = [first, last, ...clauses].map(({ tokens, hypothesis }) =>
    byWord(
      tokens.filter(({ start, end }) => /[\p{L}\p{N}]/u.test(hypothesis.text.slice(start, end))),
      hypothesis,
      words,
    ),
  );
  const own = hypothesis.origins.filter((origin, i) => origin >= 0 && hypothesis.text[i] !== " ");
  return {
    ...readings,
    words: [...new Set(own.map((origin) => spanAt(words, origin)))].map((index) => {
      const least = (tokens: typeof lastTokens): number =>
        Math.min(1, ...(tokens.get(index) ?? []).map(({ similarity }) => similarity));
      const clause = clauses[clauseTokens.findIndex((tokens) => tokens.has(index))];
      return {
        index,
        terms: terms.get(index) ?? [],
        state: meanState(lastTokens.get(index) ?? []),
        similarity: Math.max(least(firstTokens), least(lastTokens)),
        likest: lastTokens.get(index)?.[0].sentence,
        doubt: Math.min(first.doubt, last.doubt, clause?.doubt ?? Infinity),
      };
    }),
  };
}

/** Groups stretches of a hypothesis by the summary's words that they came from. "£4.2 million" came from two. */
function byWord<Piece extends Span>(
  pieces: readonly Piece[],
  { text, origins }: Rewritten,
  words: readonly Span[],
): Map<number, Piece[]> {
  const pairs = pieces.flatMap((piece) => {
    const own = origins
      .slice(piece.start, piece.end)
      .filter((origin, i) => origin >= 0 && text[piece.start + i] !== " ");
    return [...new Set(own.map((origin) => spanAt(words, origin)))].map((word) => ({ word, piece }));
  });
  return new Map(
    Array.from(
      groupBy(pairs, ({ word }) => word),
      ([word, own]) => [word, own.map(({ piece }) => piece)],
    ),
  );
}

function meanState(tokens: readonly { state: Float32Array }[]): Float32Array | undefined {
  if (tokens.length <= 1) return tokens[0]?.state;
  const mean = new Float32Array(tokens[0].state.length);
  for (const { state } of tokens) for (let d = 0; d < mean.length; d++) mean[d] += state[d] / tokens.length;
  return mean;
}
