// BERTScore (Zhang and others 2020): each token takes its closest match in the other text.
import { sum } from "../../stats/describe.ts";
import { type Score, STATISTICS } from "../rouge/profiles.ts";

/** A summary beside one reference. Each text's first and last tokens are special: they weigh 0, but may be matched. */
export interface Comparison {
  /** [summary's tokens, reference's tokens] */
  cosines: Float32Array;
  summaryWeights: readonly number[];
  referenceWeights: readonly number[];
}

/** Precision, recall and F1 each take their own best reference. */
export function bertScore(comparisons: readonly Comparison[], baseline?: Score): Score {
  const scores = comparisons.map(match);
  const best = STATISTICS.map((statistic) => {
    const [raw, floor] = [Math.max(...scores.map((score) => score[statistic])), baseline?.[statistic] ?? 0];
    return [statistic, (raw - floor) / (1 - floor)];
  });
  return Object.fromEntries(best);
}

function match({ cosines, summaryWeights, referenceWeights }: Comparison): Score {
  if ([summaryWeights, referenceWeights].some(({ length }) => length <= 2)) return { precision: 0, recall: 0, f1: 0 };
  const [inReference, inSummary] = [summaryWeights, referenceWeights].map((each) => each.map(() => -Infinity));
  for (let row = 0, at = 0; row < inReference.length; row++) {
    for (let column = 0; column < inSummary.length; column++, at++) {
      inReference[row] = Math.max(inReference[row], cosines[at]);
      inSummary[column] = Math.max(inSummary[column], cosines[at]);
    }
  }
  const [precision, recall] = [weightedMean(inReference, summaryWeights), weightedMean(inSummary, referenceWeights)];
  return { precision, recall, f1: precision + recall === 0 ? 0 : (2 * precision * recall) / (precision + recall) };
}

function weightedMean(values: readonly number[], weights: readonly number[]): number {
  return sum(values.map((value, i) => value * weights[i])) / sum(weights);
}

export function equalWeights(ids: readonly number[]): number[] {
  return ids.map((_, i) => (i === 0 || i === ids.length - 1 ? 0 : 1));
}

/** Counts the references that hold each token. */
export class DocumentFrequencies {
  private readonly counts = new Map<number, number>();
  private documents = 0;

  add(ids: readonly number[]): void {
    this.documents++;
    for (const id of new Set(ids)) this.counts.set(id, (this.counts.get(id) ?? 0) + 1);
  }

  /** A token that every reference holds weighs 0. */
  idfWeights(ids: readonly number[]): number[] {
    return ids.map((id) => Math.log((this.documents + 1) / ((this.counts.get(id) ?? 0) + 1)));
  }
}
