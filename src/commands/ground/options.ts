import type { Checker } from "../../entailment/checker.ts";
import type { RiskCoefficients } from "../../grounding/risk.ts";
import type { LoadOptions } from "../../models/load.ts";
import type { GenerationOptions } from "../../models/runtime/generation-settings.ts";
import type { Observer } from "../../observer.ts";
import type { OffsetOptions } from "../../records/offsets.ts";
import type { JUDGING } from "../common-options.ts";
import { choice, type Given, model, toggle, unchecked } from "../options.ts";

export const CHECKER = {
  checker: model<Checker>("the entailment model, as a Hub id or a folder, if not the default one"),
};

/** In the library, the model that is passed decides. */
export const METHOD = {
  method: choice("by a checker (the default), or by a summarizer's probabilities", ["entailment", "likelihood"]),
};

export const COEFFICIENTS = {
  coefficients: {
    ...unchecked<RiskCoefficients>("saved by ground fit (default: the ready ones for the model)", "<name-or-file>"),
    open: async (name: string) => (await import("./coefficients.ts")).loadCoefficients(name),
  },
};

export const OPTIONS = {
  ...COEFFICIENTS,
  lm: model("where the coefficients' language model is, if it has moved"),
  generate: toggle("ground a summarizer's own summary even if the record has one"),
};

export interface GroundOptions extends Given<typeof OPTIONS>, GenerationOptions, OffsetOptions, Observer {}

export interface CheckOptions extends GroundOptions, LoadOptions, Given<typeof JUDGING> {
  /** The summarizer that writes a summary where a record has none: a Hub id or a folder. By default bart-large-cnn. */
  model?: string;
}
