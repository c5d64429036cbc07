import { nltkStem, perlStem } from "../../text/porter.ts";
import { baseForm } from "../../text/word-lists.ts";
import { type Measure, roundLikeC, share, type Tally, UNION_LCS, WHOLE_LCS } from "./measures.ts";
import {
  createAsciiTokenizer,
  createLetterTokenizer,
  createUnicodeTokenizer,
  type TermOf,
  type Tokenizer,
} from "./tokens.ts";

export interface Score {
  precision: number;
  recall: number;
  f1: number;
}

export const STATISTICS = ["precision", "recall", "f1"] as const;

/** Everything on which the ROUGE tools disagree. */
export interface Profile {
  defaults: { stem: boolean; multiReference: "average" | "best" };
  defaultMetrics: string[];
  createTokenizer(termOf: TermOf): Tokenizer;
  stem(word: string, useExceptions: boolean): string;
  /** What `rougeL` means. */
  lcs: Measure;
  score(tally: Tally, measure: Measure): Score;
  /** The best reference is the first with the highest merit. */
  merit(tally: Tally, measure: Measure): number;
}

/** The weighted harmonic mean. An alpha of 1 gives precision, and 0 gives recall. */
export function perlF(precision: number, recall: number, alpha: number): number {
  return share(precision * recall, (1 - alpha) * precision + alpha * recall);
}

/** The script rounds precision and recall before it combines them. */
export function perlScore({ hits, referenceTotal, summaryTotal }: Tally, measure: Measure, alpha = 0.5): Score {
  const precision = roundLikeC(measure.ratio(hits, summaryTotal));
  const recall = roundLikeC(measure.ratio(hits, referenceTotal));
  return { precision, recall, f1: roundLikeC(perlF(precision, recall, alpha)) };
}

function exactScore({ hits, referenceTotal, summaryTotal }: Tally, measure: Measure): Score {
  const precision = measure.ratio(hits, summaryTotal);
  const recall = measure.ratio(hits, referenceTotal);
  return { precision, recall, f1: share(2 * precision * recall, precision + recall) };
}

const ROUGE_155: Profile = {
  defaults: { stem: true, multiReference: "average" },
  defaultMetrics: ["rouge1", "rouge2", "rougeL"],
  createTokenizer: createAsciiTokenizer,
  stem: (word, useExceptions) => (useExceptions && baseForm(word)) || perlStem(word),
  lcs: UNION_LCS,
  score: perlScore,
  merit: (tally, measure) => measure.perlMerit(tally),
};

const ROUGE_SCORE: Profile = {
  defaults: { stem: false, multiReference: "best" },
  defaultMetrics: ["rouge1", "rouge2", "rougeL", "rougeLsum"],
  createTokenizer(termOf) {
    const tokenize = createAsciiTokenizer(termOf);
    // Python lower-cases by Unicode's rules first, which turns just these two characters into ASCII letters.
    return (text) => tokenize(text.includes("\u0130") || text.includes("\u212a") ? text.toLowerCase() : text);
  },
  stem: nltkStem,
  lcs: WHOLE_LCS,
  score: exactScore,
  merit: (tally, measure) => exactScore(tally, measure).f1,
};

const mayBeEnglish = (word: string): boolean => /^[a-z0-9]+$/.test(word);

const UNICODE: Profile = {
  ...ROUGE_SCORE,
  createTokenizer: createUnicodeTokenizer,
  stem: (word) => (mayBeEnglish(word) ? nltkStem(word) : word),
};

const SUMSCOPE: Profile = {
  ...ROUGE_155,
  createTokenizer: createLetterTokenizer,
  stem: (word, useExceptions) => (mayBeEnglish(word) ? ROUGE_155.stem(word, useExceptions) : word),
};

export const PROFILES = { sumscope: SUMSCOPE, rouge155: ROUGE_155, "rouge-score": ROUGE_SCORE, unicode: UNICODE };

export type ProfileName = keyof typeof PROFILES;
