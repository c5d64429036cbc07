import { join } from "node:path";
import { option, UsageError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import { cleanRecord } from "../../quality/cleaning.ts";
import { readsSource } from "../../quality/predictors/apply.ts";
import type { Predictor } from "../../quality/predictors/predictor.ts";
import type { CorpusReport } from "../../quality/verdict.ts";
import { findReferences, referencesOf, sourceOf, summaryOf } from "../../records/record.ts";
import type { RunDescription } from "../../runs/manifest.ts";
import type { Task } from "../../runs/task.ts";
import { saveStored } from "../../runs/write-whole.ts";
import type { Metrics } from "../measure/metrics/metric.ts";
import { OWN_METRICS } from "../measure/options.ts";
import { type Figures, only, type ScoredRecord, type ScoreOptions, scorerOf } from "../measure/scorer.ts";
import type { ModelChoices, Models } from "../models.ts";
import { settingsOf } from "../options.ts";
import { type Corpus, type CorpusOptions, corpusOf } from "./corpus.ts";

export type SignedCorpus = CorpusReport & {
  signature: string;
  /** What the report ranks systems by, if not F1. It changes no result, so it is no setting of the run. */
  statistic?: string;
};

/** `others` are the metrics besides ROUGE. `corpus` gives the means so far, if `withCorpus` asks for them to be kept. */
export function scoreTask(
  options: ScoreOptions & CorpusOptions & Observer & Pick<ModelChoices, "model"> & { lm?: string; statistic?: string },
  others: Metrics,
  withCorpus: boolean,
  models: Models,
): Task<ScoredRecord> & { corpus(): SignedCorpus } {
  const { features = false, nouveau = false, predictors = {}, statistic = "f1" } = options;
  const fitted = fittedModelOf(predictors, options.model);
  const load = (options.model ?? fitted) === undefined ? undefined : () => models.summarizer(fitted);
  if (!load && options.lm !== undefined)
    throw new UsageError(`${option("lm")} goes with a summarizer. Add ${option("model")}.`);
  const usesModel = features || Object.values(predictors).some(({ model }) => model);
  if (load && !usesModel) {
    throw new UsageError(`Nothing here uses a summarizer. Add ${option("features")}, or leave out ${option("model")}.`);
  }
  const needsSource = load !== undefined || Object.values(predictors).some(readsSource);
  const besides = [...others.values()];
  const waits = needsSource || besides.some((metric) => metric.load);
  // Whoever scores by the source may well have no references.
  const rougeIsOptional =
    options.metrics === undefined && (needsSource || Object.values(predictors).some(({ metrics }) => metrics));
  const scorer = scorerOf(options, others, rougeIsOptional);
  const { metrics, signature } = scorer;
  const hasRouge = metrics.length > others.size;
  const needsSummary = hasRouge || features || nouveau || Object.keys(predictors).length > 0;
  const applied = Object.fromEntries(Object.entries(predictors).map(([name, each]) => [name, inManifest(each)]));
  const own = Object.entries(settingsOf(OWN_METRICS, options)).filter(([, names]) => names.length > 0);
  const settings = { ...scorer.settings, metrics, features, nouveau, predictors: applied, ...Object.fromEntries(own) };
  let mayAdvise = (hasRouge && !rougeIsOptional) || besides.some((metric) => metric.comparesWording);
  const corpus = withCorpus ? corpusOf(options, others) : undefined;
  let description: RunDescription = { command: "score", settings, signature };
  let report: SignedCorpus | undefined;
  const signed = (): SignedCorpus => (report ??= { signature: description.signature, ...(corpus as Corpus).report() });
  return {
    quick: !load && !besides.some((metric) => metric.load),
    readsTwice: besides.some((metric) => metric.readsTwice?.(options)),
    textField: "summary",
    check(record) {
      if (needsSummary) summaryOf(record);
      if (needsSource) sourceOf(record);
      if (mayAdvise && !findReferences(record)) {
        mayAdvise = false;
        options.onNote?.(
          `Without references, ${option("metrics", ["support", "coverage"])} scores a summary by its source, and ` +
            `${option("metricColumns", "NAME")} compares systems by a column of your own.`,
        );
      }
      // A missing reference is found before a model has loaded, or worked, in vain.
      if (waits && hasRouge && !rougeIsOptional) referencesOf(record);
      for (const metric of besides) metric.check(record, options);
    },
    corpus: signed,
    async start(wholeInput) {
      const setup = { scorer, description, options, others, models, wholeInput, needsSource, model: await load?.() };
      // Imported only when needed, so that plain scoring starts quickly.
      const job = waits
        ? await (await import("./with-models.ts")).startWithModels(setup)
        : { description, work: scorer.score };
      description = job.description;
      return {
        ...job,
        gather: (record) =>
          corpus?.add(cleanRecord(record, scorer.settings) as ScoredRecord, figuresIn(record, settings)),
        save: (folder) =>
          saveStored({ ...signed(), ...(statistic !== "f1" && { statistic }) }, join(folder, "corpus.json")),
      };
    },
  };
}

/** The summarizer that the predictors were fitted with. If one is named, its prompt alone is of use. */
function fittedModelOf(predictors: Record<string, Predictor>, named: unknown): Predictor["model"] {
  const fitted = Object.values(predictors).flatMap((predictor) => predictor.model ?? []);
  if (named !== undefined) return fitted.find(({ name }) => name === named);
  const names = [...new Set(fitted.map(({ name }) => name))];
  if (names.length < 2) return fitted[0];
  throw new UsageError(
    `One run takes one summarizer, but the predictors need ${names.join(" and ")}. Score in two runs.`,
  );
}

/** Without what changes no prediction. */
function inManifest({ ranges, bestSingle, ...predictor }: Predictor): Predictor {
  return predictor;
}

/** This run's figures, without those that the record brought with it. */
export function figuresIn(
  record: ScoredRecord,
  { metrics = [], features, nouveau, predictors = {} }: ScoreOptions,
): Figures {
  return {
    scores: only(metrics, record.scores) as Figures["scores"],
    features: features ? record.features : undefined,
    nouveau: nouveau ? record.nouveau : undefined,
    predictions: only(Object.keys(predictors), record.predictions),
  };
}
