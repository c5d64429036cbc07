// What Llama's kind of decoder has in common: rotary positions, grouped queries, gated feed-forward layers and a norm
// before each sublayer.
import { z } from "zod";
import { type Checkpoint, size, token } from "../../checkpoint/checkpoint.ts";
import { floats } from "../../tensor/array.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, clip, constant, gather, multiply, reshape, rmsNorm, subtract } from "../../tensor/ops.ts";
import { ACTIVATIONS, ActivationName, attend, distancesBetween, HIDDEN, layerNumbers, linear } from "./layers.ts";
import type { CausalContext, DecoderOnly } from "./network.ts";
import { type Rotary, rotator } from "./rotary.ts";

export const LlamaConfig = z
  .object({
    vocab_size: size,
    hidden_size: size,
    intermediate_size: size,
    num_hidden_layers: size,
    num_attention_heads: size,
    num_key_value_heads: size.nullish(),
    head_dim: size.nullish(),
    max_position_embeddings: size,
    hidden_act: ActivationName.default("silu"),
    rms_norm_eps: z.number().default(1e-6),
    tie_word_embeddings: z.boolean().default(false),
    attention_bias: z.boolean().default(false),
    mlp_bias: z.boolean().default(false),
    rope_theta: z.number().positive().default(10_000),
    sliding_window: size.nullable().default(4096),
    layer_types: z.array(z.enum(["full_attention", "sliding_attention"])).nullish(),
    bos_token_id: token.nullish(),
    pad_token_id: z.int().nullish(),
    eos_token_id: z.union([token, z.array(token)]).nullish(),
  })
  .refine((c) => c.num_attention_heads % (c.num_key_value_heads ?? 1) === 0, {
    error: "num_attention_heads must be a multiple of num_key_value_heads",
  })
  .refine((c) => headSizeOf(c) % 2 === 0, { error: "a head's size must be even" });

export type LlamaConfig = z.infer<typeof LlamaConfig>;

export function headSizeOf(config: {
  head_dim?: number | null;
  hidden_size: number;
  num_attention_heads: number;
}): number {
  return config.head_dim ?? config.hidden_size / config.num_attention_heads;
}

export const isAttention = (projection: string): boolean => /^[qkvo]_/.test(projection);

/** The names of the norms before a sublayer and, if it has one, after it. */
type Norms = [before: string, after?: string];

/** What differs between the families. */
export interface Traits {
  /** One for all layers, or one for those that see everything and one for those that slide. */
  rotaries: Rotary[];
  /** Whether a projection, such as `q_proj`, has a bias. */
  biased?(projection: string): boolean;
  /** Whether a layer attends only within the sliding window. */
  slides?(layer: number): boolean;
  /** Whether each head's queries and keys have a norm. */
  normsHeads?: boolean;
  norms?: Record<"attention" | "feedForward", Norms>;
  /** From a norm's stored weight to its gain. */
  gainOf?(weight: Tensor): Tensor;
  queryScale?: number;
  embeddingScale?: number;
}

export function llamaLayers({ weights }: Checkpoint, config: LlamaConfig, traits: Traits): DecoderOnly {
  const { hidden_size: width, vocab_size: vocabulary, num_attention_heads: heads, num_hidden_layers: layers } = config;
  const [keyHeads, headSize] = [config.num_key_value_heads ?? heads, headSizeOf(config)];
  const { max_position_embeddings: positions, sliding_window: window } = config;
  const { rotaries, queryScale = headSize ** -0.5, embeddingScale, gainOf = (weight) => weight } = traits;
  const { norms = { attention: ["input_layernorm"], feedForward: ["post_attention_layernorm"] } } = traits;

  function dense(x: Tensor, at: string, projection: string, size: number): Tensor {
    const bias = traits.biased?.(projection) ? weights.get(`${at}.${projection}.bias`, [size]) : undefined;
    return linear(x, weights.get(`${at}.${projection}.weight`, [size, Number(x.shape.at(-1))]), bias);
  }

  const norm = (x: Tensor, at: string): Tensor =>
    rmsNorm(x, gainOf(weights.get(`${at}.weight`, [Number(x.shape.at(-1))])), config.rms_norm_eps);

  function residual(x: Tensor, at: string, [before, after]: Norms, sublayer: (x: Tensor) => Tensor): Tensor {
    const change = sublayer(norm(x, `${at}.${before}`));
    return add(x, after ? norm(change, `${at}.${after}`) : change);
  }

  /** Returns the attention sublayer, with what all layers share worked out once. */
  function attention(context: CausalContext): (x: Tensor, layer: number) => Tensor {
    const turns = rotaries.map((each, i) => [queryScale, 1].map((scale) => rotator(context.rotation, each, i, scale)));
    const windowed = window === null ? context.mask : add(context.mask, beyondWindow(context, window));

    return (x, layer) => {
      const [at, [batch, time]] = [`layers.${layer}.self_attn`, x.shape];
      const [mask, [turnQueries, turnKeys]] = traits.slides?.(layer)
        ? [windowed, turns[turns.length - 1]]
        : [context.mask, turns[0]];
      const headsOf = (part: "q" | "k", count: number): Tensor => {
        const split = reshape(dense(x, at, `${part}_proj`, count * headSize), [batch, time, count, headSize]);
        return traits.normsHeads ? norm(split, `${at}.${part}_norm`) : split;
      };
      const rows = context.extend(layer, {
        keys: reshape(turnKeys(headsOf("k", keyHeads)), [batch, time, keyHeads * headSize]),
        values: dense(x, at, "v_proj", keyHeads * headSize),
      });
      const queries = reshape(turnQueries(headsOf("q", heads)), [batch, time, heads * headSize]);
      return dense(attend(queries, rows, heads, mask, context.observe), at, "o_proj", width);
    };
  }

  function feedForward(x: Tensor, at: string): Tensor {
    const [gate, up] = ["gate_proj", "up_proj"].map((matrix) => dense(x, at, matrix, config.intermediate_size));
    return dense(multiply(ACTIVATIONS[config.hidden_act](gate), up), at, "down_proj", width);
  }

  const tied = config.tie_word_embeddings ? ["embed_tokens.weight", "lm_head.weight"] : [];
  const table = (own: string): Tensor => weights.get([own, ...tied], [vocabulary, width]);
  const endTokens = [config.eos_token_id ?? []].flat();

  return {
    kind: "decoder-only",
    sizes: { width, vocabulary, heads, keyHeads, headSize, layers, positions },
    startToken: config.bos_token_id ?? endTokens[0] ?? 0,
    endTokens,
    padToken: config.pad_token_id ?? undefined,
    rotaries,

    embed(ids) {
      const rows = gather(table("embed_tokens.weight"), ids, -2);
      return embeddingScale ? multiply(rows, embeddingScale) : rows;
    },

    decode(embeddings, context) {
      const attendAt = attention(context);
      let x = embeddings;
      for (const layer of layerNumbers(layers)) {
        const at = `layers.${layer}`;
        x = residual(x, at, norms.attention, (own) => attendAt(own, layer));
        x = residual(x, at, norms.feedForward, (own) => feedForward(own, `${at}.mlp`));
      }
      return norm(x, "norm");
    },

    logits: (states) => linear(states, table("lm_head.weight")),
  };
}

/** [1, time, keys]: hides the keys that lie `window` positions or more behind. */
function beyondWindow({ positions, keyPositions }: CausalContext, window: number): Tensor {
  const behind = multiply(distancesBetween(positions, keyPositions), -1);
  return gather(constant(floats([0, HIDDEN])), clip(subtract(behind, window - 1), 0, 1), -1);
}
