import type { VocabularyMap } from "./vocabulary.ts";

/** Probabilities over the summarizer's vocabulary. Another model's may add up to less than 1. */
export type Distribution = Float32Array;

/** The softmax at a temperature, mapped to the summarizer's vocabulary if the scores are another model's. */
export function probabilities(logProbs: Float32Array, temperature: number, mapping?: VocabularyMap): Distribution {
  let [highest, total] = [-Infinity, 0];
  for (let id = 0; id < logProbs.length; id++) if (logProbs[id] > highest) highest = logProbs[id];
  const result = new Float32Array(mapping?.toOther.length ?? logProbs.length);
  for (let id = 0; id < logProbs.length; id++) {
    const weight = Math.exp((logProbs[id] - highest) / temperature);
    const own = mapping ? mapping.toOwn[id] : id;
    if (own >= 0) result[own] = weight;
    total += weight;
  }
  for (let id = 0; id < result.length; id++) result[id] /= total;
  return result;
}

/** The L1 distance, from 0 to 2. What `other` lacks of 1 lies on tokens that the summarizer cannot write. */
export function distanceBetween(own: Distribution, other: Distribution): number {
  let [apart, outside] = [0, 1];
  for (let id = 0; id < own.length; id++) {
    apart += Math.abs(own[id] - other[id]);
    outside -= other[id];
  }
  return Math.min(2, apart + Math.max(0, outside));
}
