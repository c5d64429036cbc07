import { type CheckerOptions, isMultilingual, MULTILINGUAL_CHECKER } from "../../entailment/checker.ts";
import { forCaller, option } from "../../errors.ts";
import { loadEncoder as loadNamed, type TextEncoder } from "../../models/load-encoder.ts";
import { isEnglish } from "../../text/language.ts";

/** An entailment model has learned to match a statement's words to a passage's. */
export const DEFAULT_ENCODER = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli";

/** A loaded encoder, to pass to `align` in place of a summarizer. */
export interface Encoder extends TextEncoder {
  /** The most that it reads in one pass. Longer texts take several. */
  readonly maxTokens: number;
}

export const isEncoder = (model: object): model is Encoder => "maxTokens" in model;

/** Loads an encoder-only model from a Hub id or a folder. */
export function loadEncoder(name = DEFAULT_ENCODER, options: CheckerOptions = {}): Promise<Encoder> {
  return loadNamed(name, options);
}

/** A warning, if a text is not in English and the encoder knows nothing else. */
export function languageCaveat(encoder: Encoder, texts: readonly string[]): string | undefined {
  if (texts.every(isEnglish) || isMultilingual(encoder)) return undefined;
  const other = forCaller({
    library: `loadEncoder("${MULTILINGUAL_CHECKER}")`,
    cli: option("encoder", MULTILINGUAL_CHECKER),
  });
  return (
    `The text does not seem to be English, the only language that ${encoder.name} knows, so links between different ` +
    `words mean little. Use a multilingual encoder: ${other}.`
  );
}
