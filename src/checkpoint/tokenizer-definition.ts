import { z } from "zod";

const id = z.int().nonnegative().max(10_000_000);
export const Vocabulary = z.record(z.string(), id);

const Bpe = z.looseObject({
  type: z.literal("BPE").default("BPE"),
  vocab: Vocabulary,
  byte_fallback: z.boolean().nullish(),
  merges: z.array(z.union([z.string(), z.tuple([z.string(), z.string()])])),
});
const Unigram = z.looseObject({
  type: z.literal("Unigram").default("Unigram"),
  vocab: z.array(z.tuple([z.string(), z.number()])),
  unk_id: id,
});
const WordPiece = z.looseObject({
  type: z.literal("WordPiece").default("WordPiece"),
  vocab: Vocabulary,
  unk_token: z.string(),
  continuing_subword_prefix: z.literal("##"),
  max_input_chars_per_word: z.int(),
});

/** A step of a tokenizer's pipeline, or a sequence of them. */
export interface Step {
  type: string;
  pretokenizers?: Step[];
  processors?: Step[];
  normalizers?: Step[];
  add_prefix_space?: boolean;
  use_regex?: boolean;
  prepend_scheme?: "always" | "first" | "never";
  single?: { SpecialToken?: { id: string } }[];
  precompiled_charsmap?: string | null;
  pattern?: { Regex?: string; String?: string };
  lowercase?: boolean;
  strip_accents?: boolean | null;
  handle_chinese_chars?: boolean;
}

const Step: z.ZodType<Step> = z.lazy(() =>
  z.looseObject({
    type: z.string(),
    pretokenizers: z.array(Step).optional(),
    processors: z.array(Step).optional(),
    normalizers: z.array(Step).optional(),
    single: z.array(z.looseObject({ SpecialToken: z.object({ id: z.string() }).optional() })).optional(),
  }),
);

export const AddedToken = z.looseObject({
  id,
  content: z.string(),
  special: z.boolean().default(false),
  /** Whether it takes up the white space before it, and after it. */
  lstrip: z.boolean().optional(),
  rstrip: z.boolean().optional(),
  /** Whether it is read only as a whole word, and whether also in the normalized text. */
  single_word: z.boolean().optional(),
  normalized: z.boolean().optional(),
  /** Special, yet read in a text: see `withAddedTokens`. */
  separator: z.boolean().optional(),
});

export const TokenizerFile = z
  .object({
    added_tokens: z.array(AddedToken).default([]),
    normalizer: Step.nullish(),
    pre_tokenizer: Step.nullish(),
    post_processor: Step.nullish(),
    model: z.union([Bpe, Unigram, WordPiece], "only BPE, Unigram and WordPiece tokenizers are supported"),
  })
  .refine(
    ({ model, pre_tokenizer }) =>
      model.type !== "BPE" || model.byte_fallback || stepsOf(pre_tokenizer).at(-1)?.type === "ByteLevel",
    { error: "only byte-level BPE and BPE with byte fallback are supported" },
  );

/** The parts of tokenizer.json that matter here. An encoder's special tokens are its architecture's affair. */
export interface TokenizerDefinition extends z.infer<typeof TokenizerFile> {
  opening?: number[];
  /** The most tokens to which Transformers cuts an input. */
  maxLength?: number;
  /** The piece that a model writes for a line break, if its vocabulary has no real one. */
  lineBreak?: string;
  /** When BPE with byte fallback puts a space in front of a text. */
  prepend?: Step["prepend_scheme"] | "even before a space";
  languages?: LanguageCodes;
  /** Gives the ids of a text, in place of the model's merges and the steps before them. */
  split?: (text: string) => number[];
}

/** mBART's tokens that name a language, such as `de_DE`. */
export interface LanguageCodes {
  codes: string[];
  /** Whether a text begins with its code, as in mBART-50, or ends with it, as in mBART-cc25. */
  first: boolean;
  /** Those that the tokenizer was saved with. */
  source?: string;
  target?: string;
}

/** The steps of a pipeline, out of any sequences. */
export function stepsOf(step: Step | null | undefined): Step[] {
  const inner = step?.pretokenizers ?? step?.processors ?? step?.normalizers;
  return inner ? inner.flatMap(stepsOf) : step ? [step] : [];
}
