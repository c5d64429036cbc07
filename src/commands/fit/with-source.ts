// `fit`, with features that have to be waited for: those that need the source or a model, and the metrics of `score`.
import { failAt, option, UsageError } from "../../errors.ts";
import { isMeasured, needsModel } from "../../grounding/model-features.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { startTask } from "../../observer.ts";
import { cleanRecord, withoutMarkdown } from "../../quality/cleaning.ts";
import type { Features } from "../../quality/features.ts";
import { rougeSettings } from "../../quality/rouge/settings.ts";
import { mapRecords, placeOf } from "../../records/all-records.ts";
import { type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";
import { prepareExtractor, requestFeatures } from "../measure/extractor.ts";
import { loadMetrics, type ModelMetricOptions } from "../measure/metrics/metric.ts";
import { chooseMetrics } from "../measure/metrics/table.ts";
import { scoresByPath } from "../measure/scorer.ts";
import { modelsOf } from "../models.ts";
import type { Measurements } from "./examples.ts";
import { type Fit, type FitOptions, fit, fitMeasured, prepareFit } from "./fit.ts";
import { kindOf, planFit } from "./plan.ts";

export interface FitWithSourceOptions extends FitOptions, ModelMetricOptions {
  /** For the features whose names start with "model.". One that is named is loaded once the records allow a fit. */
  model?: string | Summarizer;
  /** A pre-trained language model with the summarizer's vocabulary. By default, none. */
  lm?: string;
}

/** As `fit`, which cannot wait for a model. Each source is encoded once for all its summaries. */
export async function fitWithSource(records: readonly InputRecord[], options: FitWithSourceOptions): Promise<Fit> {
  const all = [...records, ...(options.selection ?? [])];
  const { readsSource, recipe, kind, metrics: lacking } = planFit(all, options);
  const metrics = chooseMetrics({ ...options, metrics: lacking });
  const needed = readsSource ? recipe.features.find(needsModel) : undefined;
  const wanted = option("features", ["all", "source", "model"]);
  if (options.model && !needed) throw new UsageError(`None of these features uses a summarizer. Add ${wanted}.`);
  if (!options.model && needed)
    throw new UsageError(`The feature ${needed} needs a summarizer. Name one with ${option("model")}.`);
  if (!readsSource && metrics.size === 0) return fit(records, options);

  const isWorkedOut = (name: string): boolean =>
    isMeasured(name) || lacking.some((each) => name.startsWith(`scores.${each}.`));
  const blank = Object.fromEntries(recipe.features.filter(isWorkedOut).map((name) => [name, 0]));
  prepareFit(records, { ...options, onWarning() {} }, { of: () => blank });
  const used = all.filter((record) => kindOf(record) === kind);
  const checks = [...(readsSource ? [sourceOf, summaryOf] : []), ...[...metrics.values()].map(({ check }) => check)];
  mapRecords(used, (record) => checks.map((check) => check(record, options)));

  const settings = rougeSettings(options);
  const cleaned = used.map((record) => cleanRecord(record, settings));
  const models = modelsOf(options);
  try {
    const model = needed ? await models.summarizer() : undefined;
    const request = await requestFeatures(readsSource ? recipe.features : [], model, options);
    const { extractAll, identity } = await prepareExtractor([request], model, options);
    const prose = readsSource ? cleaned.map((record) => withoutMarkdown(record, settings)) : [];
    const fromSource = await extractAll(prose, options);
    const measured = new Map(used.map((record, i): [InputRecord, Features] => [record, { ...fromSource[i]?.[0] }]));
    const measurements: Measurements = { of: (record) => measured.get(record), model: identity, risk: request.risk };
    if (metrics.size === 0) return fitMeasured(records, options, measurements);

    const { byName, expect, lookUp, measure } = await loadMetrics(metrics, { options, models, records: () => cleaned });
    const progress = startTask(options, `scoring by ${[...metrics.keys()].join(", ")}`);
    for (const record of cleaned) expect?.(record);
    for (const [i, record] of used.entries()) {
      const place = placeOf(record, used);
      const scores = await measure(cleaned[i], place, lookUp?.(cleaned[i])).catch((error) => failAt(place, error));
      measured.set(record, { ...measured.get(record), ...scoresByPath(scores) });
      progress((i + 1) / used.length);
    }
    const described = [...byName].map(([name, { models, settings }]) => [name, { models, settings }]);
    return fitMeasured(records, options, { ...measurements, metrics: Object.fromEntries(described) });
  } finally {
    await models.dispose();
  }
}
