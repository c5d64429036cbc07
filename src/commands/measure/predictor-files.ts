import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { UsageError } from "../../errors.ts";
import { needsModel, needsOf } from "../../grounding/model-features.ts";
import {
  PREDICTOR_FORMAT,
  PREDICTOR_VERSION,
  type Predictor,
  storedPredictor,
} from "../../quality/predictors/predictor.ts";
import { readStored } from "../../records/stored.ts";
import { storedWeights } from "../ground/coefficients.ts";

const READY_FOLDER = fileURLToPath(new URL("../../../assets/predictors", import.meta.url));

const fields = storedPredictor.extend({ risk: storedWeights.optional() });

const schema = fields.superRefine(({ formatVersion, weights, model, risk }, context) => {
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
