// adapter_config.json, as PEFT writes it.
import { z } from "zod";
import { SumscopeError } from "../../errors.ts";
import type { Repository } from "../hub.ts";
import { checked, readJson } from "../json.ts";

export const ADAPTER_CONFIG = "adapter_config.json";

const rank = z.int().positive();
const flag = z.boolean().nullish();

const Config = z.object({
  base_model_name_or_path: z.string().nullish(),
  revision: z.string().nullish(),
  task_type: z.string().nullish(),
  r: rank.default(8),
  lora_alpha: z.number().default(8),
  use_rslora: flag,
  use_dora: flag,
  rank_pattern: z.record(z.string(), rank).nullish(),
  alpha_pattern: z.record(z.string(), z.number()).nullish(),
});

export type AdapterConfig = z.infer<typeof Config>;

/** These steer only the training, or say which tensors were saved, which the tensors' own names say too. */
const WITHOUT_EFFECT = new Set(
  `auto_mapping peft_version inference_mode runtime_config lora_dropout megatron_core qalora_group_size
   eva_config loftq_config corda_config astra_config lora_ga_config
   target_modules exclude_modules layers_to_transform layers_pattern modules_to_save ensure_weight_tying
   bias lora_bias fan_in_fan_out`.split(/\s+/),
);

/** The values that are followed. Other starts, such as PiSSA's, rewrite the base's weights before training. */
const CHOICES: Record<string, unknown[]> = {
  peft_type: ["LORA"],
  task_type: ["SEQ_2_SEQ_LM", "CAUSAL_LM", "SEQ_CLS", "FEATURE_EXTRACTION"],
  init_lora_weights: [true, "gaussian", "eva", "orthogonal", "mica", "nora"],
};

/** Nothing if the repository holds no adapter. Any field that is set and is not followed is refused. */
export async function readAdapterConfig(repository: Repository): Promise<AdapterConfig | undefined> {
  const fields = await readJson(repository, ADAPTER_CONFIG, z.looseObject({ peft_type: z.string() }));
  if (!fields) return undefined;
  // Another method has many fields of its own, which would hide the cause.
  const judged = fields.peft_type === "LORA" ? fields : { peft_type: fields.peft_type };
  const refused = Object.entries(judged).filter(([field, value]) => isSet(value) && !isFollowed(field, value));
  if (refused.length > 0) {
    const listed = refused.map(([field, value]) => `"${field}": ${JSON.stringify(value).slice(0, 60)}`).join(" and ");
    throw unsupportedAdapter(repository.name, `has ${listed} in ${ADAPTER_CONFIG}`);
  }
  return checked(Config, fields, `${ADAPTER_CONFIG} of ${repository.name}`);
}

function isSet(value: unknown): boolean {
  return !["null", "false", "[]", "{}"].includes(JSON.stringify(value));
}

function isFollowed(field: string, value: unknown): boolean {
  if (Object.hasOwn(CHOICES, field)) return CHOICES[field].includes(value);
  return Object.hasOwn(Config.shape, field) || WITHOUT_EFFECT.has(field);
}

export function unsupportedAdapter(name: string, feature: string): SumscopeError {
  return new SumscopeError(
    `The adapter ${name} ${feature}, which is not supported. If PEFT's merge_and_unload() can merge it, ` +
      "save that model with its tokenizer in a new folder, and name the folder.",
  );
}

/** A module's rank, and the factor of its update. `module` is its whole path, as in "model.layers.0.mlp.up_proj". */
export function scalingOf(config: AdapterConfig, module: string, name: string): { rank: number; scale: number } {
  function byPattern(field: "rank_pattern" | "alpha_pattern"): number | undefined {
    return Object.entries(config[field] ?? {}).find(([pattern]) => {
      try {
        return new RegExp(`^(.*\\.)?(${pattern})$`, "u").test(module);
      } catch {
        throw unsupportedAdapter(name, `has the expression ${pattern} in "${field}"`);
      }
    })?.[1];
  }
  const [rank, alpha] = [byPattern("rank_pattern") ?? config.r, byPattern("alpha_pattern") ?? config.lora_alpha];
  return { rank, scale: alpha / (config.use_rslora ? Math.sqrt(rank) : rank) };
}
