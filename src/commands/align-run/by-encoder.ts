// Links by the method that reads an encoder.

import { contextualBeliefs, denseRows, linksOf } from "../../align/contextual/contextual.ts";
import { type Encoder, languageCaveat } from "../../align/contextual/encoder.ts";
import { checkEncoderMethods } from "../../align/methods.ts";
import type { LoadOptions } from "../../models/load.ts";
import { generationOptionsIn } from "../../models/runtime/generation-settings.ts";
import { startTask, warn } from "../../observer.ts";
import { sourceOf } from "../../records/record.ts";
import { splitWords } from "../../text/words.ts";
import type { Models } from "../models.ts";
import { settingsOf } from "../options.ts";
import { writeSummary } from "../summarize/summarize.ts";
import { wholePath } from "../task.ts";
import { type Aligner, type AlignOptions, describeWith, matrixOf, OPTIONS, omittedOf, rounded } from "./aligner.ts";

/** A matrix is the only part of a result that grows with the product of the two texts' lengths. */
const MOST_CELLS = 2e6;

export interface ContextualOptions extends Omit<AlignOptions, "method">, LoadOptions {
  /** An encoder has no other. */
  method?: "contextual";
  /** The summarizer that writes a summary where a record has none: a Hub id or a folder. By default bart-large-cnn. */
  model?: string;
}

export async function encoderAligner(
  encoder: Encoder,
  options: AlignOptions & LoadOptions & { model?: string },
  { summarizer }: Models,
): Promise<Aligner> {
  const { method = "contextual", matrices = false, generate = false, model } = options;
  const { prompt, maxSourceTokens, sourceLanguage, summaryLanguage } = options;
  checkEncoderMethods(encoder, [method]);
  const generation = generationOptionsIn(options);
  const models = { encoder, summarizer: generate ? await summarizer() : undefined };
  // A summarizer that may never be loaded is known only by its options.
  const unloaded = !generate && {
    model: model && wholePath(model),
    prompt,
    maxSourceTokens,
    sourceLanguage,
    summaryLanguage,
  };
  return {
    description: describeWith(models, "align run", { ...settingsOf(OPTIONS, options), ...unloaded, generation }),
    generate,
    summarize: async (record, observer) => writeSummary(await summarizer(), record, { ...observer, ...generation }),
    async link(record, text, observer) {
      const source = sourceOf(record);
      const caveat = languageCaveat(encoder, [source, text]);
      if (caveat) warn(observer, caveat);
      const beliefs = await contextualBeliefs(encoder, source, text, startTask(observer, "aligning"));
      const words = { sourceWords: splitWords(source), summaryWords: splitWords(text) };
      const [width, height] = [words.sourceWords.length, words.summaryWords.length];
      const fits = width * height <= MOST_CELLS;
      if (matrices && !fits) {
        warn(observer, `A matrix of ${height} by ${width} words is too large to keep. The links are all there.`);
      }
      const links = linksOf(beliefs).map((link) => ({ ...link, score: rounded(link.score) }));
      return {
        method,
        ...words,
        links,
        omitted: omittedOf(links, width),
        truncated: false,
        ...(matrices && fits && { matrices: { contextual: matrixOf(words, denseRows(beliefs, width)) } }),
      };
    },
  };
}
