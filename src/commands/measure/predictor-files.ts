import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { UsageError } from "../../errors.ts";
import { needsOf } from "../../grounding/model-features.ts";
import { needsModel } from "../../quality/measured-features.ts";
import { METHOD_NAMES } from "../../quality/predictors/methods.ts";
import { PREDICTOR_FORMAT, PREDICTOR_VERSION, type Predictor } from "../../quality/predictors/predictor.ts";
import { MULTI_REFERENCE, PROFILE_NAMES, SENTENCE_RULES } from "../../quality/rouge/settings.ts";
import { storedCount as count, storedEstimate as estimate, readStored } from "../../records/stored.ts";
import { storedIdentity, storedWeights } from "../ground/coefficients.ts";

const READY_FOLDER = fileURLToPath(new URL("../../../assets/predictors", import.meta.url));

const comparison = z.object({ predictor: estimate, rouge2: estimate.optional(), gain: estimate.optional() });

const single = z.object({ feature: z.string(), correlation: estimate, gain: estimate });
const range = z.object({ min: z.number(), max: z.number() });
const metric = z.object({
  models: z
    .record(
      z.string(),
      z.object({
        name: z.string(),
        revision: z.string(),
        configDigest: z.string().optional(),
        precision: z.string().optional(),
      }),
    )
    .optional(),
  settings: z.looseObject({}).optional(),
});

const fields = z.object({
  format: z.literal(PREDICTOR_FORMAT),
  formatVersion: z.literal([1, PREDICTOR_VERSION]),
  method: z.enum(METHOD_NAMES),
  targets: z.array(z.string()).min(1),
  settings: z.strictObject({
    profile: z.enum(PROFILE_NAMES),
    stem: z.boolean(),
    exceptions: z.boolean(),
    removeStopwords: z.boolean(),
    maxWords: count,
    maxBytes: count,
    multiReference: z.enum(MULTI_REFERENCE),
    sentences: z.enum(SENTENCE_RULES),
    jackknife: z.boolean(),
    dropReasoning: z.boolean().optional(),
  }),
  intercept: z.number(),
  weights: z.record(z.string(), z.number()),
  model: storedIdentity.optional(),
  risk: storedWeights.optional(),
  metrics: z.record(z.string(), metric).optional(),
  ranges: z.object({ target: range, features: z.record(z.string(), range) }).optional(),
  trainedOn: z.object({ systems: count, topics: count, summaries: count, credit: z.string().optional() }).optional(),
  heldOut: z.object({ system: comparison, summary: comparison }).optional(),
  bestSingle: z.object({ system: single, summary: single }).optional(),
});

const schema: z.ZodType<Predictor> = fields.superRefine(({ formatVersion, weights, model, risk }, context) => {
  const names = formatVersion > 1 ? Object.keys(weights) : [];
  const needs = needsOf(names);
  const lacks = {
    model: names.some(needsModel) && !model,
    "model.lm": needs.lm && !model?.lm,
    risk: needs.risk && !risk,
  };
  for (const [path, isLacking] of Object.entries(lacks)) {
    if (isLacking) context.addIssue({ code: "custom", path: [path], message: "the weights need it" });
  }
});

/** The names of the predictors that come with the package. */
export function readyPredictors(): string[] {
  return readdirSync(READY_FOLDER).map((file) => basename(file, ".json"));
}

/** Opens a predictor that comes with the package, by name, or a file that `fit` saved. */
export async function loadPredictor(nameOrPath: string): Promise<Predictor> {
  const ready = readyPredictors();
  const path = ready.includes(nameOrPath) ? join(READY_FOLDER, `${nameOrPath}.json`) : nameOrPath;
  if (!existsSync(path)) {
    throw new UsageError(`There is no predictor "${path}". Name a file saved by fit, or one of: ${ready.join(", ")}.`);
  }
  const format = { name: PREDICTOR_FORMAT, version: PREDICTOR_VERSION };
  return readStored(path, { ...format, schema, what: "a predictor", maker: "sumscope fit" });
}
