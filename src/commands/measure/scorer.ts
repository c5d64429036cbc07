import { option, SumscopeError, UsageError } from "../../errors.ts";
import { type Observer, type Warn, warnerOf } from "../../observer.ts";
import { cleanRecord, withoutMarkdown } from "../../quality/cleaning.ts";
import { createFeaturizer, type Features, nouveauRouge } from "../../quality/features.ts";
import { applyPredictor, readsSource } from "../../quality/predictors/apply.ts";
import type { Predictor } from "../../quality/predictors/predictor.ts";
import { watchForPitfalls } from "../../quality/rouge/pitfalls.ts";
import { PROFILES, type Score } from "../../quality/rouge/profiles.ts";
import { createRouge, measureNamed } from "../../quality/rouge/rouge.ts";
import {
  cleaningSignature,
  isLiteral,
  type RougeSettings,
  rougeSettings,
  rougeSignature,
} from "../../quality/rouge/settings.ts";
import {
  countedReferencesOf,
  findReferences,
  type GivenRecord,
  type InputRecord,
  priorReferencesOf,
  referencesOf,
  summaryOf,
  withJoinedTexts,
} from "../../records/record.ts";
import { digestOf } from "../../runs/manifest.ts";
import { VERSION } from "../../version.ts";
import type { Given } from "../options.ts";
import type { MetricOptions, MetricScores, Metrics, ValueScore } from "./metrics/metric.ts";
import type { SCORING } from "./options.ts";

export interface ScoreOptions extends Given<typeof SCORING>, MetricOptions, Pick<Observer, "onWarning"> {}

/** By the name of their metric. Only those that were asked for are present. */
export interface Scores extends Record<"bleu" | "chrf" | "support" | "coverage", ValueScore> {
  [variant: `rouge${string}`]: Score;
  bertscore: Score;
  [name: string]: Partial<Score & ValueScore>;
}

/** What scoring adds to a record. */
export interface Figures {
  scores: Scores;
  features?: Features;
  nouveau?: { N1: number; N2: number };
  /** Null for a summary far from those that the predictor was fitted to. */
  predictions?: Record<string, number | null>;
}

export type ScoredRecord = InputRecord & Figures;

/** What had to be waited for: the metrics besides ROUGE, and the features that need the source. */
export interface Measured {
  scores?: MetricScores;
  /** The features that each predictor uses. */
  byPredictor?: Map<string, Features>;
  /** Those to show. */
  features?: Features;
}

export interface Scorer {
  /** Returns the record with its figures added. `label` names it in warnings. */
  score(record: GivenRecord, label?: string): ScoredRecord;
  /** @internal */
  scoreWith(record: InputRecord, label: string | undefined, measured: Measured): ScoredRecord;
  metrics: string[];
  settings: RougeSettings;
  /** One line to quote beside the scores. */
  signature: string;
}

/**
 * `others` are the metrics besides ROUGE. They are handed in, so that plain ROUGE starts without importing them.
 * With `rougeIsOptional`, a record that has no reference gets its other figures.
 */
