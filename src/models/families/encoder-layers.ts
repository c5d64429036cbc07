// What the encoder-only families share: BERT's block, with a norm after each residual sum.
import { z } from "zod";
import { type Checkpoint, size } from "../../checkpoint/checkpoint.ts";
import { SumscopeError } from "../../errors.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, gather, layerNorm, range, reshape, slice } from "../../tensor/ops.ts";
import { ACTIVATIONS, ActivationName, linear } from "./layers.ts";

/** A model that reads a text, or a pair of them, and writes nothing. */
export interface EncoderOnly {
  sizes: { width: number; layers: number; heads: number; positions: number };
  /** A text is `first A last`, and a pair is `first A between B last`, with `B last` of the type `pairType`. */
  tokens: { first: number; between: number[]; last: number; pairType: number };
  /** From ids and types [batch, time] to the first layer's input, [batch, time, width]. */
  embed(ids: Tensor, types: Tensor): Tensor;
  /** Returns a function from the states before a layer, numbered from 0, to those after it. */
  layers(context: EncoderContext): (layer: number, states: Tensor) => Tensor;
  /** The buckets of relative positions that a sequence of this length reads, in order. */
  bucketsFor?: (length: number) => number[];
  /** Absent if the model was saved without a head that classifies a whole sequence. */
  head?: {
    labels: string[];
    /** From the first token's last state, [batch, width], to [batch, labels]. */
    logits(state: Tensor): Tensor;
  };
}

export interface EncoderContext {
  /** [batch, 1, 1, time], added to the attention scores. */
  padding: Tensor;
  /** [buckets]: what the network's `bucketsFor` gives for `time`. */
  buckets: Tensor;
}

export const EncoderConfig = z.object({
  vocab_size: size,
  hidden_size: size,
  intermediate_size: size,
  num_attention_heads: size,
  num_hidden_layers: size,
  max_position_embeddings: size.max(1 << 20).default(512),
  type_vocab_size: z.int().nonnegative().default(2),
  hidden_act: ActivationName.default("gelu"),
  layer_norm_eps: z.number().default(1e-12),
  architectures: z.array(z.string()).nullish(),
  // Transformers leaves the names out when they are its defaults.
  id2label: z
    .record(z.string(), z.coerce.string())
    .refine((names) => Object.keys(names).every((id, i) => id === String(i)), "its ids must count from 0")
    .default({ 0: "LABEL_0", 1: "LABEL_1" }),
});

export type EncoderConfig = z.infer<typeof EncoderConfig>;

/** The names of a block's weights, after its attention. */
export const BERT_BLOCK = {
  merge: "attention.output.dense",
  firstNorm: "attention.output.LayerNorm",
  widen: "intermediate.dense",
  narrow: "output.dense",
  secondNorm: "output.LayerNorm",
};

export type EncoderLayers = ReturnType<typeof encoderLayers>;

export function encoderLayers(checkpoint: Checkpoint, config: EncoderConfig) {
  const { name, weights } = checkpoint;
  const { hidden_size: width, num_attention_heads: heads, max_position_embeddings: positions } = config;
  if (width % heads !== 0) {
    throw new SumscopeError(`config.json of ${name} cannot be used: ${heads} heads do not divide a width of ${width}.`);
  }

  const dense = (x: Tensor, at: string, size = width): Tensor =>
    linear(x, weights.get(`${at}.weight`, [size, Number(x.shape.at(-1))]), weights.get(`${at}.bias`, [size]));

  // The first BERTs kept TensorFlow's names.
  const norm = (x: Tensor, at: string): Tensor =>
    layerNorm(
      x,
      weights.get([`${at}.weight`, `${at}.gamma`], [width]),
      weights.get([`${at}.bias`, `${at}.beta`], [width]),
      config.layer_norm_eps,
    );

  const lookUp = (table: string, rows: number, ids: Tensor): Tensor =>
    gather(weights.get(`embeddings.${table}_embeddings.weight`, [rows, width]), ids, -2);

  return {
    sizes: { width, layers: config.num_hidden_layers, heads, positions },
    // A model with one type of token gives it to both texts, whatever its tokenizer's habit.
    tokens: { ...specialTokens(checkpoint), ...(config.type_vocab_size < 2 && { pairType: 0 }) },
    dense,
    norm,
    /** Positions are learned from row `firstPosition` of their table on, or not at all. */
    embed(ids: Tensor, types: Tensor, firstPosition: number | undefined): Tensor {
      let x = lookUp("word", config.vocab_size, ids);
      const kinds = config.type_vocab_size;
      if (kinds > 0) x = add(x, lookUp("token_type", kinds, types));
      if (firstPosition !== undefined) x = add(x, lookUp("position", positions, range(firstPosition, ids.shape[1])));
      return norm(x, "embeddings.LayerNorm");
    },
    /** The rest of a block, given its input and what its attention read. */
    afterAttention(x: Tensor, read: Tensor, at: string, names: typeof BERT_BLOCK): Tensor {
      const attended = norm(add(dense(read, `${at}.${names.merge}`), x), `${at}.${names.firstNorm}`);
      const wide = ACTIVATIONS[config.hidden_act](dense(attended, `${at}.${names.widen}`, config.intermediate_size));
      return norm(add(dense(wide, `${at}.${names.narrow}`), attended), `${at}.${names.secondNorm}`);
    },
    /** A head of one hidden layer. */
    head(hidden: string, activation: (x: Tensor) => Tensor, output: string): EncoderOnly["head"] {
      if (!config.architectures?.some((each) => each.endsWith("ForSequenceClassification"))) return undefined;
      const labels = Object.values(config.id2label);
      return { labels, logits: (state) => dense(activation(dense(state, hidden)), output, labels.length) };
    },
  };
}

/** From [batch, time, width] to [batch, width]. */
export function firstToken(states: Tensor): Tensor {
  const [batch, , width] = states.shape;
  return reshape(slice(states, -2, 0, 1), [batch, width]);
}

/** Goes by the tokenizer and not by the family, since a BERT may have been trained with XLM-R's vocabulary. */
function specialTokens({ name, tokenizer }: Checkpoint): EncoderOnly["tokens"] {
  const [cls, sep, start, end] = ["[CLS]", "[SEP]", "<s>", "</s>"].map((piece) => tokenizer.idOf(piece));
  if (cls !== undefined && sep !== undefined) return { first: cls, between: [sep], last: sep, pairType: 1 };
  if (start !== undefined && end !== undefined) return { first: start, between: [end, end], last: end, pairType: 0 };
  throw new SumscopeError(
    `The tokenizer of ${name} has neither [CLS] and [SEP] nor <s> and </s>, so it is not supported.`,
  );
}
