// The ablation of Xu and Durrett (2021): each step of a summary, predicted with the source, without it, and by models
// that never see it.
import type { CanFrame, CanScore, LanguageModel } from "../models/capabilities.ts";
import type { Ids, ModelInput } from "../models/frame.ts";
import { type Observer, startTask } from "../observer.ts";
import { matchVocabularies, type Vocabulary, type VocabularyMap } from "./vocabulary.ts";

export interface Configurations {
  summarizer: CanFrame & CanScore;
  /** Whether the summarizer is also asked without the source. */
  empty: boolean;
  lm?: LanguageModel;
  /** Token strings for a language model that fills in a mask: after the mask, and in place of an empty prefix. */
  infilling?: { afterMask: string[]; whenEmpty: string[] };
  /** Another data set's summarizer. */
  other?: CanFrame & CanScore;
}

/** What one configuration predicts at one step. */
export interface Prediction {
  model: Vocabulary;
  /** Over that model's vocabulary. */
  logProbs: Float32Array;
  /** Of the summary's token, if that vocabulary has it. */
  logProb: number | undefined;
  mapping?: VocabularyMap;
}

/** Reduces one step's predictions. It sees the one with the source first, and keeps it to compare the others with. */
export type StepMeasure<Result> = (prediction: Prediction) => Result;

export type AblatedStep<Result> = { full: Result } & Partial<Record<"empty" | "lm" | "other", Result>>;

type Name = keyof AblatedStep<unknown>;

/** For each summary, each step's results. The source is encoded once for all. */
export async function ablate<Result>(
  { summarizer, empty, lm, infilling, other }: Configurations,
  source: ModelInput,
  summaries: readonly Ids[],
  createMeasure: () => StepMeasure<Result>,
  observer: Observer = {},
): Promise<AblatedStep<Result>[][]> {
  const measures = summaries.map((summary) => summary.map(createMeasure));
  const results = summaries.map((summary) => summary.map(() => ({}) as AblatedStep<Result>));

  function measurer(name: Name, model: Vocabulary, mapping?: VocabularyMap) {
    return (logProbs: Float32Array, i: number, step: number): void => {
      const token = mapping ? mapping.toOther[summaries[i][step]] : summaries[i][step];
      const logProb = token < 0 ? undefined : logProbs[token];
      results[i][step][name] = measures[i][step]({ model, logProbs, logProb, mapping });
    };
  }

  function ask(name: Name, model: CanScore, input: ModelInput, mapping?: VocabularyMap): Promise<unknown> {
    const queries = summaries
      .map((summary) => translated(summary, mapping))
      .map(({ tokens, lengths }) => ({ input, summary: tokens, steps: lengths }));
    return model.distributions(queries, measurer(name, model, mapping));
  }

  const progress = startTask(observer, "scoring with and without the source");
  await ask("full", summarizer, source);
  progress(0.5);
  if (empty) await ask("empty", summarizer, summarizer.frame(""));
  if (other) await ask("other", other, other.frame(""), matchVocabularies(summarizer, other));
  if (!lm) return results;

  const mapping = matchVocabularies(summarizer, lm);
  const measure = measurer("lm", lm, mapping);
  const idsOf = (pieces: string[] = []): number[] => pieces.flatMap((piece) => lm.tokenizer.idOf(piece) ?? []);
  const masking = { afterMask: idsOf(infilling?.afterMask), whenEmpty: idsOf(infilling?.whenEmpty) };
  for (const [i, summary] of summaries.entries()) {
    const prefixes = { ...translated(summary, mapping), ...masking };
    const asking = startTask(observer, "asking the language model");
    await lm.continuations(prefixes, (logProbs, step) => measure(logProbs, i, step), asking);
  }
  return results;
}

/** The summary in another model's ids, less any tokens that it lacks, and the length of each step's prefix. */
function translated(summary: Ids, mapping?: VocabularyMap): { tokens: number[]; lengths: number[] } {
  const tokens: number[] = [];
  const lengths = summary.map((token) => {
    const { length } = tokens;
    const id = mapping ? mapping.toOther[token] : token;
    if (id >= 0) tokens.push(id);
    return length;
  });
  return { tokens, lengths };
}
