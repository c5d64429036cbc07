// What each of an adapter's tensors does to its base. Every one is given a part, or else the adapter is refused.
import { SumscopeError } from "../../errors.ts";
import type { Stored } from "../../tensor/graph.ts";
import { sameShape, shapeName } from "../../tensor/shape.ts";
import { type Places, withoutWrapper } from "../weights.ts";
import { ADAPTER_CONFIG, type AdapterConfig, scalingOf, unsupportedAdapter } from "./config.ts";
import type { Change } from "./merge.ts";

/** The names under which the families keep their table of input embeddings. */
const EMBEDDINGS = [
  "shared",
  "encoder.embed_tokens",
  "decoder.embed_tokens",
  "embed_tokens",
  "wte",
  "embeddings.word_embeddings",
].map((module) => `${module}.weight`);
const HEAD = "lm_head.weight";
/** BART's and its relatives': [1, vocabulary]. */
const HEAD_BIAS = "final_logits_bias";

const UPDATE = /^(.+)\.(lora_[AB]\.weight|lora_B\.bias|lora_embedding_[AB]|lora_magnitude_vector)$/;
/** Marks a tensor as the base's own, frozen under an update or beside a copy that was trained. */
const FROZEN = /\.(?:base_layer|original_module)(?=\.)/;
/** Marks a second saving of a trained copy. */
const REPEATED = /\.modules_to_save(?:\.default)?(?=\.)/;
/** What a classifier adds to an encoder that was saved without one. */
const CLASSIFIER = /^(?:classifier|pre_classifier|pooler)\./;
/** GPT-2's matrices are [in, out]. PEFT too goes by the layer, whatever `fan_in_fan_out` says. */
const INPUT_FIRST = /\.c_(?:attn|proj|fc)$/;

export interface Adapter {
  name: string;
  config: AdapterConfig;
  /** By their names in its file. */
  tensors: ReadonlyMap<string, Stored>;
  /** Of its weights, and of the settings by which they are applied. */
  digest: string;
}

export interface Changes {
  /** The base's tensors, with tied ones under each of their names, so that one can change without the others. */
  base: Places;
  changes: Map<string, Change>;
  /** The modules with an update whose table other modules share. */
  tiedUpdates: string[];
}

/** The size of the vocabulary, if the adapter holds a table that shows it. Tokens may have been added for training. */
export function vocabularyOf({ tensors }: Adapter): number | undefined {
  return [...tensors].find(([key]) => [...EMBEDDINGS, HEAD].includes(targetOf(key)))?.[1].shape[0];
}

