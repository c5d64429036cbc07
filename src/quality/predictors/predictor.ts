// A predictor: a linear model of a human score. It is saved as JSON just as it stands.
import { z } from "zod";
import { storedCount as count, storedEstimate as estimate } from "../../records/stored.ts";
import { MULTI_REFERENCE, PROFILE_NAMES, SENTENCE_RULES } from "../rouge/settings.ts";
import { METHOD_NAMES } from "./methods.ts";

export const PREDICTOR_FORMAT = "sumscope-predictor";
/** Version 2 adds the features that need the source. A predictor without them is still written as version 1. */
export const PREDICTOR_VERSION = 2;

const named = z.object({ name: z.string(), revision: z.string() });
const weights = z.record(z.string(), z.number());
const range = z.object({ min: z.number(), max: z.number() });

/** The summarizer whose features were fitted, and the language model that went with it, if any. */
export const storedIdentity = named.extend({ prompt: z.string(), lm: z.string().optional() });
const modelOfMetric = named.extend({ configDigest: z.string().optional(), precision: z.string().optional() });

/** Pearson correlations with the human score, and the gain on the same resamples. ROUGE-2 needs references. */
const comparison = z.object({ predictor: estimate, rouge2: estimate.optional(), gain: estimate.optional() });
/** The same for the one feature that did best on what each fit saw. `feature` is the one chosen most often. */
const single = z.object({ feature: z.string(), correlation: estimate, gain: estimate });

export const storedPredictor = z.object({
  format: z.literal(PREDICTOR_FORMAT),
  formatVersion: z.literal([1, PREDICTOR_VERSION]),
  method: z.enum(METHOD_NAMES),
  /** The human score that it predicts, and then any others that canonical correlation drew on. */
  targets: z.array(z.string()).min(1),
  /** How its features are worked out from text. */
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
  /** By feature. A name that is not one of Sumscope's features is a path to a number in the record. */
  weights,
  /** If any feature needs a model. */
  model: storedIdentity.optional(),
  /** If any feature is a risk: the coefficients behind it. */
  risk: z.object({ intercept: z.number(), weights }).optional(),
  /** The metrics that `fit` worked out for its features, which `score` then works out too. */
  metrics: z
    .record(
      z.string(),
      z.object({ models: z.record(z.string(), modelOfMetric), settings: z.looseObject({}) }).partial(),
    )
    .optional(),
  /** Over the single summaries that it was fitted on. */
  ranges: z.object({ target: range, features: z.record(z.string(), range) }).optional(),
  trainedOn: z.object({ systems: count, topics: count, summaries: count, credit: z.string().optional() }).optional(),
  heldOut: z.object({ system: comparison, summary: comparison }).optional(),
  bestSingle: z.object({ system: single, summary: single }).optional(),
});

export type Predictor = z.infer<typeof storedPredictor>;
export type FittedFor = z.infer<typeof storedIdentity>;
export type Range = z.infer<typeof range>;
export type Comparison = z.infer<typeof comparison>;
export type HeldOut = NonNullable<Predictor["heldOut"]>;
