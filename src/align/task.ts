// What every alignment method is given, and the step from a model's tokens to words.

import type { PlacedToken } from "../checkpoint/tokenizer.ts";
import type { CanAttend, CanDifferentiate, Model, SourcePredictor } from "../models/capabilities.ts";
import type { Frame } from "../models/frame.ts";
import { sumOver } from "../stats/describe.ts";
import { type Span, spanAt } from "../text/span.ts";
import { splitWords } from "../text/words.ts";
import type { AlignMethod, MatrixRow, Word } from "./alignment.ts";

export interface Task {
  model: Model & CanAttend & CanDifferentiate & { uam?: SourcePredictor };
  frame: Frame;
  summary: readonly number[];
  sourceWords: Word[];
  summaryWords: Word[];
  /** For each source word that the model read, its tokens, counted from the source's first. */
  columns: number[][];
  /** For each summary word, its steps. */
  rows: number[][];
}

/** A matrix's row for each summary word, and then for any later steps. */
export type Rows = Omit<MatrixRow, "label">[];

/** Gives a method's rows, working them out only once. */
export type SummarizerMethod = Exclude<AlignMethod, "contextual">;

export type RowsOf = (method: SummarizerMethod) => Promise<Rows>;

export type Method = (task: Task, rowsOf: RowsOf) => Promise<Rows>;

export function createTask(
  model: Task["model"],
  source: { text: string; frame: Frame },
  summary: { text: string; tokens: readonly PlacedToken[] },
): Task {
  const { frame } = source;
  const [sourceWords, summaryWords] = [splitWords(source.text), splitWords(summary.text)];
  const columns = tokensByWord(sourceWords, frame.offsets.slice(frame.content.start, frame.content.end) as Span[]);
  return {
    model,
    frame,
    summary: summary.tokens.map(({ id }) => id),
    sourceWords,
    summaryWords,
    columns: frame.truncated ? columns.slice(0, columns.findLastIndex(({ length }) => length > 0) + 1) : columns,
    rows: tokensByWord(summaryWords, summary.tokens),
  };
}

/** A token that is only white space belongs to the word after it. */
export function tokensByWord(words: readonly Word[], tokens: readonly Span[]): number[][] {
  const groups = words.map((): number[] => []);
  for (const [i, { start }] of tokens.entries()) groups[spanAt(words, start)]?.push(i);
  return groups;
}

/** A word's type: in lower case, and without punctuation at its ends unless that is all it has. */
export function typeOf({ text }: Pick<Word, "text">): string {
  const word = folded(text);
  const core = coreOf(word);
  return word.slice(core?.start, core?.end);
}

export const folded = (text: string): string => text.normalize("NFKC").toLowerCase();

/** From a word's first letter or digit to its last. Punctuation has none. */
export function coreOf(word: string): Span | undefined {
  const found = /[\p{L}\p{N}](?:.*[\p{L}\p{N}\p{M}])?/u.exec(word);
  return found ? { start: found.index, end: found.index + found[0].length } : undefined;
}

/** A row that links to its heaviest column: the first of them if several tie, and none if all are 0. */
export function rowWith(weights: number[], kind: MatrixRow["kind"] = "word"): Rows[number] {
  const most = weights.reduce((a, b) => Math.max(a, b), 0);
  return { kind, weights, pick: most > 0 ? weights.indexOf(most) : null };
}

/**
 * From a score for each input token at each step. A step's scores become shares of the source, which are summed over a
 * source word's tokens and averaged over a summary word's steps. A step after the summary's last is its end.
 */
export function sharesByWord({ frame, columns, rows, summary }: Task, scores: readonly Float32Array[]): Rows {
  const shares = scores.map((row) => {
    const sums = columns.map((tokens) => sumOver(tokens, (token) => row[frame.content.start + token]));
    const total = sumOver(sums, (sum) => sum) || 1;
    return sums.map((sum) => sum / total);
  });
  return [
    ...rows.map((steps) => rowWith(columns.map((_, i) => sumOver(steps, (step) => shares[step][i] / steps.length)))),
    ...shares.slice(summary.length).map((weights) => rowWith(weights, "end")),
  ];
}
