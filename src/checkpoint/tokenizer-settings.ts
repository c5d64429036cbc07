// tokenizer_config.json, with the special tokens that older checkpoints keep in a file of their own.
import { z } from "zod";
import type { Repository } from "./hub.ts";
import { readJson } from "./json.ts";
import { AddedToken } from "./tokenizer-definition.ts";

export const Settings = z.looseObject({
  tokenizer_class: z.string().nullish(),
  add_prefix_space: z.boolean().nullish(),
  add_bos_token: z.boolean().nullish(),
  legacy: z.boolean().nullish(),
  model_max_length: z.number().positive().optional().catch(undefined),
  do_lower_case: z.boolean().nullish(),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().nullish(),
  src_lang: z.string().nullish(),
  tgt_lang: z.string().nullish(),
  added_tokens_decoder: z.record(z.string().regex(/^\d{1,7}$/), AddedToken.omit({ id: true })).nullish(),
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
});
export type Settings = z.infer<typeof Settings>;

export async function readSettings(repository: Repository): Promise<Settings> {
  const settings = (await readJson(repository, "tokenizer_config.json", Settings)) ?? {};
  // Transformers reads this file only beside older settings, and then prefers it.
  if (settings.added_tokens_decoder) return settings;
  return { ...settings, ...(await readJson(repository, "special_tokens_map.json", Settings)) };
}

/** A token is saved as its string or as an object, alone or in a list. */
export function contentsOf(value: unknown): string[] {
  return [value].flat().flatMap((token) => (typeof token === "string" ? token : (Object(token).content ?? [])));
}
