// The ways of citing.

import { mersenne } from "pure-rand/generator/mersenne";
import { type Random, seededRandom, shuffled } from "../../stats/random.ts";
import { lasso } from "../../stats/regression/lasso.ts";

/** Some of the source's sentences, by index and in order. */
export type Subset = readonly number[];

/** The subsets that a method shows the model, and how it turns the answers into a score for each source sentence. */
export interface Design {
  subsets: Subset[];
  /** From a summary sentence's log-probability under each subset, and its number of tokens. */
  scores(logProbs: readonly number[], tokens: number): number[];
}

export interface Sampling {
  ablations: number;
  seed: number;
}

/** A way of citing. It is given the source's sentences, as all their indices. */
export type Designer = (sentences: Subset, sampling: Sampling) => Design;

const PENALTY = 0.01;
/** A 32-bit log-probability of 0 means no more than this, and would have infinite odds. */
const SUREST = -1e-7;

/**
 * ContextCite (Cohen-Wang and others, 2024), with the settings and the very masks of its package: a sparse linear model
 * of the log-odds, fitted to random halves of the source. A sentence's score is its weight.
 */
export const surrogate: Designer = (sentences, { ablations, seed }) => {
  const masks = Array.from({ length: ablations }, (_, i) => {
    const random = numpyRandom(seed * ablations + i);
    return sentences.map(() => (random() < 0.5 ? 0 : 1));
  });
  const columns = sentences.map((sentence) => masks.map((mask) => mask[sentence]));
  return {
    subsets: masks.map((mask) => sentences.filter((sentence) => mask[sentence])),
    // The same as dividing the target by the number of tokens, and multiplying the weights by it.
    scores: (logProbs, tokens) => lasso(columns, logProbs.map(logOdds), PENALTY * tokens),
  };
};

/** The numbers of NumPy's `RandomState(seed).random_sample`. */
export function numpyRandom(seed: number): Random {
  const words = mersenne(seed);
  return () => ((words.next() >>> 5) * 2 ** 26 + (words.next() >>> 6)) / 2 ** 53;
}

function logOdds(logProb: number): number {
  return logProb - Math.log(-Math.expm1(Math.min(logProb, SUREST)));
}

/** What a sentence adds to the log-probability when it joins some others. */
interface Margin {
  sentence: number;
  others: Subset;
  weight: number;
}

/** Scores each sentence by the weighted sum of its margins. */
function ofMargins(sentences: Subset, margins: readonly Margin[]): Design {
  const inOrder = (subset: Subset): Subset => subset.toSorted((a, b) => a - b);
  return {
    subsets: margins.flatMap(({ sentence, others }) => [inOrder(others), inOrder([...others, sentence])]),
    scores(logProbs) {
      const scores = sentences.map(() => 0);
      for (const [i, { sentence, weight }] of margins.entries()) {
        scores[sentence] += weight * (logProbs[2 * i + 1] - logProbs[2 * i]);
      }
      return scores;
    },
  };
}

/** The fall in log-probability when a sentence alone is deleted. */
export const leaveOneOut: Designer = (sentences) =>
  ofMargins(
    sentences,
    sentences.map((sentence) => ({ sentence, others: sentences.toSpliced(sentence, 1), weight: 1 })),
  );

/**
 * What a sentence adds to those before it, on average over the orders in which the sentences could be added. The
 * scores sum to the log-probability with the source less that without it.
 */
export const shapley: Designer = (sentences, sampling) =>
  ofMargins(sentences, 2 ** sentences.length <= sampling.ablations ? exact(sentences) : sampled(sentences, sampling));

/** Each number of others is as likely as any, and so is each subset of one size. */
function exact(sentences: Subset): Margin[] {
  const count = sentences.length;
  const subsets = Array.from({ length: 2 ** count }, (_, bits) => sentences.filter((i) => bits & (1 << i)));
  return sentences.flatMap((sentence) =>
    subsets
      .filter((others) => !others.includes(sentence))
      .map((others) => ({ sentence, others, weight: 1 / (count * choose(count - 1, others.length)) })),
  );
}

/** Each order comes with its reverse, which makes the estimate exact where sentences interact only in pairs. */
function sampled(sentences: Subset, { ablations, seed }: Sampling): Margin[] {
  const random = seededRandom(seed);
  const drawn = Array.from({ length: Math.ceil(ablations / (2 * sentences.length)) }, () =>
    shuffled(sentences, random),
  );
  const orders = drawn.flatMap((order) => [order, order.toReversed()]);
  return orders.flatMap((order) =>
    order.map((sentence, place) => ({ sentence, others: order.slice(0, place), weight: 1 / orders.length })),
  );
}

function choose(n: number, k: number): number {
  return k === 0 ? 1 : (n / k) * choose(n - 1, k - 1);
}
