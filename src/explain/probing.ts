// Stage two, by sentence: can the model recover a decision from one sentence alone, or from two?
import type { Attributable } from "../attribution/method.ts";
import type { CanEstimate } from "../models/capabilities.ts";
import { type Observer, type Progress, startTask } from "../observer.ts";
import { groupBy } from "../stats/describe.ts";
import type { Ablation } from "./ablation.ts";
import type { Decision } from "./explanation.ts";
import { isHard, noSentenceSuffices } from "./modes.ts";
import type { Document, Preset } from "./preset.ts";
import type { Cue } from "./summary.ts";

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

export interface ProbeRequest {
  steps: readonly number[];
  /** For the decisions that are judged by another prefix than the whole summary so far. */
  restarted: readonly Cue[];
  mostPairs: number;
}

/** Some sentences of the source, and the decisions to recover from them. */
interface Trial {
  sentences: readonly number[];
  cues: readonly Cue[];
}

/** The probes of the given steps, by step. */
export async function probe(
  ablated: AblatedSummary,
  { steps, restarted, mostPairs }: ProbeRequest,
  observer: Observer,
): Promise<Map<number, Probe>> {
  const { preset, document, summary, ablations } = ablated;
  const cues = steps.map((step) => restarted.find((cue) => cue.step === step) ?? { step, summary, at: step });
  const singles = document.sentences.map((_, i) => ({ sentences: [i], cues }));
  const singleP = await recoveries(ablated, singles, startTask(observer, "probing sentences"));
  const bySentence = (cue: Cue): number[] => singleP.map((each) => each.get(cue) as number);
  const probes = new Map<number, Probe>(cues.map((cue) => [cue.step, { sentenceP: bySentence(cue) }]));

  const unexplained = cues.filter((cue) =>
    preset.fusesAnyMode ? noSentenceSuffices(bySentence(cue)) : isHard(ablations[cue.step].mode, bySentence(cue)),
  );
  const pairs = [...promisingPairs(unexplained.map(bySentence), mostPairs)].map(([sentences, choosers]) => ({
    sentences,
    // Decisions that share a prefix are scored in one pass, so a pair that one of them chose is tried for all.
    cues: unexplained.filter((cue) => choosers.some((i) => unexplained[i].summary === cue.summary)),
  }));
  if (pairs.length === 0) return probes;

  const pairP = await recoveries(ablated, pairs, startTask(observer, "probing pairs of sentences"));
  for (const [i, { sentences }] of pairs.entries()) {
    for (const [{ step }, p] of pairP[i]) {
      const found = probes.get(step) as Probe;
      if (p > (found.bestPair?.p ?? -1)) found.bestPair = { sentences, p };
    }
  }
  return probes;
}

/** For each trial, the probability of each cue's token. One pass scores all the cues that share a summary. */
async function recoveries(
  { model, preset: { clean }, document, ablations }: AblatedSummary,
  trials: readonly Trial[],
  progress: Progress,
): Promise<Map<Cue, number>[]> {
  const queries = trials.flatMap(({ sentences, cues }, trial) => {
    const input = document.excerpt(sentences);
    return [...groupBy(cues, ({ summary }) => summary)].map(([summary, own]) => ({
      input,
      summary,
      steps: own.map(({ at }) => at),
      cues: own,
      trial,
    }));
  });
  const results = trials.map(() => new Map<Cue, number>());
  if (clean) {
    const use = (logProbs: Float32Array, query: number, place: number): void => {
      const { trial, cues } = queries[query];
      results[trial].set(cues[place], clean(logProbs)[ablations[cues[place].step].topToken]);
    };
    await model.distributions(queries, use, progress);
  } else {
    const logProbs = await model.logProbs(queries, progress);
    for (const [query, { trial, cues }] of queries.entries()) {
      for (const [place, cue] of cues.entries()) results[trial].set(cue, Math.exp(logProbs[query][place]));
    }
  }
  return results;
}

/**
 * The most promising pairs of sentences, each with the decisions that chose it. A decision ranks pairs by the sum of
 * their two probes, and every decision's first choice comes before any second choice.
 */
export function promisingPairs(probes: readonly (readonly number[])[], most: number): Map<Pair["sentences"], number[]> {
  const sentences = [...(probes[0] ?? []).keys()];
  const pairs = sentences.flatMap((i) => sentences.slice(i + 1).map((j): [number, number] => [i, j]));
  const rankings = probes.map((p) => pairs.toSorted(([a, b], [c, d]) => p[c] + p[d] - p[a] - p[b]));
  const chosen = new Map<Pair["sentences"], number[]>();
  for (const rank of pairs.keys()) {
    for (const [decision, { [rank]: pair }] of rankings.entries()) {
      if (!chosen.has(pair) && chosen.size >= most) return chosen;
      chosen.set(pair, [...(chosen.get(pair) ?? []), decision]);
    }
  }
  return chosen;
}
