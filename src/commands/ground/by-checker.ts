// Risks from whether a checker finds each claim entailed by the source.

import { type Checker, checkLanguage, DEFAULT_CHECKER } from "../../entailment/checker.ts";
import { type SourceReader, sourceReader } from "../../entailment/readings.ts";
import { option, UsageError } from "../../errors.ts";
import { judgeSummary, readSummary } from "../../grounding/by-checker/check.ts";
import { type CheckerCoefficients, isForChecker, needsSteps } from "../../grounding/by-checker/heads.ts";
import type { CheckedSummary } from "../../grounding/grounding.ts";
import { generationOptionsIn } from "../../models/runtime/generation-settings.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import { describeRun, digestOf, identityOf } from "../../runs/manifest.ts";
import type { Models } from "../models.ts";
import { settingsOf } from "../options.ts";
import { writeSummary } from "../summarize/summarize.ts";
import { checkCoefficients, checkerCoefficientsFor, isSameModel, mismatchNote, mismatchOf } from "./coefficients.ts";
import type { Grounder } from "./grounder.ts";
import { type CheckOptions, type GroundOptions, OPTIONS } from "./options.ts";

export interface CheckerGrounder extends Grounder {
  groundSummary(source: string, summary: string, observer: Observer): Promise<CheckedSummary>;
}

export async function checkerGrounder(
  given: Checker,
  options: Omit<CheckOptions, "model"> & { model?: unknown },
  { summarizer }: Pick<Models, "summarizer">,
): Promise<CheckerGrounder> {
  const coefficients = await coefficientsOf(given, options);
  const checker = await checkerUnder(coefficients, given);
  const notes = mismatchNote(mismatchOf(coefficients.model, { ...checker, prompt: "" }));
  for (const caveat of notes) warn(options, caveat);
  if (options.lm !== undefined) warn(options, `A checker uses no language model, so ${option("lm")} has no effect.`);

  const { model, generate, prompt, maxSourceTokens, sourceLanguage, summaryLanguage } = options;
  const asked = model !== undefined || generate ? await summarizer() : undefined;
  const models = { checker: identityOf(checker), ...(asked && { summarizer: identityOf(asked) }) };
  const { intercept, weights, claims, probe, contradictedAbove } = coefficients;
  const digest = digestOf([intercept, weights, claims, probe, contradictedAbove]);
  const generation = generationOptionsIn(options);
  const settings = {
    ...settingsOf(OPTIONS, { ...options, coefficients: digest, generate: generate || undefined }),
    prompt,
    maxSourceTokens,
    sourceLanguage,
    summaryLanguage,
    generation,
  };

  let reader: SourceReader | undefined;
  return {
    description: { ...describeRun("ground", models, settings), notes },
    generate,
    summarize: async (record, observer) => writeSummary(await summarizer(), record, { ...observer, ...generation }),
    async groundSummary(source, summary, observer) {
      checkLanguage(checker, source, summary);
      // A source is indexed once for all its summaries that come in a row.
      if (reader?.source.text !== source) reader = sourceReader(checker, source, needsSteps(coefficients));
      const own = reader;
      return judgeSummary(
        own.source,
        await readSummary(own, summary, startTask(observer, "checking claims")),
        coefficients,
      );
    },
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
  return coefficients;
}

/** A probe suits only its own model. That takes the default's place, as it does where no checker is passed. */
async function checkerUnder({ probe, model }: CheckerCoefficients, given: Checker): Promise<Checker> {
  if (!probe || isSameModel(model, given)) return given;
  if (given.name === DEFAULT_CHECKER) return given.beside(model.name);
  throw new UsageError(`These coefficients read the states of ${model.name}, so they cannot serve ${given.name}.`);
}
