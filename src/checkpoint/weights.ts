import { createHash } from "node:crypto";
import { realpathSync, statSync } from "node:fs";
import { z } from "zod";
import { SumscopeError } from "../errors.ts";
import type { Observer } from "../observer.ts";
import type { Tensor } from "../tensor/graph.ts";
import { stored } from "../tensor/ops.ts";
import { sameShape, shapeName } from "../tensor/shape.ts";
import { asFloat32, type WeightFile } from "./convert.ts";
import type { Repository } from "./hub.ts";
import { readJson } from "./json.ts";
import { indexPytorch } from "./pytorch.ts";
import { indexSafetensors } from "./safetensors.ts";
import { extentOf, readBytes, type TensorIndex } from "./weight-file.ts";

/** In order of preference. Either may be split into shards, listed in `<file>.index.json`. */
const FORMATS: Record<string, (path: string) => TensorIndex | Promise<TensorIndex>> = {
  "model.safetensors": indexSafetensors,
  "pytorch_model.bin": indexPytorch,
};

const ShardList = z.object({
  weight_map: z.record(z.string(), z.string().regex(/^\w[^/\\]*$/, "a shard must lie beside its index")),
});

/** Whether a model was saved with its head decides if its names start with one of these. */
const WRAPPER = /^(model|transformer|deberta|roberta|bert|distilbert(\.transformer)?)\./;

export interface Weights {
  has(name: string): boolean;
  /** The first of the named tensors that exists, which must have the given shape. Tied weights go by several names. */
  get(names: string | readonly string[], shape: readonly number[]): Tensor;
  /** A hash of a sample from every tensor, which tells apart two checkpoints that have no revision. */
  fingerprint(): string;
}

export async function loadWeights(repository: Repository, observer: Observer): Promise<Weights> {
  const files: WeightFile[] = [];
  for (const file of await findFiles(repository)) files.push(await asFloat32(file, observer));

  const tensors = new Map<string, Tensor>();
  for (const { path, index } of files) {
    const file = realpathSync(path);
    const nodes = new Map([...index.values()].map((entry) => [entry, stored({ file, ...entry })]));
    for (const [name, entry] of index) tensors.set(name.replace(WRAPPER, ""), nodes.get(entry) as Tensor);
  }

  return {
    has: (name) => tensors.has(name),
    get(names, shape) {
      const candidates = [names].flat();
      const name = candidates.find((each) => tensors.has(each)) ?? candidates[0];
      const tensor = tensors.get(name);
      if (tensor && sameShape(tensor.shape, shape)) return tensor;
      const problem = tensor ? `is ${shapeName(tensor.shape)}, not ${shapeName(shape)}` : "is missing";
      throw new SumscopeError(`The weights of ${repository.name} do not fit its config.json: ${name} ${problem}.`);
    },
    fingerprint() {
      const hash = createHash("sha256");
      for (const { path, index } of files) {
        for (const entry of index.values()) hash.update(readBytes(path, entry.offset, Math.min(extentOf(entry), 4096)));
      }
      return hash.digest("hex");
    },
  };
}

async function findFiles(repository: Repository): Promise<WeightFile[]> {
  for (const [name, indexOf] of Object.entries(FORMATS)) {
    const whole = await repository.find(name);
    const shards = whole ? undefined : await readJson(repository, `${name}.index.json`, ShardList);
    if (!whole && !shards) continue;
    const files: WeightFile[] = [];
    for (const file of new Set(shards ? Object.values(shards.weight_map) : [name])) {
      const path = await repository.find(file);
      if (!path) throw repository.lacks(`${file}, which ${name}.index.json lists`);
      refusePointer(path);
      files.push({ path, index: await indexOf(path) });
    }
    return files;
  }
  throw repository.lacks(`weights (${Object.keys(FORMATS).join(" or ")})`);
}

function refusePointer(path: string): void {
  if (statSync(path).size < 1024 && readBytes(path, 0, 64).includes("git-lfs")) {
    throw new SumscopeError(`${path} is a Git LFS pointer, not the weights. Run "git lfs pull" in its folder.`);
  }
}
