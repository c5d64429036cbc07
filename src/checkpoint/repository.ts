import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SumscopeError } from "../errors.ts";
import type { Observer } from "../observer.ts";
import { openHubRepository, type Repository } from "./hub.ts";
import { UnavailableModel } from "./hub-failures.ts";

const HUB_ID = /^((?:\w[\w.-]*\/)?\w[\w.-]*)(?:@(\w[\w.-]*(?:\/\w[\w.-]*)*))?$/;

/** The adapter that comes with the package. Users' coefficients read its states, so a new one must get a new name. */
export const OWN_CHECKER = "sumscope:checker-1";
const OWN_FOLDER = fileURLToPath(new URL("../../assets/checker-1", import.meta.url));

/** Opens a folder, or else a Hub id such as `facebook/bart-large-cnn`, optionally with `@revision`. */
export async function openRepository(name: string, observer: Observer): Promise<Repository> {
  if (name === OWN_CHECKER) return { ...openFolder(OWN_FOLDER), name };
  if (existsSync(name)) return openFolder(name);
  const [, id, revision = "main"] = HUB_ID.exec(name) ?? [];
  if (!id)
    throw new UnavailableModel(`Model "${name}" was not found: it is neither a folder nor a Hub id (owner/name).`);
  return openHubRepository(id, revision, observer);
}

function openFolder(folder: string): Repository {
  if (!statSync(folder).isDirectory()) {
    throw new SumscopeError(`${folder} is a file. Name the model's folder, which holds config.json.`);
  }
  return {
    name: folder,
    folder,
    find: async (file) => (existsSync(join(folder, file)) ? join(folder, file) : undefined),
    lacks: (what) => new SumscopeError(`The folder ${folder} has no ${what}.${adviceOnSteps(folder)}`),
  };
}

/** A training that was not saved at its end leaves only the folders of its steps. */
function adviceOnSteps(folder: string): string {
  const steps = readdirSync(folder).flatMap((name) => /^checkpoint-(\d+)$/.exec(name)?.[1] ?? []);
  if (steps.length === 0) return "";
  return ` Name one of the checkpoints in it, such as ${join(folder, `checkpoint-${Math.max(...steps.map(Number))}`)}.`;
}
