// Llama (Touvron and others 2023), and SmolLM2, Mistral and Qwen, which differ from it in biases, norms and windows:
// a decoder alone, with rotary positions, grouped queries, gated feed-forward layers and a norm before each sublayer.
import { z } from "zod";
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { checked } from "../../checkpoint/json.ts";
import { floats } from "../../tensor/array.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, clip, constant, gather, multiply, reshape, rmsNorm, subtract } from "../../tensor/ops.ts";
import { ACTIVATIONS, ActivationName, attend, distancesBetween, HIDDEN, layerNumbers, linear } from "./layers.ts";
import type { CausalContext, DecoderOnly } from "./network.ts";
import { RotaryConfig, rotationFor, rotator } from "./rotary.ts";

const size = z.int().positive();
const token = z.int().nonnegative();
const Config = z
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
    rope_scaling: RotaryConfig.nullish(),
    rope_parameters: RotaryConfig.nullish(),
    sliding_window: size.nullable().default(4096),
    use_sliding_window: z.boolean().default(false),
    max_window_layers: z.int().default(28),
    layer_types: z.array(z.enum(["full_attention", "sliding_attention"])).nullish(),
    bos_token_id: token.nullish(),
    eos_token_id: z.union([token, z.array(token)]).nullish(),
  })
  .refine((c) => c.num_attention_heads % (c.num_key_value_heads ?? 1) === 0, {
    error: "num_attention_heads must be a multiple of num_key_value_heads",
  })
  .refine((c) => (c.head_dim ?? c.hidden_size / c.num_attention_heads) % 2 === 0, {
    error: "a head's size must be even",
  });

type Config = z.infer<typeof Config>;

interface Family {
  /** Whether a projection, such as `q_proj`, has a bias. */
  biased(projection: string, config: Config): boolean;
  /** Whether a layer attends only within the sliding window. */
  slides?(layer: number, config: Config): boolean;
  /** Whether each head's queries and keys have a norm. */
  normsHeads?: boolean;
  headSize?: number;
}

const isAttention = (projection: string): boolean => /^[qkvo]_/.test(projection);
const slidesInQwen: Family["slides"] = (layer, { use_sliding_window, layer_types, max_window_layers }) =>
  use_sliding_window && (layer_types ? layer_types[layer] === "sliding_attention" : layer >= max_window_layers);

export const llama = family({ biased: (at, config) => (isAttention(at) ? config.attention_bias : config.mlp_bias) });
export const mistral = family({ biased: () => false, slides: () => true });
export const qwen2 = family({ biased: (at) => /^[qkv]_/.test(at), slides: slidesInQwen });
export const qwen3 = family({
  biased: (at, config) => isAttention(at) && config.attention_bias,
  slides: slidesInQwen,
  normsHeads: true,
  headSize: 128,
});

function family(traits: Family): (checkpoint: Checkpoint) => DecoderOnly {
  return (checkpoint) => build(checkpoint, traits);
}

function build({ name, config: raw, weights }: Checkpoint, traits: Family): DecoderOnly {
  const config = checked(Config, { head_dim: traits.headSize, ...raw }, `config.json of ${name}`);
  const { hidden_size: width, vocab_size: vocabulary, num_attention_heads: heads, num_hidden_layers: layers } = config;
  const [keyHeads, headSize] = [config.num_key_value_heads ?? heads, config.head_dim ?? width / heads];
  const { max_position_embeddings: positions, sliding_window: window } = config;

  function dense(x: Tensor, at: string, projection: string, size: number): Tensor {
    const bias = traits.biased(projection, config) ? weights.get(`${at}.${projection}.bias`, [size]) : undefined;
    return linear(x, weights.get(`${at}.${projection}.weight`, [size, Number(x.shape.at(-1))]), bias);
  }

  const norm = (x: Tensor, at: string): Tensor =>
    rmsNorm(x, weights.get(`${at}.weight`, [Number(x.shape.at(-1))]), config.rms_norm_eps);

  /** Returns the attention sublayer, with what all layers share worked out once. */
  function attention(context: CausalContext): (x: Tensor, layer: number) => Tensor {
    const [turnQueries, turnKeys] = [headSize ** -0.5, 1].map((scale) => rotator(context.rotation, scale));
    const windowed = window === null ? context.mask : add(context.mask, beyondWindow(context, window));

    return (x, layer) => {
      const [at, [batch, time]] = [`layers.${layer}.self_attn`, x.shape];
      const headsOf = (part: "q" | "k", count: number): Tensor => {
        const split = reshape(dense(x, at, `${part}_proj`, count * headSize), [batch, time, count, headSize]);
        return traits.normsHeads ? norm(split, `${at}.${part}_norm`) : split;
      };
      const rows = context.extend(layer, {
        keys: reshape(turnKeys(headsOf("k", keyHeads)), [batch, time, keyHeads * headSize]),
        values: dense(x, at, "v_proj", keyHeads * headSize),
      });
      const queries = reshape(turnQueries(headsOf("q", heads)), [batch, time, heads * headSize]);
      const mask = traits.slides?.(layer, config) ? windowed : context.mask;
      return dense(attend(queries, rows, heads, mask, context.observe), at, "o_proj", width);
    };
  }

  function feedForward(x: Tensor, at: string): Tensor {
    const [gate, up] = ["gate_proj", "up_proj"].map((matrix) => dense(x, at, matrix, config.intermediate_size));
    return dense(multiply(ACTIVATIONS[config.hidden_act](gate), up), at, "down_proj", width);
  }

  const tied = config.tie_word_embeddings ? ["embed_tokens.weight", "lm_head.weight"] : [];
  const table = (own: string): Tensor => weights.get([own, ...tied], [vocabulary, width]);
  const scaling = config.rope_scaling ?? config.rope_parameters ?? {};

  return {
    kind: "decoder-only",
    sizes: { width, vocabulary, heads, keyHeads, headSize, layers, positions },
    startToken: config.bos_token_id ?? [config.eos_token_id ?? 0].flat()[0],
    rotation: rotationFor(scaling, { headSize, theta: config.rope_theta, positions }),

    embed: (ids) => gather(table("embed_tokens.weight"), ids, -2),

    decode(embeddings, context) {
      const attendAt = attention(context);
      let x = embeddings;
      for (const layer of layerNumbers(layers)) {
        const at = `layers.${layer}`;
        x = add(x, attendAt(norm(x, `${at}.input_layernorm`), layer));
        x = add(x, feedForward(norm(x, `${at}.post_attention_layernorm`), `${at}.mlp`));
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
