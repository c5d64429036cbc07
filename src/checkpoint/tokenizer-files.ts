import { readFileSync } from "node:fs";
import { SumscopeError } from "../errors.ts";
import { withAddedTokens } from "./added-tokens.ts";
import type { Repository } from "./hub.ts";
import { readJson } from "./json.ts";
import { readSentencePiece, sentencePieceFileOf } from "./sentencepiece.ts";
import { type Step, stepsOf, type TokenizerDefinition, TokenizerFile, Vocabulary } from "./tokenizer-definition.ts";
import { readSettings, Settings } from "./tokenizer-settings.ts";

/** The special tokens of BERT, and of BART and GPT-2, which vocab.txt and vocab.json do not mark. */
const BERT_PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"];
const SPECIAL_PIECES = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "<|endoftext|>"];
const LLAMA_START = 1;

const QWEN_WORDS = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;
const QWEN_STEPS = [
  { type: "Split", pattern: { Regex: QWEN_WORDS }, behavior: "Isolated", invert: false },
  { type: "ByteLevel", use_regex: false },
];

export async function readTokenizerFiles(repository: Repository, family: string): Promise<TokenizerDefinition> {
  const settings = await readSettings(repository);
  const definition = await (family === "mbart"
    ? readMbart(repository, settings)
    : readDefinition(repository, settings, family));
  return { ...definition, maxLength: settings.model_max_length, lineBreak: family === "pegasus" ? "<n>" : undefined };
}

/** Only the tokenizer's class tells the two kinds of mBART apart. */
async function readMbart(repository: Repository, settings: Settings): Promise<TokenizerDefinition> {
  const { tokenizer_class, src_lang, tgt_lang } = settings;
  const inConfig = await readJson(repository, "config.json", Settings.pick({ tokenizer_class: true }));
  const name = tokenizer_class ?? inConfig?.tokenizer_class ?? "MBartTokenizer";
  if (!/^MBart(50)?Tokenizer/.test(name)) {
    throw new SumscopeError(
      `${repository.name} is an mBART with the tokenizer_class "${name}", which is not supported. ` +
        "Only MBartTokenizer and MBart50Tokenizer are.",
    );
  }
  const first = name.includes("50");
  const definition = await readDefinition(repository, settings, first ? "mbart50" : "mbart");
  const isCode = ({ content }: { content: string }): boolean => /^[a-z]{2}_[A-Z]{2}$/.test(content);
  const codes = definition.added_tokens.filter(isCode).map(({ content }) => content);
  return {
    ...definition,
    added_tokens: definition.added_tokens.map((token) => ({ ...token, special: token.special || isCode(token) })),
    languages: { codes, first, source: src_lang ?? undefined, target: tgt_lang ?? undefined },
  };
}

async function readDefinition(
  repository: Repository,
  settings: Settings,
  family: string,
): Promise<TokenizerDefinition> {
  const file = await readJson(repository, "tokenizer.json", TokenizerFile);
  const whole = await withAddedTokens(
    repository,
    file ?? (await fromOlderFiles(repository, settings, family)),
    settings,
  );
  const definition = withoutMarkedSpaces(whole);
  const { model, added_tokens, pre_tokenizer, post_processor } = definition;
  if (model.type === "Unigram") return definition;
  if (model.type === "WordPiece")
    return { ...definition, normalizer: bertNormalizer(repository, settings, definition) };
  if (!file) return definition;

  const first = stepsOf(post_processor).find(({ single }) => single)?.single?.[0]?.SpecialToken?.id;
  const opening = added_tokens.filter(({ content }) => content === first).map(({ id }) => id);
  if (pre_tokenizer?.type === "ByteLevel") return { ...definition, opening };
  return { ...definition, opening, ...asTransformersReadsIt(definition, settings, family) };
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
  settings: Settings,
  family: string,
): Partial<TokenizerDefinition> {
  const name = settings.tokenizer_class;
  if (model.type === "BPE" && !model.byte_fallback) {
    return name?.startsWith("GPT2Tokenizer") && family === "llama" ? pipelineOf(family, settings) : {};
  }
  if (name?.startsWith("LlamaTokenizer") && family === "llama") return { prepend: prependOf(settings) };
  if (stepsOf(normalizer).some(({ type }) => type === "Prepend")) return { prepend: "even before a space" };
  const marking = stepsOf(pre_tokenizer).find(({ type }) => type === "Metaspace");
  return { prepend: marking ? (marking.prepend_scheme ?? "always") : "never" };
}

