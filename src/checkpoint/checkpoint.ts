import { readFileSync } from "node:fs";
import { z } from "zod";
import type { Observer } from "../observer.ts";
import { stored } from "../tensor/ops.ts";
import { type ChatTemplate, readChatTemplate } from "./chat-template.ts";
import type { Repository } from "./hub.ts";
import { readJson } from "./json.ts";
import { openRepository } from "./repository.ts";
import { Tokenizer } from "./tokenizer.ts";
import { readTokenizerFiles } from "./tokenizer-files.ts";
import { loadWeights, type Weights } from "./weights.ts";

const Config = z.looseObject({ model_type: z.string("it must name the architecture") });

export interface Checkpoint {
  name: string;
  /** The commit on the Hub, or a fingerprint of a folder's weights. */
  revision: string;
  config: z.infer<typeof Config>;
  generationConfig: Record<string, unknown> | undefined;
  tokenizer: Tokenizer;
  weights: Weights;
  /** The model that this one was fine-tuned from, if its model card says. */
  baseModel(): Promise<string | undefined>;
  chatTemplate(): Promise<ChatTemplate | undefined>;
}

/** Each may throw, to refuse a model before its weights are fetched. */
export interface Checks {
  config(config: Checkpoint["config"]): unknown;
  /** Sees a checkpoint whose weights have whatever shapes are asked for, and no values. */
  outline(checkpoint: Checkpoint): unknown;
}

export async function loadCheckpoint(name: string, observer: Observer, checks: Checks): Promise<Checkpoint> {
  const repository = await openRepository(name, observer);
  const config = await readJson(repository, "config.json", Config);
  if (!config) throw repository.lacks("config.json");
  checks.config(config);
  const outline: Checkpoint = {
    name: repository.name,
    revision: "",
    config,
    generationConfig: await readJson(repository, "generation_config.json", z.looseObject({})),
    tokenizer: new Tokenizer(await readTokenizerFiles(repository, config.model_type)),
    weights: { has: () => true, get: (_, shape) => stored({ file: "", offset: 0, shape }), fingerprint: () => "" },
    baseModel: () => readBaseModel(repository),
    chatTemplate: () => readChatTemplate(repository),
  };
  checks.outline(outline);
  const weights = await loadWeights(repository, observer);
  return { ...outline, weights, revision: repository.commit ?? `weights-${weights.fingerprint().slice(0, 16)}` };
}

/** `base_model` in the card's front matter, given as a string or as the first item of a list. */
async function readBaseModel(repository: Repository): Promise<string | undefined> {
  const card = await repository.find("README.md");
  const frontMatter = card && /^---\r?\n(.*?)\r?\n---/s.exec(readFileSync(card, "utf8"))?.[1];
  return /^base_model:[ \t]*(?:\[|\r?\n\s*-)?[ \t]*["']?([\w./-]+)/m.exec(frontMatter ?? "")?.[1];
}
