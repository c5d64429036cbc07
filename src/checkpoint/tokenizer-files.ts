import { readFileSync } from "node:fs";
import { z } from "zod";
import type { Repository } from "./hub.ts";
import { readJson } from "./json.ts";
import { readSentencePiece } from "./sentencepiece.ts";
import { stepsOf, type TokenizerDefinition, TokenizerFile, Vocabulary } from "./tokenizer-definition.ts";

const Settings = z.object({
  tokenizer_class: z.string().nullish(),
  add_prefix_space: z.boolean().nullish(),
  legacy: z.boolean().nullish(),
});

/** The special tokens of BART and GPT-2, which vocab.json does not mark. */
const SPECIAL_PIECES = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "<|endoftext|>"];

export async function readTokenizerFiles(repository: Repository, family: string): Promise<TokenizerDefinition> {
  const definition = await readJson(repository, "tokenizer.json", TokenizerFile);
  if (!definition) return fromOlderFiles(repository, family);
  const { model, added_tokens, pre_tokenizer, post_processor } = definition;
  if (model.type === "Unigram") return definition;

  const first = stepsOf(post_processor).find(({ single }) => single)?.single?.[0]?.SpecialToken?.id;
  const opening = added_tokens.filter(({ content }) => content === first).map(({ id }) => id);
  if (pre_tokenizer?.type === "ByteLevel") return { ...definition, opening };
  const settings = (await readJson(repository, "tokenizer_config.json", Settings)) ?? {};
  return { ...definition, opening, ...asTransformersReadsIt(definition, settings, family) };
}

/** For some classes of tokenizer, Transformers takes the vocabulary from the file and sets the pipeline itself. */
function asTransformersReadsIt(
  { model, normalizer, pre_tokenizer }: TokenizerDefinition,
  { tokenizer_class: name, add_prefix_space, legacy }: z.infer<typeof Settings>,
  family: string,
): Partial<TokenizerDefinition> {
  if (model.type === "BPE" && !model.byte_fallback) {
    const plain = { type: "ByteLevel", add_prefix_space: add_prefix_space ?? false };
    return name?.startsWith("GPT2Tokenizer") && family === "llama" ? { pre_tokenizer: plain } : {};
  }
  if (name?.startsWith("LlamaTokenizer") && family === "llama") {
    return { prepend: add_prefix_space === false ? "never" : legacy ? "always" : "first" };
  }
  if (stepsOf(normalizer).some(({ type }) => type === "Prepend")) return { prepend: "even before a space" };
  const marking = stepsOf(pre_tokenizer).find(({ type }) => type === "Metaspace");
  return { prepend: marking ? (marking.prepend_scheme ?? "always") : "never" };
}

async function fromOlderFiles(repository: Repository, family: string): Promise<TokenizerDefinition> {
  // Qwen splits its text by a rule that only tokenizer.json holds.
  if (family.startsWith("qwen")) throw repository.lacks("tokenizer.json");
  const vocab = await readJson(repository, "vocab.json", Vocabulary);
  const mergesFile = vocab && (await repository.find("merges.txt"));
  if (!vocab || !mergesFile) {
    const pieces = await repository.find("spiece.model");
    if (pieces) return readSentencePiece(pieces, family);
    throw repository.lacks("tokenizer (tokenizer.json, spiece.model, or vocab.json with merges.txt)");
  }
  const merges = readFileSync(mergesFile, "utf8")
    .split(/\r?\n/)
    .filter((line) => line && !/^\uFEFF?#version/.test(line));
  const settings = await readJson(repository, "tokenizer_config.json", Settings);
  const added = (await readJson(repository, "added_tokens.json", Vocabulary)) ?? {};
  return {
    added_tokens: Object.entries({ ...vocab, ...added })
      .map(([content, id]) => ({ id, content, special: SPECIAL_PIECES.includes(content) }))
      .filter(({ content, special }) => special || Object.hasOwn(added, content)),
    pre_tokenizer: { type: "ByteLevel", add_prefix_space: settings?.add_prefix_space ?? false },
    model: { type: "BPE", vocab, merges },
  };
}