export function scorerOf(options: ScoreOptions, others: Metrics, rougeIsOptional = false): Scorer {
  const [settings, warn] = [rougeSettings(options), warnerOf(options)];
  const hasOwn = [...(options.metricColumns ?? []), ...Object.keys(options.customMetrics ?? {})].length > 0;
  const asked = options.metrics ?? (hasOwn ? [] : PROFILES[settings.profile].defaultMetrics);
  const metrics = [...new Set([...asked, ...others.keys()])];
  const variants = metrics.filter((name) => !others.has(name));
  const named = Object.entries(options.predictors ?? {});
  const predictors = named.map(
    ([name, each]) => [name, each, applyPredictor(name, each, warn, isLiteral(settings))] as const,
  );
  const usesFeatures = options.features || options.nouveau;
  const usesRouge = variants.length > 0 || usesFeatures || predictors.length > 0;
  if (!usesRouge && others.size === 0)
    throw new UsageError("There is nothing to score. Name a metric, such as rouge2.");

  const rouge = createRouge(variants, settings);
  const featurize = usesFeatures ? createFeaturizer(settings) : undefined;
  const seesSentences = options.features || variants.some((name) => measureNamed(name, settings.profile).seesSentences);
  const wordingMetrics = [...others].filter(([, each]) => each.comparesWording).map(([name]) => name);
  warnOfRougeSettings(settings, wordingMetrics, warn);
  const asRouge = usesRouge ? { seesSentences } : undefined;
  const watch = usesRouge || wordingMetrics.length > 0 ? watchForPitfalls(settings, asRouge, warn) : undefined;
  const measureOthers = immediately(others, options);

  function measure(record: InputRecord, label: string, measured: Measured): Figures {
    const references =
      (variants.length > 0 && !rougeIsOptional) || options.nouveau ? referencesOf(record) : findReferences(record);
    watch?.([summaryOf(record), ...(references ?? [])], label);

    const rougeScores = references && variants.length > 0 ? rouge(summaryOf(record), countedReferencesOf(record)) : {};
    const result: Figures = { scores: rougeScores as Scores };
    const scores = others.size > 0 ? (measured.scores ?? measureOthers(record, label)) : undefined;
    if (scores) result.scores = only(metrics, { ...rougeScores, ...scores }) as Scores;
    if (!featurize && predictors.length === 0) return result;
    const prose = withoutMarkdown(record, settings);
    const priorReferences = options.nouveau ? priorReferencesOf(prose) : prose.priorReferences;
    const features = featurize?.(summaryOf(prose), findReferences(prose), priorReferences);
    if (features && options.features) result.features = { ...features, ...measured.features };
    if (features && options.nouveau) result.nouveau = nouveauRouge(features);
    if (predictors.length > 0) {
      const predictions = predictors.map(([name, predictor, predict]) => {
        if (readsSource(predictor) && !measured.byPredictor) {
          throw new UsageError(`The predictor ${name} reads the source, which a scorer cannot wait for. Use scoreAll.`);
        }
        return [name, predict(prose, label, { ...scoresByPath(scores), ...measured.byPredictor?.get(name) })];
      });
      result.predictions = Object.fromEntries(predictions);
    }
    return result;
  }

  const signature = [
    ...[...others].flatMap(([name, { signature }]) => (signature ? `${name}:${signature}` : [])),
    usesRouge ? rougeSignature(settings) : cleaningSignature(settings),
    ...named.map(predictorSignature),
    `sumscope:${VERSION}`,
  ].join("|");
  const scoreWith: Scorer["scoreWith"] = (record, label, measured) =>
    withFigures(record, measure(cleanRecord(record, settings), label ?? String(record.id ?? "A record"), measured));
  const score: Scorer["score"] = (record, label) => scoreWith(withJoinedTexts(record), label, {});
  return { score, scoreWith, metrics, settings, signature };
}

/** Measures by those metrics that give their result at once. */
function immediately(metrics: Metrics, options: ScoreOptions): (record: InputRecord, label: string) => MetricScores {
  const created = [...metrics].map(([name, { create }]) => ({ name, measure: create?.(warnerOf(options), options) }));
  return (record, label) =>
    Object.fromEntries(
      created.map(({ name, measure }) => {
        if (!measure)
          throw new UsageError(`The metric ${name} needs a model, which a scorer cannot wait for. Use scoreAll.`);
        return [name, measure(record, label)];
      }),
    );
}

function warnOfRougeSettings(settings: RougeSettings, metrics: string[], warn: Warn): void {
  const setting = (["maxWords", "maxBytes", "removeStopwords", "jackknife"] as const).find((key) => settings[key]);
  if (setting && metrics.length > 0)
    warn(`${option(setting)} applies to ROUGE only, and not to ${metrics.join(" or ")}.`);
}

/** The values of these names, in their order. */
export function only<Value>(names: readonly string[], all: Record<string, Value> = {}): Record<string, Value> {
  return Object.fromEntries(names.map((name) => [name, all[name]]));
}

/** The numbers of some scores by their paths in a record, such as "scores.bleu.value". */
export function scoresByPath(scores: Scores | MetricScores = {}): Features {
  const entries = Object.entries(scores).flatMap(([name, score]) =>
    Object.entries(score ?? {}).map(([part, value]) => [`scores.${name}.${part}`, value]),
  );
  return Object.fromEntries(entries.filter(([, value]) => typeof value === "number"));
}

/** What the record already holds under other names, such as another tool's scores, is kept. */
function withFigures(record: InputRecord, figures: Figures): ScoredRecord {
  const result: InputRecord = { ...record, ...figures };
  for (const field in figures) {
    const earlier = record[field];
    if (earlier === undefined || earlier === null) continue;
    if (typeof earlier !== "object" || Array.isArray(earlier)) {
      throw new SumscopeError(`The record's own "${field}" would be overwritten. Rename that field.`);
    }
    result[field] = { ...earlier, ...figures[field as keyof Figures] };
  }
  const { scores } = result as ScoredRecord;
  // A missing value has displaced any earlier one, and leaves no entry.
  for (const name in scores) if (scores[name] === undefined) delete scores[name];
  return result as ScoredRecord;
}

function predictorSignature([name, { settings, intercept, weights, risk }]: [string, Predictor]): string {
  return `predictor:${name}@${digestOf([rougeSignature(settings), intercept, weights, ...(risk ? [risk] : [])])}`;
}
