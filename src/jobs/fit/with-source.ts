// `fit`, with features that need the source and perhaps a model.
import { option, UsageError } from "../../errors.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { isMeasured, needsModel } from "../../quality/measured-features.ts";
import { summaryOf } from "../../records/fields.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { prepareExtractor, requestFeatures } from "../measure/extractor.ts";
import { mapRecords } from "../run/all-records.ts";
import type { Load } from "../run/task.ts";
import { type Fit, type FitOptions, fit, fitMeasured, prepareFit } from "./fit.ts";
import { kindOf, planFit } from "./plan.ts";

export interface FitWithSourceOptions extends FitOptions {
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
export async function fitLoading(records: readonly InputRecord[], options: FitOptions, load?: Load): Promise<Fit> {
  const all = [...records, ...(options.selection ?? [])];
  const { readsSource, recipe, kind } = planFit(all, options);
  const needed = readsSource ? recipe.features.find(needsModel) : undefined;
  if (load && !needed)
    throw new UsageError(`None of these features uses a model. Add ${option("features", ["all", "source", "model"])}.`);
  if (!load && needed)
    throw new UsageError(`The feature ${needed} needs a summarizer. Name one with ${option("model")}.`);
  if (!readsSource) return fit(records, options);

  const blank = Object.fromEntries(recipe.features.filter(isMeasured).map((name) => [name, 0]));
  prepareFit(records, { ...options, onWarning() {} }, { of: () => blank });
  const used = all.filter((record) => kindOf(record) === kind);
  mapRecords(used, (record) => [sourceOf(record), summaryOf(record)]);

  const model = await load?.();
  const request = await requestFeatures(recipe.features, model, options);
  const { extractAll, identity } = await prepareExtractor([request], model, options);
  const rows = await extractAll(used, options);
  const measured = new Map(used.map((record, i) => [record, rows[i][0]]));
  return fitMeasured(records, options, { of: (record) => measured.get(record), model: identity, risk: request.risk });
}
