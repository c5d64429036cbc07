// The files of risk coefficients, and the choice among them.
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { SumscopeError, UsageError } from "../../errors.ts";
import { COEFFICIENTS_FORMAT, COEFFICIENTS_VERSION, type RiskCoefficients } from "../../grounding/risk.ts";
import { groupOf } from "../../grounding/word-features.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import type { FittedFor } from "../../quality/predictors/predictor.ts";
import { readStored, storedCount, storedEstimate } from "../run/stored-model.ts";

const READY_FOLDER = fileURLToPath(new URL("../../../assets/risk", import.meta.url));
/** They need no language model, so they go with any vocabulary. */
const FALLBACK = "t5-small";

export const storedWeights = z.object({
  intercept: z.number(),
  weights: z.record(z.string(), z.number()).superRefine((weights, context) => {
    const unknown = Object.keys(weights).find((name) => groupOf(name) === undefined);
    if (unknown !== undefined) context.addIssue({ code: "custom", message: `there is no feature named ${unknown}` });
  }),
});

export const storedIdentity = z.object({
  name: z.string(),
  revision: z.string(),
  prompt: z.string(),
  lm: z.string().optional(),
});

const schema: z.ZodType<RiskCoefficients> = z
  .object({
    format: z.literal(COEFFICIENTS_FORMAT),
    formatVersion: z.literal(COEFFICIENTS_VERSION),
    model: storedIdentity,
    ...storedWeights.shape,
    trainedOn: z
      .object({
        sources: storedCount,
        summaries: storedCount,
        words: storedCount,
        unsupported: storedCount,
        credit: z.string().optional(),
      })
      .optional(),
    heldOut: z.object({ risk: storedEstimate, overlap: storedEstimate, gain: storedEstimate }).optional(),
  })
  .refine(
    ({ model, weights }) => model.lm !== undefined || !Object.keys(weights).some((name) => groupOf(name) === "lm"),
    {
      path: ["model", "lm"],
      message: "the weights need a language model",
    },
  );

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
  const format = { name: COEFFICIENTS_FORMAT, version: COEFFICIENTS_VERSION };
  return readStored(path, { ...format, schema, what: "a file of risk coefficients", maker: "ground fit" });
}

/** For coefficients that a program passes in. */
export function checkCoefficients(coefficients: unknown): RiskCoefficients {
  const { data, error } = schema.safeParse(coefficients);
  if (data) return data;
  const [{ path, message }] = error.issues;
  throw new SumscopeError(`The coefficients are wrong at "${path.join(".")}" (${message}). Make them with fitRisk.`);
}

/** The ready coefficients that were fitted for a model, or else those that suit any model best. */
export async function coefficientsFor({ name, revision }: Summarizer): Promise<RiskCoefficients> {
  const ready = await Promise.all(readyNames().map(loadCoefficients));
  const shortName = (text: string): string => basename(text).replace(/@.*/, "");
  return (
    ready.find(({ model }) => model.revision === revision) ??
    ready.find(({ model }) => shortName(model.name) === shortName(name)) ??
    loadCoefficients(FALLBACK)
  );
}

/** How the models differ from those that something was fitted for, in words that follow "fitted for". */
export function mismatchOf(fitted: FittedFor, model: Summarizer, lm = fitted.lm): string | undefined {
  if (fitted.revision !== model.revision) {
    return fitted.name === model.name
      ? `revision ${fitted.revision} of ${fitted.name}, not ${model.revision}`
      : `${fitted.name}, not ${model.name}`;
  }
  if (fitted.prompt !== model.prompt)
    return `the prompt ${JSON.stringify(fitted.prompt)}, not ${JSON.stringify(model.prompt)}`;
  return lm === fitted.lm ? undefined : `the language model ${fitted.lm}, not ${lm}`;
}
