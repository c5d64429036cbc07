// Stage two, by sentence: can the model recover a decision from one sentence alone, or from two?
import type { Attributable } from "../attribution/method.ts";
import type { CanEstimate } from "../models/capabilities.ts";
import { type Observer, type Progress, startTask } from "../observer.ts";
import { topIndices } from "../scoring/distribution.ts";
import type { Ablation } from "./ablation.ts";
import type { Decision } from "./explanation.ts";
import { isHard, noSentenceSuffices } from "./modes.ts";
import type { Document, Preset } from "./preset.ts";

export type Pair = NonNullable<Decision["fusion"]>;

export interface Probe {
  sentenceP: number[];
  /** The best of the pairs tried, if the decision needed any. */
  bestPair?: Pair;
}

/** A summary after its ablation. */
export interface AblatedSummary {
  model: Attributable & CanEstimate;
  preset: Preset;
  document: Document;
  summary: readonly number[];
  ablations: readonly Pick<Ablation, "mode" | "topToken">[];
}

/** The probes of the given steps, by step. */
export async function probe(
  ablated: AblatedSummary,
  steps: readonly number[],
  mostPairs: number,
  observer: Observer,
): Promise<Map<number, Probe>> {
  const { preset, document, ablations } = ablated;
  const singles = document.sentences.map((_, i) => [i]);
  const sentenceP = await recoveries(ablated, singles, steps, startTask(observer, "probing sentences"));
  const probes = new Map<number, Probe>(steps.map((step, i) => [step, { sentenceP: sentenceP[i] }]));

  const unexplained = [...probes].filter(([step, { sentenceP }]) =>
    preset.fusesAnyMode ? noSentenceSuffices(sentenceP) : isHard(ablations[step].mode, sentenceP),
  );
  const pairs = promisingPairs(unexplained.map(([, { sentenceP }]) => sentenceP)).slice(0, mostPairs);
  if (pairs.length === 0) return probes;

  const hardSteps = unexplained.map(([step]) => step);
  const pairP = await recoveries(ablated, pairs, hardSteps, startTask(observer, "probing pairs of sentences"));
  for (const [i, [, found]] of unexplained.entries()) {
    const [best] = topIndices(pairP[i], 1);
    found.bestPair = { sentences: pairs[best], p: pairP[i][best] };
  }
  return probes;
}

/** For each step, its token's probability given each excerpt. One pass over an excerpt scores every step. */
async function recoveries(
  { model, preset, document, summary, ablations }: AblatedSummary,
  excerpts: readonly (readonly number[])[],
  steps: readonly number[],
  progress: Progress,
): Promise<number[][]> {
  const queries = excerpts.map((sentences) => ({ input: document.excerpt(sentences), summary, steps }));
  const { clean } = preset;
  if (!clean) {
    const logProbs = await model.logProbs(queries, progress);
    return steps.map((_, i) => logProbs.map((row) => Math.exp(row[i])));
  }
  const results = steps.map((): number[] => []);
  const use = (logProbs: Float32Array, excerpt: number, i: number): void => {
    results[i][excerpt] = clean(logProbs)[ablations[steps[i]].topToken];
  };
  await model.distributions(queries, use, progress);
  return results;
}

/**
 * All pairs of sentences, the most promising first. Each decision ranks them by the sum of their two probes, and
 * every decision's first choice comes before any second choice.
 */
export function promisingPairs(probes: readonly (readonly number[])[]): [number, number][] {
  const sentences = [...(probes[0] ?? []).keys()];
  const pairs = sentences.flatMap((i) => sentences.slice(i + 1).map((j): [number, number] => [i, j]));
  const rankings = probes.map((p) => pairs.toSorted(([a, b], [c, d]) => p[c] + p[d] - p[a] - p[b]));
  return [...new Set(pairs.flatMap((_, rank) => rankings.map((ranking) => ranking[rank])))];
}
