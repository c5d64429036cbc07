// The config, the names of weights and the layers that BART, mBART, LED and PEGASUS have in common.
import { z } from "zod";
import { type Checkpoint, size, token } from "../../checkpoint/checkpoint.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, gather, layerNorm, multiply, range, reshape } from "../../tensor/ops.ts";
import { ACTIVATIONS, ActivationName, attend, layerNumbers, linear } from "./layers.ts";
import type { EncoderDecoder, KeysAndValues } from "./network.ts";

const EPSILON = 1e-5;
/** The row of BART's tables at which its positions begin. */
const FIRST_POSITION = 2;

export const BartConfig = z
  .object({
    vocab_size: size,
    d_model: size,
    encoder_layers: size,
    decoder_layers: size,
    encoder_attention_heads: size,
    decoder_attention_heads: size,
    encoder_ffn_dim: size,
    decoder_ffn_dim: size,
    max_position_embeddings: size.default(1024),
    activation_function: ActivationName.default("gelu"),
    scale_embedding: z.boolean().default(false),
    bos_token_id: token.nullish().transform((id) => id ?? undefined),
    pad_token_id: token.optional(),
    eos_token_id: token.optional(),
    decoder_start_token_id: token.nullish(),
  })
  .refine((c) => c.d_model % c.encoder_attention_heads === 0 && c.d_model % c.decoder_attention_heads === 0, {
    error: "d_model must be a multiple of the number of heads",
  });

type Stack = "encoder" | "decoder";

export type BartConfig = z.infer<typeof BartConfig>;

/** How the others differ from BART. */
export interface Traits {
  /** Whether a norm comes before each sublayer and after each stack, and not after each residual sum. */
  normsFirst?: boolean;
  /** The rows of a stack's table of positions, whose weights have the `name`. */
  rowsAt?(positions: Tensor, name: string, stack: Stack): Tensor;
  /** Whether the sum of tokens and positions is left without a norm. */
  bareEmbeddings?: boolean;
  /** What the encoder's tokens read, if not simply from all others. `dense` applies one of the sublayer's weights. */
  attendWithin?(x: Tensor, dense: (x: Tensor, name: string) => Tensor, layer: number, padding?: Tensor): Tensor;
}

export function bartLayers(
  { weights }: Checkpoint,
  config: BartConfig,
  traits: Traits,
): Omit<EncoderDecoder, "tokens" | "infill"> {
  const { decoder_attention_heads: heads, decoder_layers: layers, max_position_embeddings: positions } = config;
  const { d_model: width, vocab_size: vocabulary } = config;
  const tied = ["shared.weight", "decoder.embed_tokens.weight", "encoder.embed_tokens.weight"];
  const table = (own: string): Tensor => weights.get([own, ...tied], [vocabulary, width]);

  const dense = (x: Tensor, at: string, size = width): Tensor =>
    linear(x, weights.get(`${at}.weight`, [size, Number(x.shape.at(-1))]), weights.get(`${at}.bias`, [size]));

  const norm = (x: Tensor, at: string): Tensor =>
    layerNorm(x, weights.get(`${at}.weight`, [width]), weights.get(`${at}.bias`, [width]), EPSILON);

  const keysAndValues = (x: Tensor, at: string): KeysAndValues => ({
    keys: dense(x, `${at}.k_proj`),
    values: dense(x, `${at}.v_proj`),
  });

  function embed(ids: Tensor, stack: Stack): Tensor {
    const rows = gather(table(`${stack}.embed_tokens.weight`), ids, -2);
    return config.scale_embedding ? multiply(rows, Math.sqrt(width)) : rows;
  }

  const learnedAt = (at: Tensor, name: string): Tensor =>
    gather(weights.get(name, [FIRST_POSITION + positions, width]), add(at, FIRST_POSITION), -2);

  function enter(embeddings: Tensor, at: Tensor, stack: Stack): Tensor {
    const x = add(embeddings, (traits.rowsAt ?? learnedAt)(at, `${stack}.embed_positions.weight`, stack));
    return traits.bareEmbeddings ? x : norm(x, `${stack}.layernorm_embedding`);
  }

  const leave = (x: Tensor, stack: Stack): Tensor => (traits.normsFirst ? norm(x, `${stack}.layer_norm`) : x);

  const residual = (x: Tensor, at: string, sublayer: (x: Tensor) => Tensor): Tensor =>
    traits.normsFirst ? add(x, sublayer(norm(x, at))) : norm(add(x, sublayer(x)), at);

  const attentionBlock = (x: Tensor, at: string, heads: number, read: (queries: Tensor, x: Tensor) => Tensor) =>
    residual(x, `${at}_layer_norm`, (own) =>
      dense(read(multiply(dense(own, `${at}.q_proj`), (width / heads) ** -0.5), own), `${at}.out_proj`),
    );

  function encoderAttentionBlock(x: Tensor, at: string, layer: number, padding: Tensor | undefined): Tensor {
    const [{ attendWithin }, heads] = [traits, config.encoder_attention_heads];
    const project = (rows: Tensor, name: string): Tensor => dense(rows, `${at}.${name}`);
    return attendWithin
      ? residual(x, `${at}_layer_norm`, (own) => attendWithin(own, project, layer, padding))
      : attentionBlock(x, at, heads, (queries, own) => attend(queries, keysAndValues(own, at), heads, padding));
  }

  const feedForwardBlock = (x: Tensor, at: string, size: number): Tensor =>
    residual(x, `${at}.final_layer_norm`, (own) =>
      dense(ACTIVATIONS[config.activation_function](dense(own, `${at}.fc1`, size)), `${at}.fc2`),
    );

  return {
    kind: "encoder-decoder",
    sizes: { width, vocabulary, heads, headSize: width / heads, layers, positions },

    embed: (ids) => embed(ids, "encoder"),

    encode(embeddings, padding) {
      let x = enter(embeddings, range(0, embeddings.shape[1]), "encoder");
      for (const layer of layerNumbers(config.encoder_layers)) {
        x = encoderAttentionBlock(x, `encoder.layers.${layer}.self_attn`, layer, padding);
        x = feedForwardBlock(x, `encoder.layers.${layer}`, config.encoder_ffn_dim);
      }
      return leave(x, "encoder");
    },

    project: (states) =>
      layerNumbers(layers).map((layer) => keysAndValues(states, `decoder.layers.${layer}.encoder_attn`)),

    decode(ids, context, attendToSource) {
      let x = enter(embed(ids, "decoder"), context.positions, "decoder");
      for (const layer of layerNumbers(layers)) {
        const at = `decoder.layers.${layer}`;
        x = attentionBlock(x, `${at}.self_attn`, heads, (queries, own) =>
          attend(queries, context.extend(layer, keysAndValues(own, `${at}.self_attn`)), heads, context.mask),
        );
        x = attentionBlock(x, `${at}.encoder_attn`, heads, (queries) => attendToSource(layer, queries));
        x = feedForwardBlock(x, at, config.decoder_ffn_dim);
      }
      return leave(x, "decoder");
    },

    logits(states) {
      const bias = weights.has("final_logits_bias") ? weights.get("final_logits_bias", [1, vocabulary]) : undefined;
      return linear(states, table("lm_head.weight"), bias && reshape(bias, [vocabulary]));
    },
  };
}
