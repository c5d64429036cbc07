// Risks from whether a checker finds each claim entailed by the source.
import { type Checker, type CheckerOptions, languageCaveat } from "../../entailment/checker.ts";
import { type SourceReader, sourceReader } from "../../entailment/readings.ts";
import { option, UsageError } from "../../errors.ts";
import { judgeSummary, readSummary } from "../../grounding/by-checker/check.ts";
import { type CheckerCoefficients, isForChecker } from "../../grounding/by-checker/heads.ts";
import type { CheckedSummary } from "../../grounding/grounding.ts";
import { generationOptionsIn } from "../../models/runtime/generation-settings.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import { digestOf, type InputSettings, identityOf, signatureOf } from "../run/signature.ts";
import { summarizerAtNeed } from "../summarize/at-need.ts";
import { summarize } from "../summarize/summarize.ts";
import { checkCoefficients, checkerCoefficientsFor, isSameModel, mismatchNote, mismatchOf } from "./coefficients.ts";
import type { Grounder, GroundOptions } from "./grounder.ts";

export interface CheckOptions extends GroundOptions, CheckerOptions, Partial<InputSettings> {
  /** The summarizer that writes a summary where a record has none: a Hub id or a folder. By default bart-large-cnn. */
  model?: string;
}

export interface CheckerGrounder extends Grounder {
  groundSummary(source: string, summary: string, observer: Observer): Promise<CheckedSummary>;
}

export async function checkerGrounder(checker: Checker, options: CheckOptions): Promise<CheckerGrounder> {
  const coefficients = await coefficientsOf(checker, options);
  const notes = mismatchNote(mismatchOf(coefficients.model, { ...checker, prompt: "" }));
  for (const caveat of notes) warn(options, caveat);
  if (options.lm !== undefined) warn(options, `A checker uses no language model, so ${option("lm")} has no effect.`);

  const summarizer = summarizerAtNeed(options);
  const { model, generate, prompt, maxSourceTokens, sourceLanguage, summaryLanguage } = options;
  const asked = model !== undefined || generate ? await summarizer.load() : undefined;
  const models = { checker: identityOf(checker), ...(asked && { summarizer: identityOf(asked) }) };
  const { intercept, weights, claims, summaries, probe } = coefficients;
  const digest = digestOf([intercept, weights, claims, summaries, probe]);
  const generation = generationOptionsIn(options);
  const settings = {
    coefficients: digest,
    generate: generate || undefined,
    prompt,
    maxSourceTokens,
    sourceLanguage,
    summaryLanguage,
    generation,
  };

  let reader: SourceReader | undefined;
  return {
    description: { command: "ground", signature: signatureOf("ground", models, settings), settings, models, notes },
    generate,
    summarize: async (record, observer) => summarize(await summarizer.load(), record, { ...observer, ...generation }),
    async groundSummary(source, summary, observer) {
      // A source is indexed once for all its summaries that come in a row.
      if (reader?.source.text !== source) reader = sourceReader(checker, source);
      const own = reader;
      const caveat = languageCaveat(checker, source, summary);
      if (caveat) warn(observer, caveat);
      return judgeSummary(
        own.source,
        await readSummary(own, summary, startTask(observer, "checking claims")),
        coefficients,
      );
    },
    dispose: summarizer.dispose,
  };
}

async function coefficientsOf(checker: Checker, options: GroundOptions): Promise<CheckerCoefficients> {
  const coefficients = options.coefficients
    ? checkCoefficients(options.coefficients)
    : await checkerCoefficientsFor(checker);
  const { name } = coefficients.model;
  if (!isForChecker(coefficients)) {
    throw new UsageError(`These coefficients are for the summarizer ${name}, and ${checker.name} is a checker.`);
  }
  if (coefficients.probe && !isSameModel(coefficients.model, checker)) {
    throw new UsageError(`These coefficients read the states of ${name}, so they cannot serve ${checker.name}.`);
  }
  return coefficients;
}
