// GPT-2 (Radford and others 2019): a decoder alone, with learned positions and a norm before each sublayer.
import { z } from "zod";
import { type Checkpoint, configOf, size } from "../../checkpoint/checkpoint.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, affine, gather, layerNorm, multiply, slice } from "../../tensor/ops.ts";
import { ACTIVATIONS, ActivationName, attend, layerNumbers, linear } from "./layers.ts";
import type { DecoderContext, DecoderOnly } from "./network.ts";

const Config = z
  .object({
    vocab_size: size,
    n_embd: size,
    n_head: size,
    n_layer: size,
    n_inner: size.nullish(),
    n_positions: size.default(1024),
    activation_function: ActivationName.default("gelu_new"),
    layer_norm_epsilon: z.number().default(1e-5),
    scale_attn_weights: z.boolean().default(true),
    scale_attn_by_inverse_layer_idx: z.boolean().default(false),
    bos_token_id: z.int().nonnegative().default(50256),
  })
  .refine(({ n_embd, n_head }) => n_embd % n_head === 0, { error: "n_embd must be a multiple of n_head" });

export function gpt2(checkpoint: Checkpoint): DecoderOnly {
  const [config, { weights }] = [configOf(checkpoint, Config), checkpoint];
  const { n_embd: width, vocab_size: vocabulary, n_head: heads, n_layer: layers, n_positions: positions } = config;
  const headSize = width / heads;

  /** These weights are [in, out], the transpose of the other families'. */
  const dense = (x: Tensor, at: string, size: number): Tensor =>
    affine(x, weights.get(`${at}.weight`, [Number(x.shape.at(-1)), size]), weights.get(`${at}.bias`, [size]));

  const norm = (x: Tensor, at: string): Tensor =>
    layerNorm(x, weights.get(`${at}.weight`, [width]), weights.get(`${at}.bias`, [width]), config.layer_norm_epsilon);

  function attentionBlock(x: Tensor, layer: number, context: DecoderContext): Tensor {
    const packed = dense(norm(x, `h.${layer}.ln_1`), `h.${layer}.attn.c_attn`, 3 * width);
    const [queries, keys, values] = [0, 1, 2].map((part) => slice(packed, -1, part * width, width));
    const scale =
      (config.scale_attn_weights ? headSize ** -0.5 : 1) / (config.scale_attn_by_inverse_layer_idx ? layer + 1 : 1);
    const read = attend(multiply(queries, scale), context.extend(layer, { keys, values }), heads, context.mask);
    return add(x, dense(read, `h.${layer}.attn.c_proj`, width));
  }

  function feedForwardBlock(x: Tensor, layer: number): Tensor {
    const widened = dense(norm(x, `h.${layer}.ln_2`), `h.${layer}.mlp.c_fc`, config.n_inner ?? 4 * width);
    return add(x, dense(ACTIVATIONS[config.activation_function](widened), `h.${layer}.mlp.c_proj`, width));
  }

  return {
    kind: "decoder-only",
    sizes: { width, vocabulary, heads, headSize, layers, positions },
    startToken: config.bos_token_id,
    endTokens: [],
    rotaries: [],

    embed: (ids) => gather(weights.get(["wte.weight", "lm_head.weight"], [vocabulary, width]), ids, -2),

    decode(embeddings, context) {
      let x = add(embeddings, gather(weights.get("wpe.weight", [positions, width]), context.positions, -2));
      for (const layer of layerNumbers(layers)) x = feedForwardBlock(attentionBlock(x, layer, context), layer);
      return norm(x, "ln_f");
    },

    logits: (states) => linear(states, weights.get(["lm_head.weight", "wte.weight"], [vocabulary, width])),
  };
}
