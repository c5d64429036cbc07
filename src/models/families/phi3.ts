// Phi-3, Phi-3.5 and Phi-4-mini (Abdin and others 2024): Llama's layers with their matrices saved in stacks, and
// rotary positions that may turn only part of a head, and that LongRoPE (Ding and others 2024) stretches.
import { z } from "zod";
import { type Checkpoint, configOf } from "../../checkpoint/checkpoint.ts";
import { checked } from "../../checkpoint/json.ts";
import type { Weights } from "../../checkpoint/weights.ts";
import { sum } from "../../stats/describe.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { stored } from "../../tensor/ops.ts";
import { layerNumbers, unsupported } from "./layers.ts";
import { headSizeOf, LlamaConfig, llamaLayers } from "./llama-layers.ts";
import type { DecoderOnly } from "./network.ts";
import { frequencyOf, positive, type Rotary } from "./rotary.ts";

/** Those of Transformers, where they are not Llama's. */
const DEFAULTS = { rms_norm_eps: 1e-5, sliding_window: null, bos_token_id: 1, eos_token_id: 32_000 };

/** The first checkpoints call LongRoPE "su" or "yarn". */
const Scaling = z.enum(["default", "longrope", "su", "yarn"]);
const Rope = z
  .object({
    type: Scaling,
    rope_type: Scaling,
    rope_theta: positive,
    partial_rotary_factor: positive.max(1),
    short_factor: z.array(positive),
    long_factor: z.array(positive),
    factor: positive.nullable(),
    attention_factor: positive.nullable(),
  })
  .partial();

const Config = LlamaConfig.safeExtend({
  original_max_position_embeddings: z.int().min(2).default(4096),
  partial_rotary_factor: positive.max(1).default(1),
  rope_scaling: Rope.nullish(),
  rope_parameters: Rope.nullish(),
  attention_bias: unsupported,
  mlp_bias: unsupported,
  lm_head_bias: unsupported,
});

type Config = z.infer<typeof Config>;

export function phi3(checkpoint: Checkpoint): DecoderOnly {
  const config = configOf(checkpoint, Config, DEFAULTS);
  const rotary = rotaryOf(config, `config.json of ${checkpoint.name}`);
  const weights = unstacked(checkpoint.weights, config);
  return {
    ...llamaLayers({ ...checkpoint, weights }, config, { rotaries: [rotary], slides: () => true }),
    longAfter: rotary.longFrequencies && config.original_max_position_embeddings,
  };
}

function rotaryOf(config: Config, file: string): Rotary {
  const rope = config.rope_scaling ?? config.rope_parameters ?? {};
  const { rope_theta: theta = config.rope_theta, partial_rotary_factor: share = config.partial_rotary_factor } = rope;
  const Turned = z.int().multipleOf(2, "partial_rotary_factor must leave an even number of axes to turn");
  const headSize = checked(Turned, Math.floor(share * headSizeOf(config)), file);
  const slowedBy = (factors: number[]): Float32Array =>
    Float32Array.from(factors, (factor, pair) => frequencyOf(pair, { headSize, theta }) / factor);
  if ((rope.rope_type ?? rope.type ?? "default") === "default") {
    return { frequencies: slowedBy(Array(headSize / 2).fill(1)), length: 1 };
  }

  const EachPair = z.array(z.number()).length(headSize / 2);
  const Factors = z.object({ short_factor: EachPair, long_factor: EachPair });
  const { short_factor, long_factor } = checked(Factors, rope, file);
  const { max_position_embeddings: positions, original_max_position_embeddings: trained } = config;
  const stretch = Math.max(1, rope.factor ?? positions / trained);
  return {
    frequencies: slowedBy(short_factor),
    longFrequencies: slowedBy(long_factor),
    length: rope.attention_factor ?? Math.sqrt(1 + Math.log(stretch) / Math.log(trained)),
  };
}

/** The same weights under Llama's names too. Each matrix of a stack is a run of its rows, so it is read where it lies. */
function unstacked(weights: Weights, config: Config): Weights {
  const { hidden_size: width, intermediate_size: wide, num_attention_heads: heads } = config;
  const [queries, keys] = [heads, config.num_key_value_heads ?? heads].map((count) => count * headSizeOf(config));
  const parts = new Map<unknown, Tensor>();

  function unstack(at: string, stack: string, rows: Record<string, number>): void {
    const whole = weights.get(`${at}.${stack}.weight`, [sum(Object.values(rows)), width]) as Tensor<"stored">;
    let { file, offset } = whole.attributes.at;
    for (const [name, count] of Object.entries(rows)) {
      parts.set(`${at}.${name}.weight`, stored({ file, offset, shape: [count, width] }));
      offset += 4 * count * width;
    }
  }

  for (const layer of layerNumbers(config.num_hidden_layers)) {
    unstack(`layers.${layer}.self_attn`, "qkv_proj", { q_proj: queries, k_proj: keys, v_proj: keys });
    unstack(`layers.${layer}.mlp`, "gate_up_proj", { gate_proj: wide, up_proj: wide });
  }
  return { ...weights, get: (name, shape) => parts.get(name) ?? weights.get(name, shape) };
}
