import { join } from "node:path";
import { option, UsageError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import { readsSource } from "../../quality/predictors/predictor.ts";
import { summaryOf } from "../../records/fields.ts";
import { sourceOf } from "../../records/record.ts";
import type { RunDescription } from "../../runs/manifest.ts";
import type { Run } from "../../runs/open-run.ts";
import { writeWhole } from "../../runs/write-whole.ts";
import { createScorer, type Figures, type ScoredRecord, type ScoreOptions } from "../measure/scorer.ts";
import { type BatchTask, type Load, recipeOf } from "../run/task.ts";
import { type CorpusOptions, type CorpusReport, createCorpus } from "./corpus.ts";

export type SignedCorpus = CorpusReport & { signature: string };

/** For a worker, which keeps no means, and loads a model only if the run names one. */
export function createTask(load: Load, options: ScoreOptions): BatchTask<ScoredRecord> {
  return scoreTask(options, false, "model" in options ? load : undefined);
}

/** `corpus` gives the means of the results so far, if `withCorpus` asks for them to be kept. */
export function scoreTask(
  options: ScoreOptions & CorpusOptions & Observer & { lm?: string },
  withCorpus: boolean,
  load?: Load,
): BatchTask<ScoredRecord> & { corpus(): SignedCorpus } {
  const { features = false, nouveau = false, predictors = {} } = options;
  const usesModel = features || Object.values(predictors).some(({ model }) => model);
  if (load && !usesModel)
    throw new UsageError(`Nothing here uses a model. Add ${option("features")}, or leave out ${option("model")}.`);
  const needsSource = load !== undefined || Object.values(predictors).some(readsSource);
  // Whoever scores by the source may well have no references.
  const scorer = createScorer({ ...options, metrics: options.metrics ?? (needsSource ? [] : undefined) });
  const { metrics, signature } = scorer;
  const settings = { ...scorer.settings, metrics, features, nouveau, predictors };
  const corpus = createCorpus(options);
  let description: RunDescription = { command: "score", settings, signature };
  let report: SignedCorpus | undefined;
  const signed = (): SignedCorpus => (report ??= { signature: description.signature, ...corpus.report() });
  return {
    quick: !load,
    textField: "summary",
    recipe: recipeOf("score", options),
    check: (record) => [summaryOf(record), needsSource && sourceOf(record)],
    corpus: signed,
    async start() {
      // Imported only when needed, so that plain scoring starts quickly.
      const withSource = needsSource
        ? await (await import("./with-source.ts")).scoringWithSource(scorer, description, await load?.(), options)
        : undefined;
      description = withSource?.description ?? description;
      return {
        description,
        work: withSource?.work ?? scorer.score,
        gather: withCorpus ? (record) => corpus.add(record, figuresIn(record, settings)) : undefined,
        save: (folder) => saveCorpus(folder, signed()),
      };
    },
  };
}

/** Works out the means of a run that was merged, as its first shard's were. */
export async function saveMergedCorpus(run: Run, shard: Run): Promise<void> {
  const { resamples, confidence, seed, baseline } = (shard.analysis("corpus") ?? {}) as Partial<CorpusReport>;
  const corpus = createCorpus({ resamples, confidence, seed, baseline: baseline ?? undefined });
  for await (const { value } of run.results()) {
    corpus.add(value as ScoredRecord, figuresIn(value as ScoredRecord, run.manifest.settings));
  }
  saveCorpus(run.folder, { signature: run.manifest.signature, ...corpus.report() });
}

function saveCorpus(folder: string, corpus: SignedCorpus): void {
  writeWhole(join(folder, "corpus.json"), `${JSON.stringify(corpus, null, 2)}\n`);
}

/** This run's figures, without those that the record brought with it. */
function figuresIn(record: ScoredRecord, { metrics = [], features, nouveau, predictors = {} }: ScoreOptions): Figures {
  const only = <Value>(names: string[], all: Record<string, Value> = {}): Record<string, Value> =>
    Object.fromEntries(names.map((name) => [name, all[name]]));
  return {
    scores: only(metrics, record.scores),
    features: features ? record.features : undefined,
    nouveau: nouveau ? record.nouveau : undefined,
    predictions: only(Object.keys(predictors), record.predictions),
  };
}
