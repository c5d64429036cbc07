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

/** What a sentence adds to the log-probability when it joins some others. */
export interface Margin {
  sentence: number;
  others: Subset;
  weight: number;
}

/** Scores each sentence by the weighted sum of its margins. */
export function ofMargins(sentences: Subset, margins: readonly Margin[]): Design {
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
