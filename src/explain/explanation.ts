// What `explain` returns. Offsets index strings as JavaScript does.
import type { Mode } from "../scoring/modes.ts";
import type { Span } from "../text/span.ts";

export type { Mode };

/** A value for each configuration of the ablation. */
export interface ByConfiguration<T> {
  /** The summarizer with the source. */
  full: T;
  /** The summarizer with no source. */
  empty: T;
  /** The pre-trained language model. */
  lm: T;
  /** The released preset's third model, with no source. */
  other?: T;
}

export interface Alternative {
  /** Absent if the summarizer's vocabulary lacks the token. */
  token?: number;
  /** With the space before it, if any. */
  text: string;
  p: number;
}

/** Scores by the name of their method. */
export interface Attributed {
  /** One score for each of `sourceTokens`. */
  attribution?: Record<string, number[]>;
  /** One score for each of `sentences`: the mean absolute score of its tokens. */
  sentenceAttribution?: Record<string, number[]>;
  /** For integrated gradients: what the scores should add up to, and their sum minus that. */
  completeness?: { total: number; gap: number };
}

/** One token of the summary, and why the model wrote it. */
export interface Decision extends Span, Attributed {
  token: number;
  text: string;
  /** The Universal POS tag of its word. */
  pos: string;
  p: ByConfiguration<number>;
  /** The L1 distance of each configuration's distribution from the full model's, from 0 to 2. */
  distance: Omit<ByConfiguration<number>, "full">;
  alternatives: ByConfiguration<Alternative[]>;
  mode: Mode;
  /** Mode CT, and no single sentence gives the token a probability of 0.5. Absent when probing is off. */
  hard?: boolean;
  /**
   * The token's probability given each sentence alone. The model has written the token's own summary sentence so far,
   * or under the released preset the whole summary so far.
   */
  sentenceP?: number[];
  /** A pair of sentences that does much better than any one. */
  fusion?: { sentences: [number, number]; p: number };
}

/** A word or a punctuation mark of the summary. Its mode is that of its first token that is not white space. */
export interface Word extends Span {
  text: string;
  pos: string;
  mode: Mode;
  /** The index of that token in `decisions`. */
  decision: number;
}

/** A part of the summary to attribute as a whole, named by its text or by its offsets. */
export interface FocusRequest extends Partial<Span> {
  text?: string;
  /** Asks why the model wrote this part and not these words. */
  against?: string;
}

export interface Focus extends Span, Attributed {
  text: string;
  against?: string;
}

export interface SourceToken {
  token: number;
  /** Its part of the source. A token of the prompt is spelled as in the vocabulary, with any space before it. */
  text: string;
  /** Null for the prompt and special tokens. */
  start: number | null;
  end: number | null;
}

export interface Explanation {
  source: string;
  summary: string;
  /** The summary that the record had, if a generated one took its place. */
  givenSummary?: string;
  /** Whether the model saw less than the whole source. */
  truncated: boolean;
  /** Those that the model saw. */
  sentences: Span[];
  /** The model's whole input. */
  sourceTokens: SourceToken[];
  decisions: Decision[];
  words: Word[];
  focus?: Focus[];
}
