// T5 and Flan-T5 (Raffel and others 2020): relative positions, a norm before each sublayer, no biases, and no
// scaling of attention.
import { z } from "zod";
import { type Checkpoint, configOf, size, token } from "../../checkpoint/checkpoint.ts";
import { checked } from "../../checkpoint/json.ts";
import { integers } from "../../tensor/array.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, clip, constant, gather, multiply, range, reshape, rmsNorm, swapAxes } from "../../tensor/ops.ts";
import { ACTIVATIONS, ActivationName, attend, distancesBetween, layerNumbers, linear } from "./layers.ts";
import type { EncoderDecoder, KeysAndValues } from "./network.ts";

const Config = z.object({
  vocab_size: size,
  d_model: size,
  d_kv: size,
  d_ff: size,
  num_heads: size,
  num_layers: size,
  num_decoder_layers: size.nullish(),
  relative_attention_num_buckets: size.default(32),
  relative_attention_max_distance: size.max(1 << 20).default(128),
  layer_norm_epsilon: z.number().default(1e-6),
  feed_forward_proj: z.string().default("relu"),
  dense_act_fn: z.string().nullish(),
  is_gated_act: z.boolean().nullish(),
  tie_word_embeddings: z.boolean().default(true),
  scale_decoder_outputs: z.boolean().optional(),
  pad_token_id: token.default(0),
  eos_token_id: token.default(1),
  decoder_start_token_id: token.nullish(),
});

type Stack = "encoder" | "decoder";

/** mT5 (Xue and others 2021) has gated feed-forward layers and an output layer of its own, whose input is not scaled. */
export function mt5(checkpoint: Checkpoint): EncoderDecoder {
  const config = { feed_forward_proj: "gated-gelu", ...checkpoint.config, scale_decoder_outputs: false };
  return t5({ ...checkpoint, config });
}

