// Llama (Touvron and others 2023), and SmolLM2, Mistral and Qwen, which differ from it in biases, norms and windows.
import { z } from "zod";
import { type Checkpoint, configOf } from "../../checkpoint/checkpoint.ts";
import { headSizeOf, isAttention, LlamaConfig, llamaLayers, type Traits } from "./llama-layers.ts";
import type { DecoderOnly } from "./network.ts";
import { RotaryConfig, rotaryFor } from "./rotary.ts";

const Config = LlamaConfig.safeExtend({
  rope_scaling: RotaryConfig.nullish(),
  rope_parameters: RotaryConfig.nullish(),
  use_sliding_window: z.boolean().default(false),
  max_window_layers: z.int().default(28),
});

type Config = z.infer<typeof Config>;

const slidesInQwen =
  ({ use_sliding_window, layer_types, max_window_layers }: Config): Traits["slides"] =>
  (layer) =>
    use_sliding_window && (layer_types ? layer_types[layer] === "sliding_attention" : layer >= max_window_layers);

export const llama = family((config) => ({
  biased: (at) => (isAttention(at) ? config.attention_bias : config.mlp_bias),
}));
export const mistral = family(() => ({ slides: () => true }));
export const qwen2 = family((config) => ({ biased: (at) => /^[qkv]_/.test(at), slides: slidesInQwen(config) }));
export const qwen3 = family(
  (config) => ({
    biased: (at) => isAttention(at) && config.attention_bias,
    slides: slidesInQwen(config),
    normsHeads: true,
  }),
  { head_dim: 128 },
);

function family(
  traitsOf: (config: Config) => Omit<Traits, "rotaries">,
  defaults: Partial<Config> = {},
): (checkpoint: Checkpoint) => DecoderOnly {
  return (checkpoint) => {
    const config = configOf(checkpoint, Config, defaults);
    const { rope_scaling, rope_parameters, rope_theta: theta, max_position_embeddings: positions } = config;
    const rotary = rotaryFor(rope_scaling ?? rope_parameters ?? {}, { headSize: headSizeOf(config), theta, positions });
    return llamaLayers(checkpoint, config, { ...traitsOf(config), rotaries: [rotary] });
  };
}
