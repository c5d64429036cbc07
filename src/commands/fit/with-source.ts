// `fit`, with features that have to be waited for: those that need the source or a model, and the metrics of `score`.
import { option, UsageError } from "../../errors.ts";
import { isMeasured, needsModel } from "../../grounding/model-features.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { cleanRecord, withoutMarkdown } from "../../quality/cleaning.ts";
import type { Features } from "../../quality/features.ts";
import { rougeSettings } from "../../quality/rouge/settings.ts";
import { mapRecords, placeOf } from "../../records/all-records.ts";
import { type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";
import { prepareExtractor, requestFeatures } from "../measure/extractor.ts";
import type { ModelMetricOptions } from "../measure/metrics/metric.ts";
import { chooseMetrics } from "../measure/metrics/table.ts";
import { type Fit, type FitOptions, fit, fitMeasured, prepareFit } from "./fit.ts";
import { measureAll } from "./metrics.ts";
import { kindOf, planFit } from "./plan.ts";

export interface FitWithSourceOptions extends FitOptions, ModelMetricOptions {
  /** For the features whose names start with "model.". */
  model?: Summarizer;
  /** A pre-trained language model with the summarizer's vocabulary. By default, none. */
  lm?: string;
}

/** As `fit`, which cannot wait for a model. Each source is encoded once for all its summaries. */
export function fitWithSource(
  records: readonly InputRecord[],
  { model, ...options }: FitWithSourceOptions,
): Promise<Fit> {
  return fitLoading(records, options, model && (async () => model));
}

/** The model is loaded only once the records are known to allow a fit. */
export async function fitLoading(
  records: readonly InputRecord[],
  options: FitOptions & ModelMetricOptions,
  load?: () => Promise<Summarizer>,
): Promise<Fit> {
  const all = [...records, ...(options.selection ?? [])];
  const { readsSource, recipe, kind, metrics: lacking } = planFit(all, options);
  const metrics = chooseMetrics({ ...options, metrics: lacking });
  const needed = readsSource ? recipe.features.find(needsModel) : undefined;
  if (load && !needed)
    throw new UsageError(
      `None of these features uses a summarizer. Add ${option("features", ["all", "source", "model"])}.`,
    );
  if (!load && needed)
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
  const model = await load?.();
  const request = await requestFeatures(readsSource ? recipe.features : [], model, options);
  const { extractAll, identity } = await prepareExtractor([request], model, options);
  const prose = cleaned.map((record) => withoutMarkdown(record, settings));
  const fromSource = readsSource ? await extractAll(prose, options) : [];
  const scored = await measureAll(metrics, cleaned, (i) => placeOf(used[i], used), options);
  const measured = new Map(
    used.map((record, i): [InputRecord, Features] => [record, { ...fromSource[i]?.[0], ...scored.rows[i] }]),
  );
  const measurements = { model: identity, risk: request.risk, metrics: scored.metrics };
  return fitMeasured(records, options, { of: (record) => measured.get(record), ...measurements });
}