export function t5(checkpoint: Checkpoint): EncoderDecoder {
  const [config, { name, weights, tokenizer }] = [configOf(checkpoint, Config), checkpoint];
  const { d_model: width, vocab_size: vocabulary, num_heads: heads, d_kv: headSize, eos_token_id: eos } = config;
  const decoderLayers = config.num_decoder_layers ?? config.num_layers;
  const decoderStart = config.decoder_start_token_id ?? config.pad_token_id;
  // `feed_forward_proj` only gives the defaults of the other two keys.
  const { feed_forward_proj: kind } = config;
  const gated = config.is_gated_act ?? kind.startsWith("gated-");
  const named = config.dense_act_fn ?? (kind === "gated-gelu" ? "gelu_new" : kind.replace("gated-", ""));
  const activation = checked(ActivationName, named, `The activation in config.json of ${name}`);
  const tied = ["shared.weight", "decoder.embed_tokens.weight", "encoder.embed_tokens.weight"];

  const embed = (ids: Tensor, stack: Stack): Tensor =>
    gather(weights.get([`${stack}.embed_tokens.weight`, ...tied], [vocabulary, width]), ids, -2);

  const dense = (x: Tensor, at: string, size: number): Tensor =>
    linear(x, weights.get(`${at}.weight`, [size, Number(x.shape.at(-1))]));

  const norm = (x: Tensor, at: string): Tensor =>
    rmsNorm(x, weights.get(`${at}.weight`, [width]), config.layer_norm_epsilon);

  const keysAndValues = (x: Tensor, at: string): KeysAndValues => ({
    keys: dense(x, `${at}.k`, heads * headSize),
    values: dense(x, `${at}.v`, heads * headSize),
  });

  /** [batch, heads, queries, keys]. The first block's table serves the whole stack. */
  function positionBias(positions: Tensor, keyPositions: Tensor, stack: Stack): Tensor {
    const { relative_attention_num_buckets: buckets, relative_attention_max_distance: reach } = config;
    const at = `${stack}.block.0.layer.0.SelfAttention`;
    const table = weights.get(`${at}.relative_attention_bias.weight`, [buckets, heads]);
    const bucketOf = layerNumbers(2 * reach + 1).map((i) => relativeBucket(i - reach, buckets, reach, stack));
    const byDistance = swapAxes(gather(table, constant(integers(bucketOf)), -2), -2, -1);
    const distances = distancesBetween(positions, keyPositions);
    return swapAxes(gather(byDistance, add(clip(distances, -reach, reach), reach), -1), -4, -3);
  }

  function selfAttentionBlock(x: Tensor, at: string, bias: Tensor, extend = (rows: KeysAndValues) => rows): Tensor {
    const normed = norm(x, `${at}.layer_norm`);
    const queries = dense(normed, `${at}.SelfAttention.q`, heads * headSize);
    const read = attend(queries, extend(keysAndValues(normed, `${at}.SelfAttention`)), heads, bias);
    return add(x, dense(read, `${at}.SelfAttention.o`, width));
  }

  function crossAttentionBlock(x: Tensor, at: string, read: (queries: Tensor) => Tensor): Tensor {
    const queries = dense(norm(x, `${at}.layer_norm`), `${at}.EncDecAttention.q`, heads * headSize);
    return add(x, dense(read(queries), `${at}.EncDecAttention.o`, width));
  }

  function feedForwardBlock(x: Tensor, at: string): Tensor {
    const normed = norm(x, `${at}.layer_norm`);
    const widen = (matrix: string): Tensor => dense(normed, `${at}.DenseReluDense.${matrix}`, config.d_ff);
    const activated = ACTIVATIONS[activation](widen(gated ? "wi_0" : "wi"));
    return add(x, dense(gated ? multiply(activated, widen("wi_1")) : activated, `${at}.DenseReluDense.wo`, width));
  }

  // In mT5's vocabulary the masks are ordinary pieces, with a space in front.
  const mask = tokenizer.idOf("▁<extra_id_0>") ?? tokenizer.idOf("<extra_id_0>");
  return {
    kind: "encoder-decoder",
    sizes: { width, vocabulary, heads, headSize, layers: decoderLayers },
    tokens: { before: [], after: [eos], pad: config.pad_token_id, decoderStart, mask },

    embed: (ids) => embed(ids, "encoder"),

    encode(embeddings, padding) {
      const positions = reshape(range(0, embeddings.shape[1]), [1, embeddings.shape[1]]);
      const relative = positionBias(positions, positions, "encoder");
      const bias = padding ? add(relative, padding) : relative;
      let x = embeddings;
      for (const layer of layerNumbers(config.num_layers)) {
        x = selfAttentionBlock(x, `encoder.block.${layer}.layer.0`, bias);
        x = feedForwardBlock(x, `encoder.block.${layer}.layer.1`);
      }
      return norm(x, "encoder.final_layer_norm");
    },

    project: (states) =>
      layerNumbers(decoderLayers).map((layer) =>
        keysAndValues(states, `decoder.block.${layer}.layer.1.EncDecAttention`),
      ),

    decode(ids, context, attendToSource) {
      const bias = add(positionBias(context.positions, context.keyPositions, "decoder"), context.mask);
      let x = embed(ids, "decoder");
      for (const layer of layerNumbers(decoderLayers)) {
        const at = `decoder.block.${layer}.layer`;
        x = selfAttentionBlock(x, `${at}.0`, bias, (rows) => context.extend(layer, rows));
        x = crossAttentionBlock(x, `${at}.1`, (queries) => attendToSource(layer, queries));
        x = feedForwardBlock(x, `${at}.2`);
      }
      return norm(x, "decoder.final_layer_norm");
    },

    logits(states) {
      // Transformers 5 saves every T5 as tied, and records whether it really was in scale_decoder_outputs.
      const scaled = config.scale_decoder_outputs ?? config.tie_word_embeddings;
      const head = weights.get(["lm_head.weight", ...(config.tie_word_embeddings ? tied : [])], [vocabulary, width]);
      return linear(scaled ? multiply(states, width ** -0.5) : states, head);
    },

    infill: (prefix, mask, after) => ({ ids: [...prefix, mask, ...after, eos], decoderIds: [decoderStart, mask] }),
  };
}

/**
 * Near distances (key minus query) get a bucket each, and far ones share buckets on a logarithmic scale.
 * The arithmetic is in 32 bits, as PyTorch's is, because some distances fall exactly on a bucket's edge.
 */
function relativeBucket(distance: number, buckets: number, reach: number, stack: Stack): number {
  const perSide = stack === "encoder" ? Math.floor(buckets / 2) : buckets;
  const side = stack === "encoder" && distance > 0 ? perSide : 0;
  const length = stack === "encoder" ? Math.abs(distance) : Math.max(0, -distance);
  const exact = Math.floor(perSide / 2);
  if (length < exact) return side + length;
  const { fround, log } = Math;
  const share = fround(fround(log(fround(length / exact))) / fround(log(reach / exact)));
  return side + Math.min(perSide - 1, exact + Math.floor(fround(share * (perSide - exact))));
}
