// mBART (Liu and others 2020) and mBART-50 (Tang and others 2020): BART with a norm before each sublayer and after each
// stack. A token names the source's language, and another, in the decoder's start, the summary's.
import { type Checkpoint, configOf } from "../../checkpoint/checkpoint.ts";
import type { LanguageCodes } from "../../checkpoint/tokenizer-definition.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import { BartConfig, bartLayers } from "./bart-layers.ts";
import type { EncoderDecoder, Languages } from "./network.ts";

export function mbart(checkpoint: Checkpoint, asked: Languages): EncoderDecoder {
  const config = configOf(checkpoint, BartConfig);
  const { pad_token_id: pad = 1, eos_token_id: eos = 2 } = config;
  const { name, tokenizer, generationConfig } = checkpoint;
  const { codes, first, source, target } = tokenizer.definition.languages as LanguageCodes;

  const [starting, forced] = ["decoder_start_token_id", "forced_bos_token_id"].map((key) =>
    codes.find((code) => tokenizer.idOf(code) === (generationConfig?.[key] ?? checkpoint.config[key])),
  );
  const own = { sourceLanguage: source, summaryLanguage: forced ?? starting ?? target };
  const chosen = chooseLanguages(name, codes, asked, own);
  const [from, to] = [chosen.sourceLanguage, chosen.summaryLanguage].map((code) => tokenizer.idOf(code) as number);

  // In training the decoder starts with the text's last token, which in mBART-cc25 is its code.
  const start = forced || (first && !starting) ? [eos, to] : [to];
  const around = (code: number) => (first ? { before: [code], after: [eos] } : { before: [], after: [eos, code] });

  return {
    ...bartLayers(checkpoint, config, { normsFirst: true }),
    tokens: { ...around(from), pad, decoderStart: start[0], start, mask: tokenizer.idOf("<mask>") },
    languages: { chosen, own },
    infill: (prefix, mask, afterMask) => ({
      ids: [...around(to).before, ...prefix, mask, ...afterMask, ...around(to).after],
      decoderIds: [...start, ...prefix],
    }),
  };
}

/**
 * Transformers falls back on English. Here a language that nothing names is an error, and one that the checkpoint names
 * does not stand in for the other, since tokenizers are often saved with that fallback.
 */
function chooseLanguages(name: string, codes: string[], asked: Languages, own: Languages): Required<Languages> {
  const listed = `Its codes are: ${codes.toSorted().join(", ")}.`;
  function choose(key: keyof Languages, other: keyof Languages): string {
    const wanted = asked[key] ?? own[key] ?? asked[other];
    const code = codes.find((each) => each === wanted || each.slice(0, 2) === wanted);
    if (code) return code;
    if (wanted === undefined) {
      throw new UsageError(`${name} must be told a language that its files do not name. Set ${option(key)}. ${listed}`);
    }
    if (wanted !== own[key]) throw new UsageError(`${name} has no language "${wanted}". ${listed}`);
    throw new SumscopeError(
      `The tokenizer of ${name} names "${wanted}", and has no such token. Set ${option(key)}. ${listed}`,
    );
  }
  return {
    sourceLanguage: choose("sourceLanguage", "summaryLanguage"),
    summaryLanguage: choose("summaryLanguage", "sourceLanguage"),
  };
}
