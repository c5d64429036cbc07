// What `compare` returns, and how its figures are shown. Every difference is the second run's figure minus the first's.
import type { Estimate } from "../../stats/estimate.ts";
import type { Span } from "../../text/span.ts";
import type { Mode } from "../explanation.ts";

export const COMPARISON_VERSION = 1;

export const SIDES = ["first", "second"] as const;

export type Side = (typeof SIDES)[number];

export type Both<T> = Record<Side, T>;

export function both<T>(make: (side: Side) => T): Both<T> {
  return { first: make("first"), second: make("second") };
}

/** A word under one model. */
export interface WordReading {
  mode: Mode;
  /** The text of the token that sets the mode. It is empty if that token is only the space before the word. */
  firstToken: string;
  /** Those of that token. */
  distance: { lm: number; empty: number };
  /** How many tokens `p` is the product of. */
  tokens: number;
  p: { full: number; empty: number; lm: number };
}

export interface ComparedWord extends Span, Both<WordReading> {
  text: string;
  pos: string;
  /** ln(second.p.full / first.p.full). */
  logRatio: number;
  /** Present if a token of either model runs across words, as in "don't": the probabilities are then of this span. */
  joined?: Span;
}

/** One summary under both models. The record's own fields are kept beside these. */
export interface ComparedSummary {
  id?: string | number;
  source: string;
  summary: string;
  /** How far into the source each model read, in characters. */
  sourceRead: Both<number>;
  /** Of the whole summary with the source, in nats, less its closing token. */
  logProbability: Both<number>;
  words: ComparedWord[];
}

export interface ModeChange {
  from: Mode;
  to: Mode;
  words: number;
  /** Of all words. */
  share: Estimate;
  /** Of the words that have the mode `from` in the first run. */
  shareOfMode: Estimate;
}

export interface ModeShare extends Both<Estimate> {
  mode: Mode;
  difference: Estimate;
}

export interface MovedWord extends ComparedWord {
  /** The summary's id, or else "#" and its number among the results. */
  label: string;
  /** The text that the probabilities are of, in square brackets among its neighbours. */
  context: string;
}

/** The figures over all compared summaries. Punctuation marks do not count as words. */
export interface ChangeTable {
  summaries: number;
  /** Distinct sources, which are what the intervals resample. */
  documents: number;
  words: number;
  /** The share of words whose mode changed. */
  changed: Estimate;
  /** The same among the words whose first token has the same text under both tokenizers. */
  sameFirstToken: { words: number; changed: Estimate };
  /** The summaries' log-probability with the source, for each word. */
  logProbability: Both<Estimate> & { difference: Estimate };
  /** All 25 cells, row by row. */
  changes: ModeChange[];
  shares: ModeShare[];
}

/** Why a result was not compared. The first two count pairs of results. */
export type LeftOutReason =
  "summaryDiffers" | "sourceDiffers" | "failedInFirst" | "failedInSecond" | "onlyInFirst" | "onlyInSecond";

export interface Comparison extends ChangeTable {
  formatVersion: typeof COMPARISON_VERSION;
  signature: string;
  runs: Both<{ folder: string; model: string; signature: string }>;
  confidence: number;
  leftOut: Record<LeftOutReason, number>;
  /** What was left out, and whatever but the checkpoints may explain a change. */
  caveats: string[];
  /** The words whose probability changed by the largest factor, largest first. */
  movedMost: MovedWord[];
}

export function inPercent({ value, low, high }: Estimate): Estimate {
  const scaled = (share: number | null): number | null => (share === null ? null : 100 * share);
  return { value: scaled(value), low: scaled(low), high: scaled(high) };
}

/** A small probability keeps its size, since it is the ratio of two that matters. */
export const anyProbability = (p: number): string => (p < 0.001 ? p.toExponential(0) : p.toFixed(3));
