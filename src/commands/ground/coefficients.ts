// The files of risk coefficients, and the choice among them.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import type { Checker } from "../../entailment/checker.ts";
import { UsageError } from "../../errors.ts";
import {
  CHECKER_COEFFICIENTS_VERSION,
  type CheckerCoefficients,
  isFeature,
  isForChecker,
} from "../../grounding/by-checker/heads.ts";
import { COEFFICIENTS_FORMAT, COEFFICIENTS_VERSION, type RiskCoefficients } from "../../grounding/risk.ts";
import { isWordFeature, needsLm } from "../../grounding/word-features.ts";
import type { Model } from "../../models/capabilities.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type FittedFor, storedIdentity } from "../../quality/predictors/predictor.ts";
import { checked, readStored, storedCount, storedEstimate } from "../../records/stored.ts";

const READY_FOLDER = fileURLToPath(new URL("../../../assets/risk", import.meta.url));
/** They need no language model, so they go with any summarizer. */
const FALLBACK = "t5-small";

function weightsSchema(
  isKnown: (feature: string) => boolean,
): z.ZodObject<{ intercept: z.ZodNumber; weights: z.ZodType<Record<string, number>> }> {
  const weights = z.record(z.string(), z.number()).superRefine((given, context) => {
    const unknown = Object.keys(given).find((name) => !isKnown(name));
    if (unknown !== undefined) context.addIssue({ code: "custom", message: `there is no feature named ${unknown}` });
  });
  return z.object({ intercept: z.number(), weights });
}

export const storedWeights = weightsSchema(isWordFeature);

const shared = {
  format: z.literal(COEFFICIENTS_FORMAT),
  model: storedIdentity,
  trainedOn: z
    .object({
      sources: storedCount,
      summaries: storedCount,
      words: storedCount,
      unsupported: storedCount,
      credit: z.string().optional(),
    })
    .optional(),
};

const forSummarizer = z
  .object({
    ...shared,
    formatVersion: z.literal(COEFFICIENTS_VERSION),
    ...storedWeights.shape,
    heldOut: z.object({ risk: storedEstimate, overlap: storedEstimate, gain: storedEstimate }).optional(),
  })
  .refine(({ model, weights }) => model.lm !== undefined || !Object.keys(weights).some(needsLm), {
    path: ["model", "lm"],
    message: "the weights need a language model",
  });

const figures = z.object({ area: storedEstimate, balancedAccuracy: storedEstimate });

const forChecker = z
  .object({
    ...shared,
    formatVersion: z.literal([2, CHECKER_COEFFICIENTS_VERSION]),
    ...weightsSchema(isFeature).shape,
    claims: weightsSchema(isFeature),
    heldOutSummaries: z.object({ fitted: figures, ready: figures, entailment: figures }).optional(),
    probe: z.array(z.number()).optional(),
    contradictedAbove: z.number().min(0).max(1).optional(),
  })
  .refine(
    ({ probe, weights, claims }) =>
      probe || !Object.keys({ ...weights, ...claims.weights }).some((name) => name.startsWith("probe.")),
    { path: ["probe"], message: "the weights need a probe" },
  );

const schema: z.ZodType<RiskCoefficients> = z.discriminatedUnion("formatVersion", [forSummarizer, forChecker]);

const readyNames = (): string[] => readdirSync(READY_FOLDER).map((file) => basename(file, ".json"));

/** Opens coefficients that come with the package, by name, or a file that `ground fit` saved. */
export async function loadCoefficients(nameOrPath: string): Promise<RiskCoefficients> {
  const ready = readyNames();
  const path = ready.includes(nameOrPath) ? join(READY_FOLDER, `${nameOrPath}.json`) : nameOrPath;
  if (!existsSync(path)) {
    throw new UsageError(
      `There are no coefficients "${path}". Name a file saved by ground fit, or one of: ${ready.join(", ")}.`,
    );
  }
  const format = { name: COEFFICIENTS_FORMAT, version: CHECKER_COEFFICIENTS_VERSION };
  return readStored(path, { ...format, schema, what: "a file of risk coefficients", maker: "sumscope ground fit" });
}

/** For coefficients that a program passes in. */
export function checkCoefficients(coefficients: unknown): RiskCoefficients {
  return checked(schema, coefficients, "The coefficients are wrong", "Make them with fitRisk.");
}

/** The ready coefficients that were fitted for a model, or else those that suit any summarizer best. */
export async function coefficientsFor(model: Summarizer): Promise<RiskCoefficients> {
  const ready = (await readyCoefficients()).filter((each) => !isForChecker(each));
  return (
    ready.find(({ model: { revision } }) => revision === model.revision) ??
    ready.find((each) => isSameModel(each.model, model)) ??
    loadCoefficients(FALLBACK)
  );
}

/** The same for a checker. Those without a probe go with any. */
export async function checkerCoefficientsFor(checker: Checker): Promise<CheckerCoefficients> {
  const ready = (await readyCoefficients()).filter(isForChecker);
  const own = ready.find(
    ({ model, probe }) => isSameModel(model, checker) && probe?.length === 2 * checker.encoder.width,
  );
  return own ?? (ready.find(({ probe }) => !probe) as CheckerCoefficients);
}

let readOnce: Promise<RiskCoefficients[]> | undefined;

const readyCoefficients = (): Promise<RiskCoefficients[]> =>
  (readOnce ??= Promise.all(readyNames().map(loadCoefficients)));

/** It may have been copied to a folder, or have a newer revision. */
export function isSameModel(fitted: FittedFor, { name, revision }: Pick<Model, "name" | "revision">): boolean {
  const shortName = (text: string): string => basename(text).replace(/^sumscope:|@.*/g, "");
  return fitted.revision === revision || shortName(fitted.name) === shortName(name);
}

/** How the models differ from those that something was fitted for, in words that follow "fitted for". */
export function mismatchOf(fitted: FittedFor, model: FittedFor, lm = fitted.lm): string | undefined {
  if (fitted.revision !== model.revision) {
    return fitted.name === model.name
      ? `revision ${fitted.revision} of ${fitted.name}, not ${model.revision}`
      : `${fitted.name}, not ${model.name}`;
  }
  if (fitted.prompt !== model.prompt)
    return `the prompt ${JSON.stringify(fitted.prompt)}, not ${JSON.stringify(model.prompt)}`;
  return lm === fitted.lm ? undefined : `the language model ${fitted.lm}, not ${lm}`;
}
