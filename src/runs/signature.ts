import { createHash } from "node:crypto";
import { VERSION } from "../version.ts";
import type { ModelIdentity, RunDescription } from "./manifest.ts";

/** One line that names everything a result depends on, in the manner of sacreBLEU. */
export function signatureOf(command: string, models: Record<string, ModelIdentity>, settings: object): string {
  return [command, ...namesOf(models), ...flatten(settings), `sumscope:${VERSION}`].join("|");
}

export function describeRun(command: string, models: Record<string, ModelIdentity>, settings: object): RunDescription {
  return { command, signature: signatureOf(command, models, settings), settings, models };
}

/** Each model as a signature names it. */
export function namesOf(models: Record<string, ModelIdentity>): string[] {
  return Object.entries(models).map(([role, model]) => `${role}:${model.name}@${weightsOf(model).join("+")}`);
}

/** What a model's results depend on, wherever it lies. */
export function weightsOf({ revision, configDigest, precision }: ModelIdentity): string[] {
  return [revision, ...(configDigest ? [`config-${configDigest}`] : []), ...(precision ? [precision] : [])];
}

/** Stands for the numbers of some coefficients in a run's signature. */
export function digestOf(numbers: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(numbers)).digest("hex").slice(0, 8);
}

export function flatten(settings: object): string[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (typeof value === "object" && !Array.isArray(value)) return flatten(value);
    return `${key}:${JSON.stringify(value).replace(/"([\w-]+)"/g, "$1")}`;
  });
}

export function identityOf({ name, revision, configDigest, precision = "float32" }: ModelIdentity): ModelIdentity {
  return { name, revision, ...(configDigest && { configDigest }), ...(precision !== "float32" && { precision }) };
}