function prependOf({ add_prefix_space, legacy }: Settings): TokenizerDefinition["prepend"] {
  return add_prefix_space === false ? "never" : legacy ? "always" : "first";
}

/** The settings overrule tokenizer.json, as they do in Transformers. */
function bertNormalizer({ name }: Repository, settings: Settings, { normalizer }: TokenizerDefinition): Step {
  if (normalizer?.type !== "BertNormalizer") {
    throw new SumscopeError(`${name} has a WordPiece tokenizer other than BERT's, which is not supported.`);
  }
  return {
    ...normalizer,
    lowercase: settings.do_lower_case ?? normalizer.lowercase ?? true,
    strip_accents: settings.strip_accents ?? normalizer.strip_accents,
    handle_chinese_chars: settings.tokenize_chinese_chars ?? normalizer.handle_chinese_chars ?? true,
  };
}

async function fromOlderFiles(
  repository: Repository,
  settings: Settings,
  family: string,
): Promise<TokenizerDefinition> {
  // Only tokenizer.json holds the rule by which Gemma or Phi splits its text, or by which a DeBERTa drops case.
  const uncased = family === "deberta-v2" && settings.do_lower_case;
  if (/^(gemma|phi)/.test(family) || uncased) throw repository.lacks("tokenizer.json");
  const vocab = await readJson(repository, "vocab.json", Vocabulary);
  const merges = vocab && (await repository.find("merges.txt"));
  if (vocab && merges) return { ...pipelineOf(family, settings), ...fromMerges(vocab, merges) };
  const piecesFile = sentencePieceFileOf(family);
  const pieces = await repository.find(piecesFile);
  if (pieces) {
    const opens = piecesFile === "tokenizer.model" && settings.add_bos_token !== false;
    return { ...readSentencePiece(pieces, family), prepend: prependOf(settings), opening: opens ? [LLAMA_START] : [] };
  }
  const list = await repository.find("vocab.txt");
  if (list) return fromWordPieces(list);
  throw repository.lacks(`tokenizer (tokenizer.json, ${piecesFile}, vocab.txt, or vocab.json with merges.txt)`);
}

/** How byte-level BPE splits a text into words, which vocab.json and merges.txt do not say. */
function pipelineOf(family: string, { add_prefix_space }: Settings): Partial<TokenizerDefinition> {
  return family.startsWith("qwen")
    ? { normalizer: { type: "NFC" }, pre_tokenizer: { type: "Sequence", pretokenizers: QWEN_STEPS } }
    : { pre_tokenizer: { type: "ByteLevel", add_prefix_space: add_prefix_space ?? false } };
}

function fromMerges(vocab: Record<string, number>, path: string): TokenizerDefinition {
  const merges = linesOf(path).filter((line) => line && !line.startsWith("#version"));
  return { added_tokens: specialsIn(vocab, SPECIAL_PIECES), model: { type: "BPE", vocab, merges } };
}

function fromWordPieces(path: string): TokenizerDefinition {
  const vocab = Object.fromEntries(linesOf(path).map((piece, id) => [piece, id]));
  const marks = { unk_token: "[UNK]", continuing_subword_prefix: "##" } as const;
  return {
    added_tokens: specialsIn(vocab, BERT_PIECES),
    normalizer: { type: "BertNormalizer" },
    model: { type: "WordPiece", vocab, ...marks, max_input_chars_per_word: 100 },
  };
}

function linesOf(path: string): string[] {
  const text = new TextDecoder().decode(readFileSync(path));
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

function specialsIn(vocab: Record<string, number>, names: readonly string[]): TokenizerDefinition["added_tokens"] {
  return names.filter((name) => name in vocab).map((content) => ({ id: vocab[content], content, special: true }));
}
