import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { z } from "zod";
import { SumscopeError } from "../errors.ts";
import type { Observer } from "../observer.ts";
import type { Stored, Tensor } from "../tensor/graph.ts";
import { stored } from "../tensor/ops.ts";
import { sameShape, shapeName } from "../tensor/shape.ts";
import { asFloat32 } from "./convert.ts";
import type { Repository } from "./hub.ts";
import { readJson } from "./json.ts";
import { indexPytorch } from "./pytorch.ts";
import { indexSafetensors } from "./safetensors.ts";
import { extentOf, readBytes, type Skip, type WeightFile } from "./weight-file.ts";

/** In order of preference. Either may be split into shards, listed in `<file>.index.json`. */
export const MODEL_FILES = ["model.safetensors", "pytorch_model.bin"];

const ShardList = z.object({
  weight_map: z.record(z.string(), z.string().regex(/^\w[^/\\]*$/, "a shard must lie beside its index")),
});

/** Whether a model was saved with its head decides if its names start with one of these. */
const WRAPPER =
  /^(model(\.language_model)?|language_model(\.model)?|transformer|led|deberta|roberta|bert|distilbert(\.transformer)?)\./;

export interface Weights {
  places: Places;
  files: readonly WeightFile[];
  has(name: string): boolean;
  /** The first of the named tensors that exists, which must have the given shape. Tied weights go by several names. */
  get(names: string | readonly string[], shape: readonly number[]): Tensor;
  /** A hash of a sample from every tensor, which tells apart two checkpoints that have no revision. */
  fingerprint(): string;
}

/** Where each tensor lies, by its name. Tied ones share a place. */
export type Places = ReadonlyMap<string, Stored>;

export async function loadWeights(repository: Repository, observer: Observer): Promise<Weights> {
  const files = await asFloat32(await findWeightFiles(repository, MODEL_FILES), observer);
  const places = files.flatMap(({ index }) => [...index]).map(([name, at]) => [withoutWrapper(name), at] as const);
  return weightsOf(repository.name, new Map(places), files);
}

export function withoutWrapper(name: string): string {
  return name.replace(WRAPPER, "");
}

export function weightsOf(model: string, places: Places, files: readonly WeightFile[]): Weights {
  const nodes = new Map([...places.values()].map((at) => [at, stored(at)]));
  const tensors = new Map([...places].map(([name, at]) => [name, nodes.get(at)]));
  return {
    places,
    files,
    has: (name) => tensors.has(name),
    get(names, shape) {
      const candidates = [names].flat();
      const name = candidates.find((each) => tensors.has(each)) ?? candidates[0];
      const tensor = tensors.get(name);
      if (tensor && sameShape(tensor.shape, shape)) return tensor;
      const problem = tensor ? `is ${shapeName(tensor.shape)}, not ${shapeName(shape)}` : "is missing";
      throw new SumscopeError(`The weights of ${model} do not fit its config.json: ${name} ${problem}.`);
    },
    fingerprint() {
      const hash = createHash("sha256");
      const entries = files.flatMap(({ index }) => [...index.values()]);
      for (const entry of entries) hash.update(readBytes(entry.file, entry.offset, Math.min(extentOf(entry), 4096)));
      return hash.digest("hex").slice(0, 16);
    },
  };
}

/** The first of the named files that is there, or its shards. */
export async function findWeightFiles(repository: Repository, names: string[], skip?: Skip): Promise<WeightFile[]> {
  for (const name of names) {
    const indexOf = name.endsWith(".safetensors") ? indexSafetensors : indexPytorch;
    const whole = await repository.find(name);
    const shards = whole ? undefined : await readJson(repository, `${name}.index.json`, ShardList);
    if (!whole && !shards) continue;
    const files: WeightFile[] = [];
    for (const file of new Set(shards ? Object.values(shards.weight_map) : [name])) {
      const path = await repository.find(file);
      if (!path) throw repository.lacks(`${file}, which ${name}.index.json lists`);
      refusePointer(path);
      files.push({ path, index: await indexOf(path, skip) });
    }
    return files;
  }
  throw repository.lacks(`weights (${names.join(" or ")})`);
}

function refusePointer(path: string): void {
  if (statSync(path).size < 1024 && readBytes(path, 0, 64).includes("git-lfs")) {
    throw new SumscopeError(`${path} is a Git LFS pointer, not the weights. Run "git lfs pull" in its folder.`);
  }
}
