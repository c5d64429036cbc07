// The features that `score` shows, or that its predictors use, which need the source.

import { isMeasured, LM_FEATURES, MODEL_FEATURES } from "../../grounding/model-features.ts";
import { SOURCE_FEATURES } from "../../grounding/source-features.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { labelled, type Observer, warn } from "../../observer.ts";
import { readsSource } from "../../quality/predictors/apply.ts";
import type { InputRecord } from "../../records/record.ts";
import { flatten, namesOf, type RunDescription } from "../../runs/manifest.ts";
import { mismatchOf } from "../ground/coefficients.ts";
import { type FeatureRequest, prepareExtractor, requestFeatures } from "../measure/extractor.ts";
import type { Measured, ScoreOptions } from "../measure/scorer.ts";

export async function sourceFeatures(
  description: RunDescription,
  model: Summarizer | undefined,
  options: ScoreOptions & Observer & { lm?: string },
): Promise<{ description: RunDescription; measure(record: InputRecord, label?: string): Promise<Measured> }> {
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
  const { prompt, maxSourceTokens, languages = {} } = model ?? {};
  return {
    description: models
      ? {
          ...description,
          signature: [
            ...namesOf(models),
            `prompt:${JSON.stringify(prompt)}`,
            `maxSourceTokens:${maxSourceTokens}`,
            ...flatten(languages),
            description.signature,
          ].join("|"),
          settings: { ...description.settings, prompt, maxSourceTokens, ...languages },
          models,
          notes,
        }
      : description,
    async measure(record, label) {
      const measured = await extract(record, labelled(options, label));
      const byPredictor = new Map(predictors.map(([name], i) => [name, measured[i]]));
      return { byPredictor, features: measured[predictors.length] };
    },
  };
}
