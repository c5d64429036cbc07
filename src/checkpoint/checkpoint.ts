import { readFileSync } from "node:fs";
import { z } from "zod";
import { option, SumscopeError } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import { stored } from "../tensor/ops.ts";
import { loadRuntime } from "../tensor/runtime.ts";
import { type ChatTemplate, readChatTemplate } from "./chat-template.ts";
import type { Repository } from "./hub.ts";
import { UnavailableModel } from "./hub-failures.ts";
import { readJson } from "./json.ts";
import { openRepository } from "./repository.ts";
import { Tokenizer } from "./tokenizer.ts";
import { readMaxLength, readTokenizerFiles } from "./tokenizer-files.ts";
import { loadWeights, type Weights } from "./weights.ts";

const Config = z.looseObject({ model_type: z.string("it must name the architecture") });
const Adapter = z.object({ base_model_name_or_path: z.string().nullish() });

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
  /** The most tokens to which its tokenizer cuts an input, if it says. */
  maxLength(): Promise<number | undefined>;
}

/** Each may throw, to refuse a model before its weights are fetched. */
export interface Checks {
  config(config: Checkpoint["config"]): unknown;
  /** Sees a checkpoint whose weights have whatever shapes are asked for, and no values. */
  outline(checkpoint: Checkpoint): unknown;
}

export async function loadCheckpoint(name: string, observer: Observer, checks: Checks): Promise<Checkpoint> {
  // A machine that cannot run a model should not download one.
  await loadRuntime();
  const repository = await openRepository(name, observer);
  await refuseAdapter(repository);
  const config = await readJson(repository, "config.json", Config);
  if (!config) throw repository.lacks("config.json");
  refuseQuantized(repository.name, config);
  checks.config(config);
  const outline: Checkpoint = {
    name: repository.name,
    revision: "",
    config,
    generationConfig: await readJson(repository, "generation_config.json", z.looseObject({})),
    tokenizer: new Tokenizer(await readTokenizerFiles(repository, config.model_type)),
    weights: { has: () => true, get: (_, shape) => stored({ file: "", offset: 0, shape }), fingerprint: () => "" },
    baseModel: () => readBaseModel(repository, observer),
    chatTemplate: () => readChatTemplate(repository),
    maxLength: () => readMaxLength(repository),
  };
  checks.outline(outline);
  // Offline, a template that was never fetched could not be told from none. So it comes before the weights.
  if (/ForCausalLM/.test(String(config.architectures))) await outline.chatTemplate();
  const weights = await loadWeights(repository, observer);
  await repository.keep?.();
  return { ...outline, weights, revision: repository.commit ?? `weights-${weights.fingerprint().slice(0, 16)}` };
}

/** Transformers applies an adapter that lies beside the weights, so the weights alone are another model. */
async function refuseAdapter(repository: Repository): Promise<void> {
  const adapter = await readJson(repository, "adapter_config.json", Adapter);
  if (!adapter) return;
  throw new SumscopeError(
    `${repository.name} holds an adapter (adapter_config.json), and adapters are not supported. Merge it into ` +
      `${adapter.base_model_name_or_path || "its base model"} with PEFT's merge_and_unload(), and save that in a new folder.`,
  );
}

function refuseQuantized(name: string, { quantization_config: settings }: Checkpoint["config"]): void {
  if (!settings) return;
  // The first checkpoints of bitsandbytes name no method.
  const { quant_method: method = "bitsandbytes" } = settings as { quant_method?: unknown };
  throw new SumscopeError(
    `${name} is quantized with ${method} (quantization_config in config.json), which is not supported. ` +
      "Use the checkpoint that it was made from, in fp32, fp16 or bf16.",
  );
}

/** `base_model` in the card's front matter, given as a string or as the first item of a list. */
async function readBaseModel(repository: Repository, observer: Observer): Promise<string | undefined> {
  const card = await repository.find("README.md");
  const obstacle = repository.obstacleTo?.("README.md");
  const unread = `The model card of ${repository.name}, which may name its parent, is not in the cache`;
  if (obstacle instanceof UnavailableModel) warn(observer, `${unread}, so the language model is chosen without it.`);
  else if (obstacle) throw new SumscopeError(`${unread}. ${obstacle.message} Or name the parent with ${option("lm")}.`);
  const frontMatter = card && /^---\r?\n(.*?)\r?\n---/s.exec(readFileSync(card, "utf8"))?.[1];
  return /^base_model:[ \t]*(?:\[|\r?\n\s*-)?[ \t]*["']?([\w./-]+)/m.exec(frontMatter ?? "")?.[1];
}
