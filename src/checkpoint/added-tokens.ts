// The tokens that were added to a vocabulary, from each of the files in which Transformers may have saved them.
import { readFileSync } from "node:fs";
import type { Repository } from "./hub.ts";
import { readJson } from "./json.ts";
import { type TokenizerDefinition, Vocabulary } from "./tokenizer-definition.ts";
import { contentsOf, type Settings } from "./tokenizer-settings.ts";

/** The keys that list special tokens with no part in framing a text. */
const SEPARATOR_KEYS = ["additional_special_tokens", "extra_special_tokens", "sep_token"];
/** Base models' own: the usual roles, T5's and PEGASUS's masks, mBART's languages, and Qwen's marks. */
const CONTROLS =
  /^(<(\/?s|pad|(extra_id|unk|mask)(_\d+)?)>|\[MASK\]|[a-z]{2}_[A-Z]{2}|<\|(im|object_ref|box|quad|vision|image|video)_\w+\|>|<\|endoftext\|>)$/;
/** Llama 3 and Phi have hundreds of these, which no key lists. */
const BETWEEN_BARS = /^<[|｜].*[|｜]>$/;

/** Marks the special tokens that a fine-tune added to part its inputs, which are read wherever a text spells them. */
export async function withAddedTokens(
  repository: Repository,
  definition: TokenizerDefinition,
  { added_tokens_decoder: decoder, ...settings }: Settings,
): Promise<TokenizerDefinition> {
  const named = Object.entries(settings);
  const listed = new Set(named.flatMap(([key, value]) => (SEPARATOR_KEYS.includes(key) ? contentsOf(value) : [])));
  const roles = new Set(named.flatMap(([key, value]) => (/(?<!sep)_token$/.test(key) ? contentsOf(value) : [])));

  const isNamed = (content: string): boolean => listed.has(content) || roles.has(content) || CONTROLS.test(content);
  const numbered = (await readJson(repository, "added_tokens.json", Vocabulary)) ?? {};
  const all = [
    ...Object.entries(numbered).map(([content, id]) => ({ id, content, special: isNamed(content) })),
    ...Object.entries(decoder ?? {}).map(([id, token]) => ({ ...token, id: Number(id) })),
  ];
  const own = new Set(definition.added_tokens.map(({ content }) => content));
  const added = [...definition.added_tokens, ...all.filter(({ content }) => !own.has(content))];

  const pieces = Object.keys(definition.model.vocab).length;
  const isControl = (content: string): boolean =>
    roles.has(content) || CONTROLS.test(content) || (!listed.has(content) && BETWEEN_BARS.test(content));
  const mayPart = added.filter(({ id, content, special }) => special && id >= pieces && !isControl(content));
  const file = mayPart.length > 0 && (await repository.find("chat_template.jinja"));
  const template = file ? readFileSync(file, "utf8") : JSON.stringify(settings.chat_template ?? "");
  const separators = new Set(mayPart.filter(({ content }) => !template.includes(content)));
  const marked = added.map((token) => (separators.has(token) ? { ...token, separator: true } : token));
  return { ...definition, added_tokens: [...new Map(marked.map((token) => [token.id, token])).values()] };
}
