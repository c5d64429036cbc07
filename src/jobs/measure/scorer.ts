import { createHash } from "node:crypto";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import { type Observer, type Warn, warnerOf } from "../../observer.ts";
import {
  CONTENT_FEATURES,
  createFeaturizer,
  type Features,
  type Featurizer,
  NOUVEAU_FEATURES,
  nouveauRouge,
  TEXT_FEATURES,
} from "../../quality/features.ts";
import { type Predictor, readsSource } from "../../quality/predictors/predictor.ts";
import { measureNamed } from "../../quality/rouge/metrics.ts";
import { losesMostLetters, watchForPitfalls } from "../../quality/rouge/pitfalls.ts";
import { PROFILES, type Score } from "../../quality/rouge/profiles.ts";
import { createRouge } from "../../quality/rouge/rouge.ts";
import { type RougeSettings, rougeSettings, rougeSignature } from "../../quality/rouge/settings.ts";
import { findReferences, numberAt, priorReferencesOf, referencesOf, summaryOf } from "../../records/fields.ts";
import type { InputRecord } from "../../records/record.ts";
import { VERSION } from "../../version.ts";

export interface ScoreOptions extends Partial<RougeSettings>, Pick<Observer, "onWarning"> {
  /** Default: rouge1, rouge2 and rougeL, and rougeLsum where the profile's rougeL differs from it. */
  metrics?: string[];
  /** Add the content and linguistic features, and the Nouveau features of a record with `priorReferences`. */
  features?: boolean;
  /** Add Nouveau-ROUGE, which needs `priorReferences`. */
  nouveau?: boolean;
  /** Predictors to apply, by the name under which each prediction is to appear. Each uses its own settings. */
  predictors?: Record<string, Predictor>;
}

/** What scoring adds to a record. */
export interface Figures {
  scores: Record<string, Score>;
  features?: Features;
  nouveau?: { N1: number; N2: number };
  predictions?: Record<string, number>;
}

export type ScoredRecord = InputRecord & Figures;

/** A record's features that need its source: those that each predictor uses, and any to show. */
export interface Measured {
  byPredictor: Map<string, Features>;
  features?: Features;
}

export interface Scorer {
  /** Returns the record with its figures added. `label` names it in warnings. */
  score(record: InputRecord, label?: string): ScoredRecord;
  /** @internal */
  scoreWith(record: InputRecord, label: string | undefined, measured: Measured): ScoredRecord;
  metrics: string[];
  settings: RougeSettings;
  /** One line to quote beside the scores. */
  signature: string;
}

/** Makes a scorer. Keep it for many records, since it remembers the stem of every word that it has met. */
export function createScorer(options: ScoreOptions = {}): Scorer {
  const [settings, warn] = [rougeSettings(options), warnerOf(options)];
  const metrics = [...new Set(options.metrics ?? PROFILES[settings.profile].defaultMetrics)];
  const named = Object.entries(options.predictors ?? {});
  const predictors = named.map(([name, each]) => [name, applying(name, each, warn)] as const);
  const usesFeatures = options.features || options.nouveau;
  if (metrics.length === 0 && !usesFeatures && predictors.length === 0) {
    throw new UsageError("There is nothing to score. Name a metric, such as rouge2.");
  }
  const rouge = createRouge(metrics, settings);
  const featurize = usesFeatures ? createFeaturizer(settings) : undefined;
  const seesSentences = options.features || metrics.some((name) => measureNamed(name, settings.profile).seesSentences);
  const watch = watchForPitfalls(settings, seesSentences, warn);

  function measure(record: InputRecord, label?: string, measured?: Measured): Figures {
    const summary = summaryOf(record);
    const references = metrics.length > 0 || options.nouveau ? referencesOf(record) : findReferences(record);
    const priorReferences = options.nouveau ? priorReferencesOf(record) : record.priorReferences;
    watch([summary, ...(references ?? [])], label ?? String(record.id ?? "A record"));

    const result: Figures = { scores: references ? rouge(summary, references) : {} };
    const features = featurize?.(summary, references, priorReferences);
    if (features && options.features) result.features = { ...features, ...measured?.features };
    if (features && options.nouveau) result.nouveau = nouveauRouge(features);
    if (predictors.length > 0) {
      result.predictions = Object.fromEntries(
        predictors.map(([name, apply]) => [name, apply(record, measured?.byPredictor.get(name))]),
      );
    }
    return result;
  }

  const signature = [rougeSignature(settings), ...named.map(predictorSignature), `sumscope:${VERSION}`].join("|");
  const score: Scorer["score"] = (record, label) => withFigures(record, measure(record, label));
  const scoreWith: Scorer["scoreWith"] = (record, label, measured) =>
    withFigures(record, measure(record, label, measured));
  return { score, scoreWith, metrics, settings, signature };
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
  return result as ScoredRecord;
}

function predictorSignature([name, { settings, intercept, weights, risk }]: [string, Predictor]): string {
  const digest = createHash("sha256").update(
    JSON.stringify([rougeSignature(settings), intercept, weights, ...(risk ? [risk] : [])]),
  );
  return `predictor:${name}@${digest.digest("hex").slice(0, 8)}`;
}

function applying(
  name: string,
  predictor: Predictor,
  warn: Warn,
): (record: InputRecord, measured?: Features) => number {
  const { settings, intercept, weights } = predictor;
  const names = Object.keys(weights);
  const featurize = createFeaturizer(settings);
  let watchLetters = settings.profile !== "unicode" && names.some((each) => TEXT_FEATURES.includes(each));
  return (record, measured) => {
    if (readsSource(predictor) && !measured) {
      throw new UsageError(`The predictor ${name} reads the source, which a scorer cannot wait for. Use scoreAll.`);
    }
    if (watchLetters && losesMostLetters(summaryOf(record))) {
      watchLetters = false;
      warn(
        `The predictor ${name} reads only the letters A to Z. ` +
          `For this text, fit one with ${option("profile", "unicode")}.`,
      );
    }
    return featureValues(record, names, featurize, measured).reduce((total: number, value, i) => {
      if (value !== undefined) return total + weights[names[i]] * value;
      throw new SumscopeError(`The predictor needs a number in the field "${names[i]}". Add it to the record.`);
    }, intercept);
  };
}

/** Works out Sumscope's own features from the record's texts, and looks up any name that was not `measured` as a field. */
export function featureValues(
  record: InputRecord,
  names: string[],
  featurize: Featurizer,
  measured: Features = {},
): (number | undefined)[] {
  const needs = (kind: string[]): boolean => names.some((name) => kind.includes(name));
  const fromText = needs(TEXT_FEATURES)
    ? featurize(
        summaryOf(record),
        needs(CONTENT_FEATURES) ? referencesOf(record) : undefined,
        needs(NOUVEAU_FEATURES) ? priorReferencesOf(record) : undefined,
      )
    : {};
  return names.map((name) => {
    if (TEXT_FEATURES.includes(name)) return fromText[name];
    return Object.hasOwn(measured, name) ? measured[name] : numberAt(record, name);
  });
}
