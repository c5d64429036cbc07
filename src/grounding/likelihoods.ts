// How likely the tokens of many summaries of one source are: with it, without it, and with one of its sentences.

import type { PlacedToken } from "../checkpoint/tokenizer.ts";
import type { CanFrame, CanScore } from "../models/capabilities.ts";
import type { ModelInput } from "../models/frame.ts";
import { runsThatFit } from "../models/runtime/batches.ts";
import type { Progress } from "../observer.ts";
import { type AblatedStep, ablate, type Configurations, type StepMeasure } from "../scoring/ablation.ts";
import type { Distribution } from "../scoring/distribution.ts";
import type { Span } from "../text/span.ts";
import type { Passage } from "./passage.ts";

/** Each token's full distribution, of 200 kB or more, is held until the others have been compared with it. */
const TOKENS_AT_ONCE = 512;
/**
 * Tokens below this count for nothing in a distribution, and one that the language model lacks gets this. `explain`
 * has no such floor, but the shipped coefficients were fitted with it.
 */
const LEAST_LOG_PROBABILITY = -20;

/** What one configuration made of one step. */
export interface StepScore {
  /** Of the summary's token. */
  logProb: number;
  entropy: number;
  /** The L1 distance from the distribution with the source. */
  distance: number;
}

export type ScoredToken = Span & AblatedStep<StepScore>;

export async function scoreTokens(
  configurations: Configurations,
  source: ModelInput,
  summaries: readonly PlacedToken[][],
  progress: Progress,
): Promise<ScoredToken[][]> {
  const scored: ScoredToken[][] = [];
  for (const batch of runsThatFit(summaries, (run) => run.flat().length <= TOKENS_AT_ONCE)) {
    const ids = batch.map((tokens) => tokens.map(({ id }) => id));
    const steps = await ablate(configurations, source, ids, createMeasure);
    scored.push(...batch.map((tokens, i) => tokens.map(({ start, end }, step) => ({ start, end, ...steps[i][step] }))));
    progress(scored.length / summaries.length);
  }
  return scored;
}

/**
 * One loop, since a small model makes a distribution about as fast as JavaScript reads it. Two distributions' L1
 * distance is twice what they do not share.
 */
function createMeasure(): StepMeasure<StepScore> {
  let full: Distribution | undefined;
  return ({ logProbs, logProb = LEAST_LOG_PROBABILITY, mapping }) => {
    const isFirst = full === undefined;
    full ??= new Float32Array(logProbs.length);
    const [reference, toOwn] = [full, mapping?.toOwn];
    let entropy = 0;
    let shared = 0;
    for (let id = 0; id < logProbs.length; id++) {
      if (logProbs[id] < LEAST_LOG_PROBABILITY) continue;
      const p = Math.exp(logProbs[id]);
      const own = toOwn ? toOwn[id] : id;
      entropy -= p * logProbs[id];
      if (isFirst) reference[id] = p;
      else if (own >= 0) shared += Math.min(p, reference[own]);
    }
    return { logProb, entropy, distance: isFirst ? 0 : Math.max(0, 2 - 2 * shared) };
  };
}

/** A token of a summary, when its sentence is scored alone. */
export type Probe = Span & { logProb: number };

/**
 * Could the model write each sentence of a summary from one sentence of the source? Probing every source sentence would
 * cost twenty times as much, so word overlap picks one.
 */
export async function probeSentences(
  model: CanFrame & CanScore,
  source: Passage,
  summaries: readonly Passage[],
  progress: Progress,
): Promise<Probe[][]> {
  // Systems often write the same sentence, which is then probed once.
  const closestTo = new Map(
    summaries.flatMap(({ sentences }) => sentences.map(({ text, closest }) => [text, closest])),
  );
  const queries = [...closestTo].map(([text, [closest]]) => {
    const summary = model.tokenizer.encode(text).map(({ id }) => id);
    return { input: model.frame(source.sentences[closest].text), summary, steps: [...summary.keys()] };
  });
  const [texts, answers] = [[...closestTo.keys()], await model.logProbs(queries, progress)];
  return summaries.map(({ sentences }) =>
    sentences.flatMap(({ text, start: from }) => {
      const [tokens, logProbs] = [model.tokenizer.encode(text), answers[texts.indexOf(text)]];
      return tokens.map(({ start, end }, i) => ({ start: from + start, end: from + end, logProb: logProbs[i] }));
    }),
  );
}
