// Gemma 3 (Gemma Team 2025), without its eyes: Llama's layers with a norm after each sublayer too. Most layers see only
// a sliding window, and those have rotary positions of their own.
import { z } from "zod";
import { type Checkpoint, configOf } from "../../checkpoint/checkpoint.ts";
import { add } from "../../tensor/ops.ts";
import { ActivationName, unsupported } from "./layers.ts";
import { headSizeOf, isAttention, LlamaConfig, llamaLayers } from "./llama-layers.ts";
import type { DecoderOnly } from "./network.ts";
import { RotaryConfig, rotaryFor } from "./rotary.ts";

/** Those of Transformers, which leaves them out of a `text_config`. */
const DEFAULTS = {
  vocab_size: 262_208,
  hidden_size: 2304,
  intermediate_size: 9216,
  num_hidden_layers: 26,
  num_attention_heads: 8,
  num_key_value_heads: 4,
  head_dim: 256,
  max_position_embeddings: 131_072,
  tie_word_embeddings: true,
  rope_theta: 1_000_000,
  pad_token_id: 0,
  eos_token_id: 1,
  bos_token_id: 2,
};

const Config = LlamaConfig.safeExtend({
  hidden_activation: ActivationName.default("gelu_pytorch_tanh"),
  query_pre_attn_scalar: z.number().positive().default(256),
  sliding_window_pattern: z.int().positive().default(6),
  rope_local_base_freq: z.number().positive().default(10_000),
  rope_scaling: RotaryConfig.nullish(),
  rope_parameters: z.partialRecord(z.enum(["full_attention", "sliding_attention"]), RotaryConfig.nullable()).nullish(),
  attn_logit_softcapping: unsupported,
  final_logit_softcapping: unsupported,
  use_bidirectional_attention: unsupported,
}).refine((c) => !c.layer_types || c.layer_types.length >= c.num_hidden_layers, {
  error: "layer_types must name each layer's",
});

export function gemma3(checkpoint: Checkpoint): DecoderOnly {
  // A model that also reads images describes this part of itself in text_config.
  const { text_config: own = checkpoint.config } = checkpoint.config;
  const config = configOf({ ...checkpoint, config: own as Checkpoint["config"] }, Config, DEFAULTS);
  const { layer_types, sliding_window_pattern: period, rope_parameters: byType, rope_scaling } = config;
  const geometry = { headSize: headSizeOf(config), positions: config.max_position_embeddings };

  return llamaLayers(
    checkpoint,
    { ...config, hidden_act: config.hidden_activation },
    {
      rotaries: [
        rotaryFor({ ...byType?.full_attention, ...rope_scaling }, { ...geometry, theta: config.rope_theta }),
        rotaryFor(byType?.sliding_attention ?? {}, { ...geometry, theta: config.rope_local_base_freq }),
      ],
      biased: (at) => isAttention(at) && config.attention_bias,
      slides: (layer) => (layer_types ? layer_types[layer] === "sliding_attention" : (layer + 1) % period !== 0),
      normsHeads: true,
      norms: {
        attention: ["input_layernorm", "post_attention_layernorm"],
        feedForward: ["pre_feedforward_layernorm", "post_feedforward_layernorm"],
      },
      gainOf: (weight) => add(weight, 1),
      queryScale: config.query_pre_attn_scalar ** -0.5,
      embeddingScale: Math.sqrt(config.hidden_size),
    },
  );
}
