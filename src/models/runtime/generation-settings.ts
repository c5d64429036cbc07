import { z } from "zod";
import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { checked } from "../../checkpoint/json.ts";
import type { DecoderOnly, EncoderDecoder, Network } from "../families/network.ts";
import { KNOWN_UNFOLLOWED, unfollowedKeys } from "./unfollowed-settings.ts";

/** These mean what their namesakes in Transformers do. Lengths count the decoder's start token. */
export interface GenerationOptions {
  /** 1 is greedy search. */
  numBeams?: number;
  minLength?: number;
  maxLength?: number;
  lengthPenalty?: number;
  /** 0 allows any repetition. */
  noRepeatNgramSize?: number;
  repetitionPenalty?: number;
  earlyStopping?: boolean | "never";
}

export interface GenerationSettings extends Required<GenerationOptions> {
  endTokens: number[];
  forcedFirstToken?: number;
  forcedLastToken?: number;
}

export interface CheckpointDefaults {
  prompt: string;
  generation: GenerationSettings;
  decoderStart?: number;
  /** Keys in the checkpoint that would change Transformers' output, and are not followed here. */
  ignored: string[];
}

const count = z.int().nonnegative();
const tokens = z.union([count.transform((id) => [id]), z.array(count)]);
const Keys = z
  .object({
    prefix: z.string(),
    num_beams: count.positive(),
    min_length: count,
    max_length: count,
    min_new_tokens: count,
    max_new_tokens: count,
    length_penalty: z.number(),
    no_repeat_ngram_size: count,
    repetition_penalty: z.number().positive(),
    early_stopping: z.union([z.boolean(), z.literal("never")]),
    decoder_start_token_id: count,
    bos_token_id: count,
    eos_token_id: tokens,
    forced_bos_token_id: count,
    forced_eos_token_id: tokens,
    force_bos_token_to_be_generated: z.boolean(),
  })
  .partial()
  .loose();
const Tasks = z.record(z.string(), z.record(z.string(), z.unknown())).nullish();
const FOLLOWED = Object.keys(Keys.shape);
const TOKEN_KEYS = FOLLOWED.filter((key) => key.includes("_token_"));
/** Each length, and the newer key that overrides it. */
const NEW_TOKENS: Record<string, string> = { min_length: "min_new_tokens", max_length: "max_new_tokens" };

type Layer = Record<string, unknown>;

/** Transformers writes 20 tokens when nothing says otherwise. */
const DEFAULT_NEW_TOKENS = 20;
/** Its text-generation pipeline writes this many. */
const CAUSAL_NEW_TOKENS = 256;

/**
 * Each setting comes from the generation config, else from the task in `task_specific_params`: the one whose prefix
 * the prompt starts with, or else summarization. A generation config that sets `num_beams` is complete by itself.
 */
export function checkpointDefaults(checkpoint: Checkpoint, network: Network, prompt?: string): CheckpointDefaults {
  const { name, config, generationConfig } = checkpoint;
  const tasks = checked(Tasks, config.task_specific_params, `config.json of ${name}`) ?? {};
  const prompted = Object.values(tasks).find(
    ({ prefix }) => typeof prefix === "string" && prefix && prompt?.startsWith(prefix),
  );
  const task = prompted ?? tasks.summarization ?? {};

  // Beside a generation config, Transformers reads no settings from config.json. Its special tokens still fill gaps.
  const inConfig = generationConfig ? TOKEN_KEYS : [...FOLLOWED, ...KNOWN_UNFOLLOWED];
  const fromConfig = Object.fromEntries(inConfig.map((key) => [key, config[key]]));
  const own = generationConfig ?? {};
  const layers = own.num_beams ? [own] : [fromConfig, withoutLengthsOf(own, task), own];
  // Later layers win.
  const given = layers.flatMap(Object.entries).filter(([, value]) => value !== null && value !== undefined);
  const keys = checked(Keys, Object.fromEntries(given), `The generation settings of ${name}`);

  // A decoder-only model's `min_length` and `max_length` count its input, so they are idle only beside the newer keys.
  const followed = FOLLOWED.filter(
    (key) => network.kind !== "decoder-only" || !(key in NEW_TOKENS) || NEW_TOKENS[key] in keys,
  );
  return {
    prompt: prompt ?? `${typeof task.prefix === "string" ? task.prefix : ""}{source}`,
    decoderStart: keys.decoder_start_token_id,
    generation: settingsOf(keys, network),
    ignored: unfollowedKeys(keys, followed),
  };
}

/** A length can be given in two ways, and the way that wins within a layer must not win from a lower one. */
function withoutLengthsOf(upper: Layer, lower: Layer): Layer {
  const outdone = Object.keys(NEW_TOKENS).filter((key) => typeof upper[key] === "number");
  return { ...lower, ...Object.fromEntries(outdone.map((key) => [NEW_TOKENS[key], null])) };
}

/** Greedy search, for a model that has no settings of its own. */
export function plainGeneration(endTokens: number[]): GenerationSettings {
  return settingsOf({}, { kind: "decoder-only", endTokens });
}

function settingsOf(
  keys: z.infer<typeof Keys>,
  network: EncoderDecoder | Pick<DecoderOnly, "kind" | "endTokens">,
): GenerationSettings {
  const lengths =
    network.kind === "decoder-only"
      ? { min: 0, max: CAUSAL_NEW_TOKENS + 1 }
      : { min: keys.min_length, max: keys.max_length };
  const legacyFirst = keys.force_bos_token_to_be_generated ? (keys.bos_token_id ?? 0) : undefined;
  const newTokens = keys.max_new_tokens ?? (lengths.max === undefined ? DEFAULT_NEW_TOKENS : lengths.max - 1);
  return {
    numBeams: keys.num_beams ?? 1,
    minLength: keys.min_new_tokens === undefined ? (lengths.min ?? 0) : keys.min_new_tokens + 1,
    maxLength: newTokens + 1,
    lengthPenalty: keys.length_penalty ?? 1,
    noRepeatNgramSize: keys.no_repeat_ngram_size ?? 0,
    repetitionPenalty: keys.repetition_penalty ?? 1,
    earlyStopping: keys.early_stopping ?? false,
    endTokens:
      keys.eos_token_id ?? (network.kind === "decoder-only" ? network.endTokens : network.tokens.after.slice(0, 1)),
    forcedFirstToken: keys.forced_bos_token_id ?? legacyFirst,
    forcedLastToken: keys.forced_eos_token_id?.[0],
  };
}
