import { readFileSync } from "node:fs";
import { z } from "zod";
import { SumscopeError } from "../errors.ts";
import type { Repository } from "./hub.ts";
import { readJson } from "./json.ts";
import type { NormalizerConfig } from "./normalize.ts";
import { readSentencePiece, sentencePieceFileOf } from "./sentencepiece.ts";
import { stepsOf, type TokenizerDefinition, TokenizerFile, Vocabulary } from "./tokenizer-definition.ts";

const Settings = z.object({
  tokenizer_class: z.string().nullish(),
  add_prefix_space: z.boolean().nullish(),
  legacy: z.boolean().nullish(),
  model_max_length: z.number().positive().optional().catch(undefined),
  do_lower_case: z.boolean().nullish(),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().nullish(),
  src_lang: z.string().nullish(),
  tgt_lang: z.string().nullish(),
});

/** The special tokens of BERT, and of BART and GPT-2, which vocab.txt and vocab.json do not mark. */
const BERT_PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];
const SPECIAL_PIECES = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "<|endoftext|>"];

export async function readTokenizerFiles(repository: Repository, family: string): Promise<TokenizerDefinition> {
  if (family === "mbart") return readMbart(repository);
  return { ...(await readDefinition(repository, family)), lineBreak: family === "pegasus" ? "<n>" : undefined };
}

/** Only the tokenizer's class tells the two kinds of mBART apart. */
async function readMbart(repository: Repository): Promise<TokenizerDefinition> {
  const { tokenizer_class, src_lang, tgt_lang } = await readSettings(repository);
  const inConfig = await readJson(repository, "config.json", Settings.pick({ tokenizer_class: true }));
  const name = tokenizer_class ?? inConfig?.tokenizer_class ?? "MBartTokenizer";
  if (!/^MBart(50)?Tokenizer/.test(name)) {
    throw new SumscopeError(
      `${repository.name} is an mBART with the tokenizer_class "${name}", which is not supported. ` +
        "Only MBartTokenizer and MBart50Tokenizer are.",
    );
  }
  const first = name.includes("50");
  const definition = await readDefinition(repository, first ? "mbart50" : "mbart");
  const isCode = ({ content }: { content: string }): boolean => /^[a-z]{2}_[A-Z]{2}$/.test(content);
  const codes = definition.added_tokens.filter(isCode).map(({ content }) => content);
  return {
    ...definition,
    added_tokens: definition.added_tokens.map((token) => ({ ...token, special: token.special || isCode(token) })),
    languages: { codes, first, source: src_lang ?? undefined, target: tgt_lang ?? undefined },
  };
}

async function readDefinition(repository: Repository, family: string): Promise<TokenizerDefinition> {
  const file = await readJson(repository, "tokenizer.json", TokenizerFile);
  if (!file) return fromOlderFiles(repository, family);
  const definition = withoutMarkedSpaces(file);
  const { model, added_tokens, pre_tokenizer, post_processor } = definition;
  if (model.type === "Unigram") return definition;
  if (model.type === "WordPiece") return { ...definition, normalizer: await bertNormalizer(repository, definition) };

  const first = stepsOf(post_processor).find(({ single }) => single)?.single?.[0]?.SpecialToken?.id;
  const opening = added_tokens.filter(({ content }) => content === first).map(({ id }) => id);
  if (pre_tokenizer?.type === "ByteLevel") return { ...definition, opening };
  return { ...definition, opening, ...asTransformersReadsIt(definition, await readSettings(repository), family) };
}

/**
 * Gemma's runs of spaces and mT5's sentinels are pieces that begin with a marked space, and are listed as added tokens
 * too. As those they would stand for the mark itself, so they are only pieces here.
 */
