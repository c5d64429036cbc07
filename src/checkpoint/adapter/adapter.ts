// An adapter's own weights, and the model that they make of its base's.
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { z } from "zod";
import { SumscopeError } from "../../errors.ts";
import { type Observer, warn } from "../../observer.ts";
import { asFloat32 } from "../convert.ts";
import type { Repository } from "../hub.ts";
import { readJson } from "../json.ts";
import type { WeightFile } from "../weight-file.ts";
import { findWeightFiles, MODEL_FILES, type Weights } from "../weights.ts";
import { type Adapter, changesOf, vocabularyOf } from "./changes.ts";
import { ADAPTER_CONFIG, type AdapterConfig, unsupportedAdapter } from "./config.ts";
import { mergeInto } from "./merge.ts";

/** The parts of Gemma 3 that no text passes through. */
const FOR_IMAGES = /\.(?:vision_tower|multi_modal_projector)\./;

const Labels = z.object({ id2label: z.unknown().optional() });

export async function loadAdapter(repository: Repository, config: AdapterConfig, observer: Observer): Promise<Adapter> {
  const { name } = repository;
  const files = await findWeightFiles(repository, ["adapter_model.safetensors", "adapter_model.bin"], (tensor) => {
    throw unsupportedAdapter(name, `holds ${tensor} in a type other than fp32, fp16 or bf16`);
  });
  const all = (await asFloat32(files, observer)).flatMap(({ index }) => [...index]);
  const tensors = new Map(all.filter(([key]) => !FOR_IMAGES.test(key)));
  if (tensors.size === 0) throw new SumscopeError(`The adapter ${name} holds no tensors. Save it again.`);
  await warnOfWholeWeights(repository, observer);
  return { name, config, tensors, digest: await digestOf(files, config) };
}

export function applyAdapter(
  adapter: Adapter,
  weights: Weights,
  baseName: string,
  observer: Observer,
): Promise<Weights> {
  const { base, changes, tiedUpdates } = changesOf(adapter, weights.places, baseName);
  if (tiedUpdates.length > 0) {
    warn(
      observer,
      `${adapter.name} updates ${tiedUpdates.join(" and ")}, whose weights other layers share. It runs here as it was ` +
        "trained. PEFT's merge_and_unload() changes those layers too, and so gives other results.",
    );
  }
  return mergeInto({ places: base, files: weights.files }, changes, adapter, observer);
}

/** They may be merged already, or not. On the Hub, looking for them would download them. */
async function warnOfWholeWeights({ name, commit, find }: Repository, observer: Observer): Promise<void> {
  for (const file of commit ? [] : MODEL_FILES.flatMap((each) => [each, `${each}.index.json`])) {
    if (await find(file))
      warn(observer, `${name} is read as an adapter, so its ${file} is not. To use that, move ${ADAPTER_CONFIG} away.`);
  }
}

/** Whole files are read, since two steps of one training may differ in only a few rows. */
async function digestOf(files: WeightFile[], config: AdapterConfig): Promise<string> {
  const { base_model_name_or_path, revision, ...settings } = config;
  const hash = createHash("sha256").update(JSON.stringify(settings));
  for (const { path } of files) for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

/** The fields of the base's config.json that it changes. */
export async function configChanges(
  repository: Repository,
  adapter: Adapter,
  { text_config: textPart }: Record<string, unknown>,
): Promise<Record<string, unknown>> {
  const vocabulary = vocabularyOf(adapter);
  const resized = vocabulary ? { vocab_size: vocabulary } : {};
  // PEFT does not save a new classifier's labels, so they are read from a config.json beside the adapter.
  const classifier = adapter.config.task_type === "SEQ_CLS" && {
    architectures: ["PeftModelForSequenceClassification"],
    ...(await readJson(repository, "config.json", Labels)),
  };
  return { ...(textPart ? { text_config: { ...textPart, ...resized } } : resized), ...classifier };
}
