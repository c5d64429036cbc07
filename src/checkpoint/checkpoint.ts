import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { option, SumscopeError } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import { stored } from "../tensor/ops.ts";
import { loadRuntime } from "../tensor/runtime.ts";
import { applyAdapter, configChanges, loadAdapter } from "./adapter/adapter.ts";
import { blameBase, locateBase, openBase, overBase } from "./adapter/base.ts";
import { type AdapterConfig, readAdapterConfig } from "./adapter/config.ts";
import { type ChatTemplate, readChatTemplate } from "./chat-template.ts";
import type { Repository } from "./hub.ts";
import { UnavailableModel } from "./hub-failures.ts";
import { checked, readJson } from "./json.ts";
import { OWN_CHECKER, openRepository } from "./repository.ts";
import { Tokenizer } from "./tokenizer.ts";
import { readTokenizerFiles } from "./tokenizer-files.ts";
import { loadWeights, type Weights, weightsOf } from "./weights.ts";

const Config = z.looseObject({ model_type: z.string("it must name the architecture") });

/** An adapter's own configuration is in its revision, apart from the path of its base, which may move. */
const CONFIG_FILES =
  /^((generation_|tokenizer_)?config|tokenizer|vocab|added_tokens|special_tokens_map)\.json$|^(vocab|merges)\.txt$|\.(model|jinja)$/;

export interface Checkpoint {
  name: string;
  /** The commit on the Hub, or a fingerprint of a folder's weights. An adapter's goes on to name its base's. */
  revision: string;
  /** Of the configuration and tokenizer in its folders. On the Hub, the commit covers them. */
  configDigest?: string;
  config: z.infer<typeof Config>;
  generationConfig: Record<string, unknown> | undefined;
  tokenizer: Tokenizer;
  weights: Weights;
  /** The model that this one was fine-tuned from, if its model card says. */
  baseModel(): Promise<string | undefined>;
  chatTemplate(): Promise<ChatTemplate | undefined>;
  /** For an adapter, the model that it is applied to. `location` is the name by which to load that alone. */
  adapted?: Described & { location: string };
}

/** What is known of a model without its tokenizer or its weights. */
export type Described = Pick<Checkpoint, "name" | "config" | "baseModel">;

/** Each may throw, to refuse a model before its weights are fetched. */
export interface Checks {
  config(config: Checkpoint["config"]): unknown;
  /** Sees a checkpoint whose weights have whatever shapes are asked for, and no values. */
  outline(checkpoint: Checkpoint): unknown;
  /** Settles for the outline of a model on the Hub. A folder's weights are opened all the same: they give its revision. */
  outlineOnly?: boolean;
}

/** A count in config.json, and a token's id. */
export const size = z.int().positive();
export const token = z.int().nonnegative();

/** The keys of config.json that a family reads, over any `defaults`. */
export function configOf<T>({ name, config }: Described, schema: z.ZodType<T>, defaults = {}): T {
  return checked(schema, { ...defaults, ...config }, `config.json of ${name}`);
}

export async function loadCheckpoint(name: string, observer: Observer, checks: Checks): Promise<Checkpoint> {
  // A machine that cannot run a model should not download one.
  await loadRuntime();
  const repository = await openRepository(name, observer);
  const adapter = await readAdapterConfig(repository);
  if (adapter) return loadAdapted(repository, adapter, observer, checks);
  const described = await describe(repository, observer);
  checks.config(described.config);
  const outline = await outlineOf(repository, described, () => readChatTemplate(repository), checks);
  if (checks.outlineOnly && repository.commit) return { ...outline, revision: repository.commit };
  const weights = await loadWeights(repository, observer);
  await repository.keep?.();
  const revision = repository.commit ?? `weights-${weights.fingerprint()}`;
  return { ...outline, weights, revision, configDigest: configDigestOf([repository]) };
}

async function loadAdapted(
  repository: Repository,
  settings: AdapterConfig,
  observer: Observer,
  checks: Checks,
): Promise<Checkpoint> {
  const { name } = repository;
  const location = locateBase(repository, settings);
  const blame = (error: unknown): never => blameBase(repository, location, error);
  const base = await openBase(location, observer).catch(blame);
  const described = await describe(base, observer).catch(blame);
  checks.config(described.config);
  if (name !== OWN_CHECKER) observer.onNote?.(`${name} is an adapter on ${location}.`);

  const adapter = await loadAdapter(repository, settings, observer);
  const files = overBase(repository, base);
  const config = { ...described.config, ...(await configChanges(repository, adapter, described.config)) };
  const chatTemplate = async () => (await readChatTemplate(files)) ?? readChatTemplate(base);
  const outline = await outlineOf(files, { name, config, baseModel: async () => location }, chatTemplate, checks);
  // A folder's name is left out, since a run may go on after its model has moved.
  const on = (baseRevision: string): Checkpoint => ({
    ...outline,
    revision: `${repository.commit ?? `lora-${adapter.digest.slice(0, 16)}`}+${baseRevision}`,
    configDigest: configDigestOf([repository, base]),
    adapted: { ...described, location },
  });
  const onHub = base.commit && `${base.name}@${base.commit}`;
  if (checks.outlineOnly && onHub) return on(onHub);
  const baseWeights = await loadWeights(base, observer).catch(blame);
  const weights = await applyAdapter(adapter, baseWeights, base.name, observer);
  for (const each of [base, repository]) await each.keep?.();
  return { ...on(onHub || `weights-${baseWeights.fingerprint()}`), weights };
}

async function describe(repository: Repository, observer: Observer): Promise<Described> {
  const config = await readJson(repository, "config.json", Config);
  if (!config) throw repository.lacks("config.json");
  refuseQuantized(repository.name, config);
  return { name: repository.name, config, baseModel: () => readBaseModel(repository, observer) };
}

/** The checkpoint without its weights, once it has passed its check. */
async function outlineOf(
  repository: Repository,
  described: Described,
  chatTemplate: Checkpoint["chatTemplate"],
  checks: Checks,
): Promise<Checkpoint> {
  const { config } = described;
  const outline: Checkpoint = {
    ...described,
    revision: "",
    generationConfig: await readJson(repository, "generation_config.json", z.looseObject({})),
    tokenizer: new Tokenizer(await readTokenizerFiles(repository, config.model_type)),
    weights: {
      ...weightsOf("", new Map(), []),
      has: () => true,
      get: (_, shape) => stored({ file: "", offset: 0, shape }),
    },
    chatTemplate,
  };
  checks.outline(outline);
  // Offline, a template that was never fetched could not be told from none. So it comes before the weights.
  if (/ForCausalLM|^Gemma3/.test(String(config.architectures))) await chatTemplate();
  return outline;
}

function configDigestOf(repositories: Repository[]): string | undefined {
  const folders = repositories.flatMap(({ folder }) => folder ?? []);
  if (folders.length === 0) return undefined;
  const digest = createHash("sha256");
  for (const folder of folders) {
    const files = readdirSync(folder).filter((file) => CONFIG_FILES.test(file));
    for (const file of files.sort()) digest.update(`\0${file}\0`).update(readFileSync(join(folder, file)));
  }
  return digest.digest("hex").slice(0, 8);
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