function withoutMarkedSpaces(definition: TokenizerDefinition): TokenizerDefinition {
  const { model, added_tokens } = definition;
  const isPiece = (content: string, id: number): boolean =>
    model.type === "Unigram" ? model.vocab[id]?.[0] === content : model.vocab[content] === id;
  const kept = added_tokens.filter(
    ({ id, content, special }) => special || content[0] !== "▁" || !isPiece(content, id),
  );
  return { ...definition, added_tokens: kept };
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

/** The settings overrule tokenizer.json, as they do in Transformers. */
async function bertNormalizer(repository: Repository, { normalizer }: TokenizerDefinition): Promise<NormalizerConfig> {
  if (normalizer?.type !== "BertNormalizer") {
    throw new SumscopeError(`${repository.name} has a WordPiece tokenizer other than BERT's, which is not supported.`);
  }
  const settings = await readSettings(repository);
  return {
    ...normalizer,
    lowercase: settings.do_lower_case ?? normalizer.lowercase ?? true,
    strip_accents: settings.strip_accents ?? normalizer.strip_accents,
    handle_chinese_chars: settings.tokenize_chinese_chars ?? normalizer.handle_chinese_chars ?? true,
  };
}

export async function readMaxLength(repository: Repository): Promise<number | undefined> {
  return (await readSettings(repository)).model_max_length;
}

async function readSettings(repository: Repository): Promise<z.infer<typeof Settings>> {
  return (await readJson(repository, "tokenizer_config.json", Settings)) ?? {};
}

async function fromOlderFiles(repository: Repository, family: string): Promise<TokenizerDefinition> {
  // Only tokenizer.json holds the rule by which Qwen, Gemma or Phi splits its text, or by which a DeBERTa drops case.
  const uncased = family === "deberta-v2" && (await readSettings(repository)).do_lower_case;
  if (/^(qwen|gemma|phi)/.test(family) || uncased) throw repository.lacks("tokenizer.json");
  const vocab = await readJson(repository, "vocab.json", Vocabulary);
  const merges = vocab && (await repository.find("merges.txt"));
  if (vocab && merges) return fromMerges(repository, vocab, merges);
  const piecesFile = sentencePieceFileOf(family);
  const pieces = await repository.find(piecesFile);
  if (pieces) return readSentencePiece(pieces, family);
  const list = await repository.find("vocab.txt");
  if (list) return fromWordPieces(repository, list);
  throw repository.lacks(`tokenizer (tokenizer.json, ${piecesFile}, vocab.txt, or vocab.json with merges.txt)`);
}

async function fromMerges(
  repository: Repository,
  vocab: Record<string, number>,
  path: string,
): Promise<TokenizerDefinition> {
  const merges = readFileSync(path, "utf8")
    .split(/\r?\n/)
    .filter((line) => line && !/^\uFEFF?#version/.test(line));
  return {
    added_tokens: await addedTokens(repository, vocab, SPECIAL_PIECES),
    pre_tokenizer: { type: "ByteLevel", add_prefix_space: (await readSettings(repository)).add_prefix_space ?? false },
    model: { type: "BPE", vocab, merges },
  };
}

async function fromWordPieces(repository: Repository, path: string): Promise<TokenizerDefinition> {
  const lines = new TextDecoder().decode(readFileSync(path)).split(/\r?\n/);
  const vocab = Object.fromEntries(lines.map((piece, id) => [piece, id]));
  const definition: TokenizerDefinition = {
    added_tokens: await addedTokens(repository, vocab, BERT_PIECES),
    normalizer: { type: "BertNormalizer" },
    model: {
      type: "WordPiece",
      vocab,
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
      max_input_chars_per_word: 100,
    },
  };
  return { ...definition, normalizer: await bertNormalizer(repository, definition) };
}

async function addedTokens(
  repository: Repository,
  vocab: Record<string, number>,
  specials: readonly string[],
): Promise<TokenizerDefinition["added_tokens"]> {
  const added = (await readJson(repository, "added_tokens.json", Vocabulary)) ?? {};
  return Object.entries({ ...vocab, ...added })
    .map(([content, id]) => ({ id, content, special: specials.includes(content) }))
    .filter(({ content, special }) => special || Object.hasOwn(added, content));
}
