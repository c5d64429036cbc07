import { VERSION } from "../../version.ts";

export interface ModelIdentity {
  name: string;
  revision: string;
}

/** One line that names everything a result depends on, in the manner of sacreBLEU. */
export function signatureOf(command: string, models: Record<string, ModelIdentity>, settings: object): string {
  return [command, ...namesOf(models), ...flatten(settings), `sumscope:${VERSION}`].join("|");
}

/** Each model as a signature names it. */
export function namesOf(models: Record<string, ModelIdentity>): string[] {
  return Object.entries(models).map(([role, { name, revision }]) => `${role}:${name}@${revision}`);
}

export function flatten(settings: object): string[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    if (value === undefined) return [];
    if (typeof value === "object" && !Array.isArray(value)) return flatten(value);
    return `${key}:${JSON.stringify(value).replace(/"([\w-]+)"/g, "$1")}`;
  });
}

export function identityOf({ name, revision }: ModelIdentity): ModelIdentity {
  return { name, revision };
}
