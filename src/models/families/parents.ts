import type { Checkpoint, Described } from "../../checkpoint/checkpoint.ts";
import { LSTM_TYPE } from "../../checkpoint/trained-model.ts";

const GPT2 = "openai-community/gpt2";
const T5_SMALL = "google-t5/t5-small";
const PEGASUS = "google/pegasus-large";

/** Where to find the pre-trained model of a summarizer. */
export interface Lineage {
  parent?: string;
  /** Whether the model is its own parent: the original T5s were trained on every task at once. */
  own?: boolean;
  /** A model with the same vocabulary, should the parent be unknown or out of reach. */
  fallback?: string;
}

const KNOWN: [RegExp, (part: string) => Lineage][] = [
  [/^(?:facebook\/bart-large(?:-cnn|-xsum)?|sshleifer\/distilbart-.*)$/, () => bartOf(1024)],
  [/^google\/flan-t5-(small|base|large|xl|xxl)$/, (size) => ({ parent: `google/t5-v1_1-${size}`, fallback: T5_SMALL })],
  [/^(?:google-t5\/)?t5-(?:small|base|large|3b|11b)$/, () => ({ own: true })],
  [/^google\/pegasus-/, () => ({ parent: PEGASUS })],
  [/^((?:meta-llama|Qwen|HuggingFaceTB)\/[^@]+)-Instruct$/, (base) => ({ parent: base })],
  [/^((?:google|unsloth)\/gemma-3-270m)-it$/, (base) => ({ parent: base })],
  [/^((?:google|unsloth)\/gemma-3-\d+b)-it$/, (base) => ({ parent: `${base}-pt` })],
  [/^(meta-llama\/Llama-2-\d+b)-chat-hf$/, (base) => ({ parent: `${base}-hf` })],
];

/** Every released BART is one of two models, told apart by their width. */
const BARTS: Record<number, string> = { 768: "facebook/bart-base", 1024: "facebook/bart-large" };
const bartOf = (width: number): Lineage => ({ parent: BARTS[width], fallback: GPT2 });
/** By their vocabularies. */
const MBARTS: Record<number, string> = { 250027: "facebook/mbart-large-cc25", 250054: "facebook/mbart-large-50" };
/** By their widths. */
const MT5S: Record<number, string> = { 512: "small", 768: "base", 1024: "large", 2048: "xl", 4096: "xxl" };

/** By `model_type`, what a model's sizes tell of it. */
const BY_SIZES: Record<string, (width: number, vocabulary: number) => Lineage> = {
  bart: bartOf,
  // LED was made from BART's weights, and not pre-trained again.
  led: bartOf,
  mbart: (_, vocabulary) => ({ parent: MBARTS[vocabulary] }),
  mt5: (width, vocabulary) => (vocabulary === 250_112 && MT5S[width] ? { parent: `google/mt5-${MT5S[width]}` } : {}),
  pegasus: (_, vocabulary) => (vocabulary === 96_103 ? { parent: PEGASUS } : {}),
};

/**
 * A decoder-only adapter's parent is its base, which continues any text. An encoder-decoder has to fill in a mask,
 * which fine-tuning makes it forget, so there the base's own parent comes first.
 */
export async function lineageOf(checkpoint: Checkpoint, isDecoderOnly: boolean): Promise<Lineage> {
  const { adapted } = checkpoint;
  if (!adapted) return lineageOfWhole(checkpoint);
  const { parent = adapted.location, fallback } = isDecoderOnly ? {} : await lineageOfWhole(adapted);
  return { parent, fallback };
}

/** By the model's name, else its model card, else its architecture. */
async function lineageOfWhole(checkpoint: Described): Promise<Lineage> {
  const own = known(checkpoint.name);
  if (own) return own;
  const { model_type, d_model, vocab_size } = checkpoint.config;
  const base = await checkpoint.baseModel();
  // A card may name a base that was itself fine-tuned.
  const parent = base && (known(base)?.parent ?? base);
  if (model_type === LSTM_TYPE || (model_type === "t5" && !parent)) return { own: true };
  if (model_type === "t5") return { parent, fallback: T5_SMALL };
  const bySizes = BY_SIZES[model_type]?.(Number(d_model), Number(vocab_size));
  return { ...bySizes, parent: parent ?? bySizes?.parent };
}

function known(name: string): Lineage | undefined {
  for (const [pattern, lineage] of KNOWN) {
    const match = pattern.exec(name);
    if (match) return lineage(match[1]);
  }
  return undefined;
}