export function changesOf(adapter: Adapter, own: Places, baseName: string): Changes {
  const misfit = (problem: string): SumscopeError =>
    new SumscopeError(`The adapter ${adapter.name} does not fit ${baseName}: ${problem}.`);
  const { base, tied } = withTies(own);
  // The first BERTs kept TensorFlow's names.
  const inBase = (name: string): Stored | undefined =>
    base.get(name) ?? base.get(name.replace(/weight$/, "gamma").replace(/bias$/, "beta"));
  const vocabulary = vocabularyOf(adapter);
  const changes = new Map<string, Change>();

  for (const [key, start] of wholeTensors(adapter)) {
    const name = targetOf(key);
    const isTable = name === HEAD || EMBEDDINGS.includes(name);
    const before = inBase(name)?.shape;
    if (!before && !(adapter.config.task_type === "SEQ_CLS" && CLASSIFIER.test(name))) {
      throw misfit(`the base has no place for ${key}`);
    }
    const wanted = before && isTable ? [Number(vocabulary), before[1]] : before;
    if (wanted && !CLASSIFIER.test(name) && !sameShape(start.shape, wanted)) {
      throw misfit(`${key} is ${shapeName(start.shape)}, not ${shapeName(wanted)}`);
    }
    const change = { start, shape: start.shape };
    for (const each of isOfBase(key) && tied.includes(name) ? tied : [name]) changes.set(each, change);
  }

  const headBias = base.get(HEAD_BIAS);
  if (vocabulary && headBias && !changes.has(HEAD_BIAS))
    changes.set(HEAD_BIAS, { start: headBias, shape: [1, vocabulary] });

  const tiedUpdates: string[] = [];
  for (const [module, parts] of updatedModules(adapter)) {
    const { rank, scale } = scalingOf(adapter.config, module, adapter.name);
    const [weight, bias] = ["weight", "bias"].map((kind) => withoutWrapper(`${module}.${kind}`));
    const startOf = (name: string): Stored => {
      const start = changes.get(name)?.start ?? base.get(name);
      if (start) return start;
      throw misfit(`the base has no ${name} for it to update`);
    };
    const take = (part: string, shape: number[]): Stored => {
      const tensor = parts.get(part);
      parts.delete(part);
      if (tensor && sameShape(tensor.shape, shape)) return tensor;
      const problem = tensor ? `is ${shapeName(tensor.shape)}, not ${shapeName(shape)}` : "is missing";
      throw misfit(`by the base's sizes and ${ADAPTER_CONFIG}, ${module}.${part} ${problem}`);
    };

    const start = startOf(weight);
    const isEmbedding = parts.has("lora_embedding_A");
    const transposed = isEmbedding || INPUT_FIRST.test(module);
    const [outputs, inputs] = transposed ? start.shape.toReversed() : start.shape;
    const a = take(isEmbedding ? "lora_embedding_A" : "lora_A.weight", [rank, inputs]);
    const b = take(isEmbedding ? "lora_embedding_B" : "lora_B.weight", [outputs, rank]);
    const magnitudes = adapter.config.use_dora ? take("lora_magnitude_vector", [outputs]) : undefined;
    changes.set(weight, { start, shape: start.shape, update: { a, b, scale, transposed, magnitudes } });
    if (parts.has("lora_B.bias")) {
      const shift = { by: take("lora_B.bias", [outputs]), scale };
      changes.set(bias, { start: startOf(bias), shape: [outputs], shift });
    }
    const [unused] = parts.keys();
    if (unused) throw unsupportedAdapter(adapter.name, `holds ${module}.${unused} with no use for it`);
    if (tied.includes(weight) && (tied.includes(HEAD) || own.has("shared.weight"))) tiedUpdates.push(module);
  }
  return { base, changes, tiedUpdates };
}

/** A checkpoint keeps tied tables once, under any one of their names. */
function withTies(own: Places): { base: Places; tied: string[] } {
  const table = [...EMBEDDINGS, HEAD].map((name) => own.get(name)).find(Boolean);
  const tied = (own.get(HEAD) ?? table) === table ? [...EMBEDDINGS, HEAD] : EMBEDDINGS;
  return { base: new Map([...(table ? tied.map((name) => [name, table] as const) : []), ...own]), tied };
}

/** Those that replace a tensor. The base's own come first, so that a trained copy then takes its module's place. */
function wholeTensors({ tensors }: Adapter): [string, Stored][] {
  const isRepeat = (key: string): boolean => REPEATED.test(key) && tensors.has(key.replace(REPEATED, ""));
  const whole = [...tensors].filter(([key]) => !UPDATE.test(key) && !isRepeat(key));
  return whole.sort(([a], [b]) => Number(isOfBase(b)) - Number(isOfBase(a)));
}

/** No pass reads `shared` itself, so what is saved under that name is the table of those that share it. */
function isOfBase(key: string): boolean {
  return FROZEN.test(key) || targetOf(key) === "shared.weight";
}

function updatedModules({ tensors }: Adapter): Map<string, Map<string, Stored>> {
  const modules = new Map<string, Map<string, Stored>>();
  for (const [key, tensor] of tensors) {
    const [, module, part] = UPDATE.exec(pathOf(key)) ?? [];
    if (module) modules.set(module, (modules.get(module) ?? new Map()).set(part, tensor));
  }
  return modules;
}

/** Within the model that PEFT wraps. */
function pathOf(key: string): string {
  return key.replace(/^base_model\.model\./, "");
}

function targetOf(key: string): string {
  return withoutWrapper(pathOf(key).replace(FROZEN, ""));
}
