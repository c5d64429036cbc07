// From a model's name to its GGUF file: a path, or a model that Ollama has pulled. Nothing is ever downloaded.
import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { UnavailableModel } from "../../checkpoint/hub-failures.ts";
import { readJson } from "../../checkpoint/json.ts";
import { openRepository } from "../../checkpoint/repository.ts";
import { option, SumscopeError } from "../../errors.ts";
import { type Observer, warn } from "../../observer.ts";

const OLLAMA_NAME = /^ollama:(?:(?:(\w[\w.-]*)\/)?(\w[\w.-]*)\/)?(\w[\w.-]*)(?::(\w[\w.-]*))?$/;
const Manifest = z.object({
  layers: z.array(z.object({ mediaType: z.string(), digest: z.string().regex(/^sha256:[0-9a-f]{64}$/) })),
});

/** A Hub id such as `owner/Model.GGUF` has capitals, and a checkpoint's folder may have any name. */
export function isGguf(name: string): boolean {
  const entry = existsSync(name) ? statSync(name) : undefined;
  return entry ? entry.isFile() && /\.gguf$/i.test(name) : /^ollama:|\.gguf$/.test(name);
}

export async function locateGguf(name: string, observer: Observer): Promise<string> {
  if (existsSync(name)) return name;
  if (name.startsWith("ollama:")) return locateInOllama(name, observer);
  throw new UnavailableModel(`There is no file ${name}. A GGUF model is never downloaded: name one on your disk.`);
}

async function locateInOllama(name: string, observer: Observer): Promise<string> {
  const [, host = "registry.ollama.ai", owner = "library", model, tag = "latest"] = OLLAMA_NAME.exec(name) ?? [];
  if (!model) throw new SumscopeError(`"${name}" is no name that "ollama list" shows, such as ollama:llama3.2:3b.`);
  // On Linux, Ollama's service runs as a user of its own.
  const usual = [homedir(), "/usr/share/ollama"].map((home) => join(home, ".ollama", "models"));
  const stores = process.env.OLLAMA_MODELS ? [process.env.OLLAMA_MODELS] : usual;
  const file = join("manifests", host, owner, model, tag);
  const store = stores.find((each) => existsSync(join(each, file)));
  if (!store) {
    throw new UnavailableModel(
      `${name} is not in ${stores.join(" or ")}. Run "ollama pull ${name.slice("ollama:".length)}", ` +
        "or set OLLAMA_MODELS to the folder of Ollama's models.",
    );
  }
  const { layers = [] } = (await readJson(await openRepository(store, observer), file, Manifest)) ?? {};
  const layer = (kind: string): string | undefined =>
    layers.find(({ mediaType }) => mediaType === `application/vnd.ollama.image.${kind}`)?.digest;
  if (layer("adapter")) throw new SumscopeError(`${name} has an ADAPTER, which is not supported. Merge it first.`);
  if (layer("system") || layer("messages")) {
    warn(observer, `The SYSTEM and MESSAGE lines of ${name} are not read. Put instructions in ${option("prompt")}.`);
  }
  const blob = join(store, "blobs", String(layer("model")).replace(":", "-"));
  if (existsSync(blob)) return blob;
  throw new SumscopeError(`${name} has no GGUF file in ${store}. Pull it again, unless it runs in Ollama's cloud.`);
}
