import type { RougeSettings } from "../rouge/settings.ts";
import type { BestSingle, HeldOut } from "./held-out.ts";
import type { MethodName } from "./methods.ts";

export const PREDICTOR_FORMAT = "sumscope-predictor";
/** Version 2 adds the features that need the source. A predictor without them is still written as version 1. */
export const PREDICTOR_VERSION = 2;

/** The summarizer whose features were fitted, and the language model that went with it, if any. */
export interface FittedFor {
  name: string;
  revision: string;
  prompt: string;
  lm?: string;
}

export interface Range {
  min: number;
  max: number;
}

/** A linear model of a human score. It is saved as JSON just as it stands. */
export interface Predictor {
  format: typeof PREDICTOR_FORMAT;
  formatVersion: 1 | typeof PREDICTOR_VERSION;
  method: MethodName;
  /** The human score that it predicts, and then any others that canonical correlation drew on. */
  targets: string[];
  /** How its features are worked out from text. */
  settings: RougeSettings;
  intercept: number;
  /** By feature. A name that is not one of Sumscope's features is a path to a number in the record. */
  weights: Record<string, number>;
  /** If any feature needs a model. */
  model?: FittedFor;
  /** If any feature is a risk: the coefficients behind it. */
  risk?: { intercept: number; weights: Record<string, number> };
  /** The metrics that `fit` worked out for its features, which `score` then works out too. */
  metrics?: Record<
    string,
    { models?: Record<string, { name: string; revision: string; precision?: string }>; settings?: object }
  >;
  /** Over the single summaries that it was fitted on. */
  ranges?: { target: Range; features: Record<string, Range> };
  trainedOn?: { systems: number; topics: number; summaries: number; credit?: string };
  heldOut?: HeldOut;
  bestSingle?: BestSingle;
}
