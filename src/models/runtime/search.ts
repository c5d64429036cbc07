// Greedy and beam search, with the constraints, scores and stopping rules of Transformers.
import type { Progress } from "../../observer.ts";
import type { Ids } from "../frame.ts";
import type { GenerationSettings } from "./generation-settings.ts";

/**
 * What the search needs of a model: the scores of the token after each sequence, which it may overwrite. They are
 * log-probabilities, or logits if `raw`. Each call's sequences continue some of the last call's.
 */
export type NextScores = (sequences: readonly Ids[], raw: boolean) => Promise<Float32Array[]>;

interface Beam {
  tokens: Ids;
  score: number;
}

/**
 * The tokens after `start`, without the closing one. Of `start`, all but the first count as generated. `context` is
 * what the decoder has read before it, which Transformers counts when it bans or penalises repeats.
 */
export async function search(
  next: NextScores,
  start: Ids,
  settings: GenerationSettings,
  progress?: Progress,
  context: Ids = [],
): Promise<number[]> {
  const { numBeams, maxLength, endTokens } = settings;
  const isEnd = (tokens: Ids): boolean => endTokens.includes(tokens[tokens.length - 1]);
  const isFinished = ({ tokens }: Beam): boolean => isEnd(tokens) || tokens.length >= maxLength;
  if (start.length >= maxLength) return [];

  let running: Beam[] = [{ tokens: start, score: 0 }];
  const finished: Beam[] = [];
  do {
    const sequences = running.map(({ tokens }) => tokens);
    // Greedy search penalises repetition on logits, and beam search on log-probabilities.
    const scores = await next(sequences, numBeams === 1);
    for (const [i, tokens] of sequences.entries()) constrain(scores[i], context, tokens, settings);

    // Greedy search keeps no total, which in 32 bits would grow until it rounded close logits to one value.
    const parents = numBeams === 1 ? [{ ...running[0], score: 0 }] : running;
    // Enough candidates that `numBeams` go on even if every beam ends here.
    const candidates = bestContinuations(parents, scores, (1 + Math.max(1, endTokens.length)) * numBeams);
    for (const { tokens, score } of candidates.slice(0, numBeams).filter(isFinished)) {
      admit({ tokens, score: normalized(score, tokens.length, settings) }, finished, numBeams);
    }
    running = candidates.filter((beam) => !isFinished(beam)).slice(0, numBeams);
    progress?.(sequences[0].length / maxLength);
  } while (running.length > 0 && mayImprove(running[0], finished, settings));

  const tokens = finished[0]?.tokens ?? [];
  return tokens.slice(start.length, isEnd(tokens) ? -1 : undefined);
}

function bestContinuations(beams: readonly Beam[], scores: readonly Float32Array[], count: number): Beam[] {
  const best: Beam[] = [];
  let toBeat = -Infinity;
  for (const [i, { tokens, score: soFar }] of beams.entries()) {
    const next = scores[i];
    for (let token = 0; token < next.length; token++) {
      const score = Math.fround(soFar + next[token]);
      if (score > toBeat) toBeat = admit({ tokens: [...tokens, token], score }, best, count);
    }
  }
  return best;
}

/**
 * Ranks a beam after its equals among the `count` best, and returns the score that the next must beat. Inside the loop
 * over the vocabulary, this closure would cost an allocation for each token.
 */
function admit(beam: Beam, best: Beam[], count: number): number {
  best.splice(best.findLastIndex(({ score }) => score >= beam.score) + 1, 0, beam);
  if (best.length > count) best.pop();
  return best.length === count ? best[count - 1].score : -Infinity;
}

function normalized(score: number, length: number, { lengthPenalty }: GenerationSettings): number {
  return Math.fround(score / (length - 1) ** lengthPenalty);
}

function mayImprove(best: Beam, finished: Beam[], settings: GenerationSettings): boolean {
  const { numBeams, earlyStopping, lengthPenalty, maxLength } = settings;
  if (finished.length < numBeams) return true;
  if (numBeams === 1 || earlyStopping === true) return false;
  const length = earlyStopping === "never" && lengthPenalty > 0 ? maxLength : best.tokens.length;
  return normalized(best.score, length, settings) > finished[numBeams - 1].score;
}

/** Applies the settings to the scores of the token after `own`, in place. */
function constrain(scores: Float32Array, before: Ids, own: Ids, settings: GenerationSettings): void {
  const { repetitionPenalty, noRepeatNgramSize: size, minLength, maxLength, endTokens, forcedLastToken } = settings;
  const tokens = [...before, ...own];
  for (const token of new Set(tokens)) {
    scores[token] = scores[token] < 0 ? scores[token] * repetitionPenalty : scores[token] / repetitionPenalty;
  }
  const context = tokens.slice(tokens.length - size + 1);
  for (let from = 0; size > 0 && from + size <= tokens.length; from++) {
    if (context.every((token, i) => token === tokens[from + i])) scores[tokens[from + size - 1]] = -Infinity;
  }
  if (own.length < minLength) for (const token of endTokens) scores[token] = -Infinity;
  if (own.length === maxLength - 1 && forcedLastToken !== undefined) scores.fill(-Infinity)[forcedLastToken] = 0;
}
