// The ablation of `explain`, for many summaries of one source at once, keeping only numbers.
import type { PlacedToken } from "../checkpoint/tokenizer.ts";
import type { LanguageModel } from "../models/capabilities.ts";
import type { ModelInput } from "../models/frame.ts";
import { runsThatFit } from "../models/runtime/batches.ts";
import type { Summarizer } from "../models/summarizer.ts";
import type { Progress } from "../observer.ts";
import type { Distribution } from "../scoring/distribution.ts";
import { type Bridge, matchVocabularies } from "../scoring/vocabulary.ts";
import type { Span } from "../text/span.ts";

/** Each token's full distribution, of 200 kB or more, is held until the others have been compared with it. */
const TOKENS_AT_ONCE = 512;
/** Tokens below this count for nothing in a distribution, and one that the language model lacks gets this. */
const LEAST_LOG_PROBABILITY = -20;

/** What one configuration made of one step. */
export interface Reading {
  /** Of the summary's token. */
  logProb: number;
  entropy: number;
  /** The L1 distance from the distribution with the source. */
  distance: number;
}

export interface ScoredToken extends Span {
  full: Reading;
  empty?: Reading;
  lm?: Reading;
}

export async function scoreTokens(
  { summarizer, lm, ablation }: { summarizer: Summarizer; lm?: LanguageModel; ablation: boolean },
  source: ModelInput,
  summaries: readonly PlacedToken[][],
  progress: Progress,
): Promise<ScoredToken[][]> {
  const scored: ScoredToken[][] = [];
  for (const batch of runsThatFit(summaries, (run) => run.flat().length <= TOKENS_AT_ONCE)) {
    const ids = batch.map((tokens) => tokens.map(({ id }) => id));
    const withSource = ids.map((): Distribution[] => []);

    /** The configuration that is read first becomes what the others are measured against. */
    function read(logProbs: Float32Array, summary: number, step: number, bridge?: Bridge): Reading {
      const token = bridge ? bridge.toOther[ids[summary][step]] : ids[summary][step];
      const isFirst = withSource[summary][step] === undefined;
      withSource[summary][step] ??= new Float32Array(logProbs.length);
      return {
        logProb: token < 0 ? LEAST_LOG_PROBABILITY : logProbs[token],
        ...measure(logProbs, withSource[summary][step], isFirst, bridge),
      };
    }

    async function readSummarizer(input: ModelInput): Promise<Reading[][]> {
      const readings = ids.map((): Reading[] => []);
      const queries = ids.map((summary) => ({ input, summary, steps: [...summary.keys()] }));
      await summarizer.distributions(queries, (logProbs, summary, step) => {
        readings[summary][step] = read(logProbs, summary, step);
      });
      return readings;
    }

    async function readLanguageModel(model: LanguageModel, summary: number): Promise<Reading[]> {
      const bridge = matchVocabularies(summarizer, model);
      const tokens: number[] = [];
      const lengths = ids[summary].map((id) =>
        bridge.toOther[id] < 0 ? tokens.length : tokens.push(bridge.toOther[id]) - 1,
      );
      const readings: Reading[] = [];
      await model.continuations({ tokens, lengths }, (logProbs, step) => {
        readings[step] = read(logProbs, summary, step, bridge);
      });
      return readings;
    }

    const full = await readSummarizer(source);
    const empty = ablation ? await readSummarizer(summarizer.frame("")) : undefined;
    for (const [i, tokens] of batch.entries()) {
      const alone = lm && (await readLanguageModel(lm, i));
      scored.push(
        tokens.map(({ start, end }, step) => ({
          start,
          end,
          full: full[i][step],
          ...(empty && { empty: empty[i][step] }),
          ...(alone && { lm: alone[step] }),
        })),
      );
    }
    progress(scored.length / summaries.length);
  }
  return scored;
}

/**
 * One loop, since a small model makes a distribution about as fast as JavaScript reads it. `fills` stores the
 * probabilities in `reference`. Two distributions' L1 distance is twice what they do not share.
 */
function measure(
  logProbs: Float32Array,
  reference: Distribution,
  fills: boolean,
  bridge?: Bridge,
): Omit<Reading, "logProb"> {
  const toOwn = bridge?.toOwn;
  let entropy = 0;
  let shared = 0;
  for (let id = 0; id < logProbs.length; id++) {
    const logProb = logProbs[id];
    if (logProb < LEAST_LOG_PROBABILITY) continue;
    const p = Math.exp(logProb);
    const own = toOwn ? toOwn[id] : id;
    entropy -= p * logProb;
    if (fills) reference[id] = p;
    else if (own >= 0) shared += Math.min(p, reference[own]);
  }
  return { entropy, distance: fills ? 0 : Math.max(0, 2 - 2 * shared) };
}
