// Sets up the tokenizers library to split text into pieces. Normalising, special tokens and offsets are done apart.
import { Tokenizer as Segmenter } from "@huggingface/tokenizers";
import { type Step, stepsOf, type TokenizerDefinition } from "./tokenizer-definition.ts";

/** GPT-2's rule for words. The library reads `\s` as Transformers does only in a pattern given like this. */
const WORDS = String.raw`'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`;

/** Transformers gives every T5 this pipeline, whatever its tokenizer.json says. */
const UNIGRAM_STEPS = [
  { type: "Split", pattern: { Regex: String.raw`\s+` }, behavior: "Removed", invert: false },
  { type: "Metaspace", replacement: "▁", prepend_scheme: "always" },
  // The library passes a word's pieces as arguments, and an inline image has more than the stack holds.
  { type: "Split", pattern: { Regex: ".{1,20000}" }, behavior: "Isolated", invert: false },
];

export function createSegmenter({
  model,
  added_tokens,
  pre_tokenizer,
}: TokenizerDefinition): (text: string) => string[] {
  const special = new Set(added_tokens.filter(({ special }) => special).map(({ id }) => id));
  // A piece with a space in it can never be matched, as the text is split there.
  const hidden = ([piece, score]: [string, number], id: number): [string, number] => [
    special.has(id) ? ` ${piece}` : piece,
    score,
  ];
  const steps = model.type === "Unigram" ? UNIGRAM_STEPS : stepsOf(pre_tokenizer).flatMap(spelledOut);
  const segmenter = new Segmenter(
    {
      model: model.type === "Unigram" ? { ...model, vocab: model.vocab.map(hidden) } : model,
      // Those that a text spells exactly are gone by now. These may yet appear in it once it is normalized.
      added_tokens: added_tokens.filter((token) => !token.special && token.normalized !== false && !token.single_word),
      pre_tokenizer: { type: "Sequence", pretokenizers: steps },
      normalizer: null,
      post_processor: null,
      decoder: null,
    },
    {},
  );
  if (segmenter.model) segmenter.model.fuse_unk = false;
  return (text) => segmenter.tokenize(text);
}

function spelledOut(step: Step): object[] {
  // A SentencePiece text comes with its spaces already marked, and BERT's comes word by word.
  if (step.type === "Metaspace" || step.type === "BertPreTokenizer") return [];
  if (step.type !== "ByteLevel") return [step];
  const words = { type: "Split", pattern: { Regex: WORDS }, behavior: "Isolated", invert: false };
  return [
    ...(step.add_prefix_space ? [{ type: "Metaspace", replacement: " ", prepend_scheme: "always" }] : []),
    ...(step.use_regex === false ? [] : [words]),
    { type: "ByteLevel", use_regex: false },
  ];
}
