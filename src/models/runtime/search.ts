// Greedy and beam search, with the constraints, scores and stopping rules of Transformers.
import type { Progress } from "../../observer.ts";
import type { GenerationSettings } from "./generation-settings.ts";

/** One row more for the decoder: a token, after the rows that it continues. */
export interface Continuation {
  token: number;
  after: readonly number[];
}

/** What the search needs of a model. */
export interface Stepper {
  /** Tokens that the decoder has read before the start. Transformers counts them when it bans or penalises repeats. */
  context?: readonly number[];
  /**
   * Feeds rows to the decoder, which numbers them in order across calls, and returns their states. It may forget the
   * earlier rows that none of these continues.
   */
  advance(rows: readonly Continuation[]): Promise<Float32Array[]>;
  /** The next token's scores after each state: log-probabilities, or logits if `raw`. They may be overwritten. */
  scores(states: Float32Array[], raw: boolean): Promise<Float32Array[]>;
}

interface Beam {
  tokens: number[];
  /** The decoder's rows for all of `tokens` but the last. */
  rows: number[];
  score: number;
}

/** The tokens after `start`, without the closing one. Of `start`, all but the first count as generated. */
export async function search(
  model: Stepper,
  start: readonly number[],
  settings: GenerationSettings,
  progress?: Progress,
): Promise<number[]> {
  const { numBeams, maxLength, endTokens } = settings;
  const isEnd = (tokens: number[]): boolean => endTokens.includes(tokens[tokens.length - 1]);
  const isFinished = ({ tokens }: Beam): boolean => isEnd(tokens) || tokens.length >= maxLength;
  if (start.length >= maxLength) return [];

  const opening = [...start.keys()].slice(0, -1);
  let rowCount = opening.length;
  let unfed = opening.map((row) => ({ token: start[row], after: opening.slice(0, row) }));
  let running: Beam[] = [{ tokens: [...start], rows: opening, score: 0 }];
  let finished: Beam[] = [];

  do {
    const rows = running.map(({ tokens, rows }) => ({ token: tokens[tokens.length - 1], after: rows }));
    const states = (await model.advance([...unfed, ...rows])).slice(unfed.length);
    unfed = [];
    // Greedy search penalises repetition on logits, and beam search on log-probabilities.
    const scores = await model.scores(states, numBeams === 1);
    const parents = running.map(({ tokens, rows, score }) => ({
      tokens,
      rows: [...rows, rowCount++],
      // Greedy search keeps no total, which in 32 bits would grow until it rounded close logits to one value.
      score: numBeams === 1 ? 0 : score,
    }));
    for (const [i, { tokens }] of parents.entries()) constrain(scores[i], model.context ?? [], tokens, settings);

    // Enough candidates that `numBeams` go on even if every beam ends here.
    const candidates = bestContinuations(parents, scores, (1 + Math.max(1, endTokens.length)) * numBeams);
    const ended = candidates.slice(0, numBeams).filter(isFinished);
    finished = [
      ...finished,
      ...ended.map((beam) => ({ ...beam, score: normalized(beam.score, beam.tokens.length, settings) })),
    ]
      .sort((a, b) => b.score - a.score)
      .slice(0, numBeams);
    running = candidates.filter((beam) => !isFinished(beam)).slice(0, numBeams);
    progress?.(parents[0].tokens.length / maxLength);
  } while (running.length > 0 && mayImprove(running[0], finished, settings));

  const tokens = finished[0]?.tokens ?? [];
  return tokens.slice(start.length, isEnd(tokens) ? -1 : undefined);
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
function constrain(
  scores: Float32Array,
  before: readonly number[],
  own: readonly number[],
  settings: GenerationSettings,
): void {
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

function bestContinuations(beams: readonly Beam[], scores: readonly Float32Array[], count: number): Beam[] {
  const best: Beam[] = [];
  let toBeat = -Infinity;
  for (const [i, { tokens, rows, score: soFar }] of beams.entries()) {
    const next = scores[i];
    for (let token = 0; token < next.length; token++) {
      const score = Math.fround(soFar + next[token]);
      if (score > toBeat) toBeat = admit({ tokens: [...tokens, token], rows, score }, best, count);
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
