// Which of a checkpoint's generation settings would change Transformers' tokens, and yet are not followed here.

/** The keys that are known to, each with the value at which it does nothing. */
const NEUTRAL: Record<string, unknown> = {
  do_sample: false,
  bad_words_ids: null,
  force_words_ids: null,
  constraints: null,
  suppress_tokens: null,
  begin_suppress_tokens: null,
  sequence_bias: null,
  stop_strings: null,
  max_time: null,
  encoder_no_repeat_ngram_size: 0,
  encoder_repetition_penalty: 1,
  exponential_decay_length_penalty: null,
  num_beam_groups: 1,
  diversity_penalty: 0,
  penalty_alpha: 0,
  guidance_scale: 1,
  dola_layers: null,
  renormalize_logits: false,
  token_healing: false,
  watermarking_config: null,
  // These two are followed, except for a decoder-only model.
  min_length: 0,
  max_length: 20,
};

const HARMLESS = [
  // Bookkeeping, and what else is returned.
  /^(_.*|transformers_version|pad_token_id|output_.*|return_dict_in_generate|num_return_sequences)$/,
  // These act only under do_sample or penalty_alpha, which get the warning.
  /^(temperature|top_[hkp]|min_p|typical_p|epsilon_cutoff|eta_cutoff)$/,
  // Ways to reach the same tokens sooner, or in less memory.
  /cache|compile|assistant|lookbehind|batching/,
  /^(prompt_lookup_num_tokens|max_matching_ngram_size|use_mtp|speculation_type|prefill_chunk_size|low_memory)$/,
  /^remove_invalid_values$/,
];

/** In config.json, generation settings lie among the architecture's, so only the known ones can be picked out. */
export const KNOWN_UNFOLLOWED = Object.keys(NEUTRAL);

/** Any key counts that is neither followed nor known to be harmless, so one that Transformers adds is not missed. */
export function unfollowedKeys(settings: Record<string, unknown>, followed: readonly string[]): string[] {
  const isIdle = (key: string, value: unknown): boolean =>
    value === NEUTRAL[key] || value === false || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
  return Object.keys(settings).filter(
    (key) => !followed.includes(key) && !HARMLESS.some((pattern) => pattern.test(key)) && !isIdle(key, settings[key]),
  );
}
