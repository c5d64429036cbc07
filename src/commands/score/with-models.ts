// `score`'s work on one record, when a metric or a feature has to be waited for.

import { isMeasured, LM_FEATURES, MODEL_FEATURES } from "../../grounding/model-features.ts";
import { SOURCE_FEATURES } from "../../grounding/source-features.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { labelled, type Observer, warn } from "../../observer.ts";
import { cleanRecord, withoutMarkdown } from "../../quality/cleaning.ts";
import { readsSource } from "../../quality/predictors/apply.ts";
import type { InputRecord } from "../../records/record.ts";
import type { WholeInput } from "../../records/whole-input.ts";
import { differenceBetween, flatten, namesOf, type RunDescription } from "../../runs/manifest.ts";
import type { Job } from "../../runs/task.ts";
import { mismatchOf } from "../ground/coefficients.ts";
import { type FeatureRequest, prepareExtractor, requestFeatures } from "../measure/extractor.ts";
import { type Findings, type LoadedMetrics, loadMetrics, type Metrics } from "../measure/metrics/metric.ts";
import type { Measured, ScoredRecord, ScoreOptions, Scorer } from "../measure/scorer.ts";
import { inputSettingsOf, type Models } from "../models.ts";

/** The field in which a record takes the first pass's findings to wherever it is worked on. No result keeps it. */
const FINDINGS = "sumscope:firstPass";

interface Setup {
  scorer: Scorer;
  /** Of the run without its models. */
  description: RunDescription;
  options: ScoreOptions & Observer & { lm?: string };
  others: Metrics;
  models: Models;
  /** A worker has none. */
  wholeInput?: WholeInput;
  /** Whether any feature needs the source, and the summarizer that some may. */
  needsSource: boolean;
  model?: Summarizer;
}

export async function startWithModels(setup: Setup): Promise<Job<ScoredRecord>> {
  const { scorer, options, others, models, wholeInput } = setup;
  const fromSource = setup.needsSource ? await sourceFeatures(setup) : undefined;
  const clean = (record: InputRecord): InputRecord => cleanRecord(record, scorer.settings);
  async function* cleanedInput(): AsyncGenerator<InputRecord> {
    for await (const record of wholeInput?.() ?? []) yield clean(record);
  }
  const loaded = await loadMetrics(others, { options, models, records: cleanedInput });
  return {
    description: describe(fromSource?.description ?? setup.description, loaded, options),
    preview: (record) => loaded.lookUp && { ...record, [FINDINGS]: loaded.lookUp(clean(record)) },
    expect: loaded.expect && ((record) => loaded.expect?.(clean(record))),
    async work({ [FINDINGS]: findings, ...record }, label = "A record") {
      const cleaned = clean(record);
      const scores = await loaded.measure(cleaned, label, findings as Findings | undefined);
      const features = await fromSource?.work(withoutMarkdown(cleaned, scorer.settings), label);
      return scorer.scoreWith(record, label, { scores, ...features });
    },
  };
}

function describe(earlier: RunDescription, { byName }: LoadedMetrics, options: Setup["options"]): RunDescription {
  const loaded = [...byName].filter(([, { models, settings }]) => models || settings);
  if (loaded.length === 0) return earlier;
  const models = Object.assign({}, ...loaded.map(([, metric]) => metric.models));
  const signatures = loaded.flatMap(([name, { signature, settings = {} }]) =>
    (signature ? [signature] : flatten(settings)).map((part) => `${name}:${part}`),
  );
  const notes = mismatches(byName, options);
  for (const caveat of notes) warn(options, caveat);
  return {
    ...earlier,
    signature: [...namesOf(models), ...signatures, earlier.signature].join("|"),
    settings: { ...earlier.settings, ...Object.fromEntries(loaded.map(([name, { settings }]) => [name, settings])) },
    models: { ...earlier.models, ...models },
    notes: [...(earlier.notes ?? []), ...loaded.flatMap(([, metric]) => metric.notes ?? []), ...notes],
  };
}

function mismatches(byName: LoadedMetrics["byName"], { predictors = {} }: ScoreOptions): string[] {
  return Object.entries(predictors).flatMap(([name, { metrics = {} }]) =>
    Object.entries(metrics).flatMap(([metric, fitted]) => {
      const difference = differenceBetween(fitted, byName.get(metric) ?? {});
      return difference
        ? `When the predictor ${name} was fitted on ${metric}, ${difference}. Its predictions may be far off.`
        : [];
    }),
  );
}

/** The features that `score` shows, or that its predictors use, which need the source. */
async function sourceFeatures(setup: Setup): Promise<Pick<Job<Measured>, "description" | "work">> {
  const { description, model, options } = setup;
  const predictors = Object.entries(options.predictors ?? {}).filter(([, predictor]) => readsSource(predictor));
  const notes: string[] = [];
  const requests = predictors.map(([name, { weights, risk, model: fitted }]): FeatureRequest => {
    const lm = fitted?.lm && (options.lm ?? fitted.lm);
    const mismatch = fitted && model && mismatchOf(fitted, model, lm);
    if (mismatch) notes.push(`The predictor ${name} was fitted for ${mismatch}. Its predictions may be far off.`);
    return { names: Object.keys(weights).filter(isMeasured), lm, risk };
  });
  for (const caveat of notes) warn(options, caveat);
  if (model && options.features) {
    const names = [...SOURCE_FEATURES, ...MODEL_FEATURES, ...(options.lm === undefined ? [] : LM_FEATURES)];
    requests.push(await requestFeatures(names, model, options));
  }
  const { extract, models } = await prepareExtractor(requests, model, options);
  async function work(record: InputRecord, label?: string): Promise<Measured> {
    const measured = await extract(record, labelled(options, label));
    const byPredictor = new Map(predictors.map(([name], i) => [name, measured[i]]));
    return { byPredictor, features: measured[predictors.length] };
  }
  if (!models || !model) return { description, work };
  const { prompt, ...input } = inputSettingsOf(model);
  const named = [...namesOf(models), `prompt:${JSON.stringify(prompt)}`, ...flatten(input), description.signature];
  const settings = { ...description.settings, prompt, ...input };
  return { description: { ...description, signature: named.join("|"), settings, models, notes }, work };
}
