// The config, the names of weights and the layers that BART, mBART, LED and PEGASUS have in common.
import { z } from "zod";
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { checked } from "../../checkpoint/json.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, gather, layerNorm, multiply, range, reshape } from "../../tensor/ops.ts";
import { ACTIVATIONS, ActivationName, attend, layerNumbers, linear } from "./layers.ts";
import type { EncoderDecoder, KeysAndValues } from "./network.ts";

const EPSILON = 1e-5;

const size = z.int().positive();
const token = z.int().nonnegative();
const Config = z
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

/** What differs between them. */
interface Arrangement {
  /** Whether a norm comes before each sublayer, or after its residual sum. */
  normsFirst: boolean;
  enter(embeddings: Tensor, positions: Tensor, stack: Stack): Tensor;
  leave(states: Tensor, stack: Stack): Tensor;
  /** The encoder's attention sublayer, if a token does not simply attend to all others. `at` names its weights. */
  attendWithin?(x: Tensor, at: string, layer: number, padding: Tensor | undefined): Tensor;
}

export type BartConfig = z.infer<typeof Config>;

interface Layers {
  config: BartConfig;
  dense(x: Tensor, at: string): Tensor;
  norm(x: Tensor, at: string): Tensor;
  /** Adds the rows of a table of `count` learned positions, which begin at `offset`, and takes the norm. */
  learnedPositions(count: (stack: Stack) => number, offset: number): Arrangement["enter"];
  assemble(arrangement: Arrangement): Omit<EncoderDecoder, "tokens" | "infill">;
}

export function bartLayers({ name, config: raw, weights }: Checkpoint): Layers {
  const config = checked(Config, raw, `config.json of ${name}`);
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

  const learnedPositions: Layers["learnedPositions"] = (count, offset) => (embeddings, positions, stack) => {
    const learned = weights.get(`${stack}.embed_positions.weight`, [count(stack) + offset, width]);
    return norm(add(embeddings, gather(learned, add(positions, offset), -2)), `${stack}.layernorm_embedding`);
  };

  const attention = (x: Tensor, at: string, heads: number, read: (queries: Tensor) => Tensor): Tensor =>
    dense(read(multiply(dense(x, `${at}.q_proj`), (width / heads) ** -0.5)), `${at}.out_proj`);

  const attendToAll: NonNullable<Arrangement["attendWithin"]> = (x, at, _, padding) => {
    const heads = config.encoder_attention_heads;
    return attention(x, at, heads, (queries) => attend(queries, keysAndValues(x, at), heads, padding));
  };

  function assemble({
    normsFirst,
    enter,
    leave,
    attendWithin = attendToAll,
  }: Arrangement): ReturnType<Layers["assemble"]> {
    const residual = (x: Tensor, at: string, sublayer: (x: Tensor) => Tensor): Tensor =>
      normsFirst ? add(x, sublayer(norm(x, at))) : norm(add(x, sublayer(x)), at);

    const attentionBlock = (x: Tensor, at: string, heads: number, read: (queries: Tensor, x: Tensor) => Tensor) =>
      residual(x, `${at}_layer_norm`, (own) => attention(own, at, heads, (queries) => read(queries, own)));

    const feedForwardBlock = (x: Tensor, at: string, size: number): Tensor =>
      residual(x, `${at}.final_layer_norm`, (own) =>
        dense(ACTIVATIONS[config.activation_function](dense(own, `${at}.fc1`, size)), `${at}.fc2`),
      );

    const { decoder_attention_heads: heads, decoder_layers: layers, max_position_embeddings: positions } = config;
    return {
      kind: "encoder-decoder",
      sizes: { width, vocabulary, heads, headSize: width / heads, layers, positions },

      embed: (ids) => embed(ids, "encoder"),

      encode(embeddings, padding) {
        let x = enter(embeddings, range(0, embeddings.shape[1]), "encoder");
        for (const layer of layerNumbers(config.encoder_layers)) {
          const at = `encoder.layers.${layer}`;
          x = residual(x, `${at}.self_attn_layer_norm`, (own) => attendWithin(own, `${at}.self_attn`, layer, padding));
          x = feedForwardBlock(x, at, config.encoder_ffn_dim);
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

  return { config, dense, norm, learnedPositions, assemble };
}
