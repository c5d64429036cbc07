import type { Summarizer } from "../../models/summarizer.ts";
import type { Input } from "../../records/read.ts";
import type { Outcome } from "../../runs/outcome.ts";
import { chooseMetrics } from "../measure/metrics/table.ts";
import type { ScoredRecord, ScoreOptions } from "../measure/scorer.ts";
import { type BatchOptions, runBatch } from "../run/batch.ts";
import type { CorpusOptions } from "./corpus.ts";
import { scoreTask } from "./task.ts";

export interface ModelScoreOptions {
  /** For predictors that were fitted with one. With `features`, it adds those that need the source or a model. */
  model?: Summarizer;
  /** A language model for those features, or where a predictor's is, if not under the name that it gives. */
  lm?: string;
}

/** Scores each record of an input in turn. A record that fails yields its error, and the rest go on. */
export function scoreAll(
  input: Input,
  { model, ...options }: ScoreOptions & ModelScoreOptions & CorpusOptions & BatchOptions = {},
): AsyncGenerator<Outcome<ScoredRecord>> {
  const task = scoreTask(options, chooseMetrics(options), options.out !== undefined, model && (async () => model));
  return runBatch(input, task, options);
}
