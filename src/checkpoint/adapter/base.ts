// The model that an adapter was trained on, and the files that the two have between them.
import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { SumscopeError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import type { Repository } from "../hub.ts";
import { UnavailableModel } from "../hub-failures.ts";
import { openRepository } from "../repository.ts";
import { ADAPTER_CONFIG, type AdapterConfig } from "./config.ts";

/** A path into a Hub cache says which model and commit it stood for, on whatever machine it lay. */
const SNAPSHOT = /[/\\]models--([\w.-]+?)--([\w.-]+)[/\\]snapshots[/\\]([0-9a-f]{40})[/\\]?$/;

/** The base's folder or Hub id, as `openRepository` takes it. */
export function locateBase(adapter: Repository, { base_model_name_or_path: given, revision }: AdapterConfig): string {
  if (!given) throw new SumscopeError(`${adapter.name} is an adapter that names no base. ${howToRebase(adapter)}`);
  // PEFT reads a path from the working folder. One that starts with a dot is no Hub id, and may start at the adapter.
  const fromAdapter = given.startsWith(".") && !adapter.commit ? [join(adapter.name, given)] : [];
  const folder = [given, ...fromAdapter].find((path) => existsSync(path));
  if (folder) return folder;
  const [, owner, model, commit] = SNAPSHOT.exec(given) ?? [];
  if (commit) return `${owner}/${model}@${commit}`;
  return revision && !isAbsolute(given) ? `${given}@${revision}` : given;
}

export async function openBase(location: string, observer: Observer): Promise<Repository> {
  const base = await openRepository(location, observer);
  if (!(await base.find(ADAPTER_CONFIG))) return base;
  throw new SumscopeError(`${base.name} holds an adapter too, and a base must be a whole model alone.`);
}

/** The user named only the adapter, so an error about its base says where that name came from. */
export function blameBase(adapter: Repository, base: string, error: unknown): never {
  if (!(error instanceof SumscopeError)) throw error;
  const Failure = error instanceof UnavailableModel ? UnavailableModel : SumscopeError;
  throw new Failure(`${adapter.name} is an adapter on ${base}. ${error.message} ${howToRebase(adapter)}`);
}

function howToRebase({ commit }: Repository): string {
  const file = commit ? `${ADAPTER_CONFIG}, in a copy of the adapter on your disk` : `its ${ADAPTER_CONFIG}`;
  return `To name its base, set "base_model_name_or_path" to a Hub id or a folder in ${file}.`;
}

/** Where the adapter has the second file, the base's first one would overrule it. */
const OUTDATED_BY: Record<string, string> = {
  "special_tokens_map.json": "tokenizer_config.json",
  "chat_template.jinja": "tokenizer_config.json",
};

/** Each file from the adapter if it has one, as trainers save a tokenizer beside it, and else from the base. */
export function overBase(adapter: Repository, base: Repository): Repository {
  return {
    name: adapter.name,
    async find(file) {
      const own = await adapter.find(file);
      return own || (file in OUTDATED_BY && (await adapter.find(OUTDATED_BY[file]))) ? own : base.find(file);
    },
    lacks: adapter.lacks,
  };
}
