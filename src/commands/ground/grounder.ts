// What `ground` is by either method: a checker's entailment, or a summarizer's likelihoods.

import { type Checker, checkLanguage, DEFAULT_CHECKER } from "../../entailment/checker.ts";
import { type SourceReader, sourceReader } from "../../entailment/readings.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import { judgeSummary, readSummary } from "../../grounding/by-checker/check.ts";
import { type CheckerCoefficients, isForChecker, needsSteps } from "../../grounding/by-checker/heads.ts";
import { evidenceFor } from "../../grounding/evidence.ts";
import { factsOf } from "../../grounding/facts.ts";
import { ALL_ANALYSES } from "../../grounding/findings.ts";
import { type CheckedSummary, type Grounding, roundedRisk } from "../../grounding/grounding.ts";
import { givenWords } from "../../grounding/passage.ts";
import { reasonsFor } from "../../grounding/reasons.ts";
import { summaryRisk, wordRisks } from "../../grounding/risk.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, startTask, warn } from "../../observer.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import { describeRun, digestOf, type RunDescription } from "../../runs/manifest.ts";
import { FRAMING, GENERATION, overridden } from "../common-options.ts";
import { inputSettingsOf, type Models } from "../models.ts";
import { type Given, settingsOf } from "../options.ts";
import { writeSummary } from "../summarize/summarize.ts";
import { checkCoefficients, checkerCoefficientsFor, coefficientsFor, isSameModel, mismatchOf } from "./coefficients.ts";
import { prepareModelScorer } from "./model-scorer.ts";
import {
  type CHECKER,
  type CheckOptions,
  type COEFFICIENTS,
  type GroundOptions,
  type METHOD,
  OPTIONS,
} from "./options.ts";

/** What stays the same from one record to the next. */
export interface Grounder<Result extends Grounding = Grounding> {
  description: RunDescription;
  generate?: boolean;
  summarize(record: InputRecord, observer: Observer): ReturnType<typeof writeSummary>;
  groundSummary(source: string, summary: string, observer: Observer): Promise<Result>;
}

/** The fields to add to the record. */
export async function groundRecord(grounder: Grounder, record: InputRecord, observer: Observer): Promise<Grounding> {
  const source = sourceOf(record);
  const written =
    grounder.generate || record.summary === undefined ? await grounder.summarize(record, observer) : undefined;
  const summary = written?.summary ?? record.summary ?? "";
  if (written && !summary.trim())
    throw new SumscopeError(`The model wrote an empty summary. Try ${option("minLength")}.`);
  if (!summary.trim()) throw new SumscopeError("The summary is empty, so there is nothing to ground.");
  return { ...written, ...(await grounder.groundSummary(source, summary, observer)) };
}

type MethodChoice = Given<typeof METHOD & typeof CHECKER & typeof COEFFICIENTS>;

/** Only an explicit choice, or its own coefficients, make the method a summarizer's. */
export function usesChecker({ method, checker, coefficients }: MethodChoice): boolean {
  if (method) return method === "entailment";
  return checker !== undefined || !coefficients || isForChecker(coefficients);
}

/** The checker that some coefficients were fitted for. */
export function checkerOfCoefficients({ coefficients }: MethodChoice): string | undefined {
  return coefficients && isForChecker(coefficients) ? coefficients.model.name : undefined;
}

/** Risks from whether a checker finds each claim entailed by the source. */
export async function checkerGrounder(
  given: Checker,
  options: Omit<CheckOptions, "model"> & { model?: unknown },
  { summarizer }: Pick<Models, "summarizer">,
): Promise<Grounder<CheckedSummary>> {
  const coefficients = options.coefficients
    ? checkCoefficients(options.coefficients)
    : await checkerCoefficientsFor(given);
  const { name } = coefficients.model;
  if (!isForChecker(coefficients)) {
    throw new UsageError(`These coefficients are for the summarizer ${name}, and ${given.name} is a checker.`);
  }
  const checker = await checkerUnder(coefficients, given);
  const notes = warnOfMismatch(mismatchOf(coefficients.model, { ...checker, prompt: "" }), options);
  if (options.lm !== undefined) warn(options, `A checker uses no language model, so ${option("lm")} has no effect.`);

  const { model, generate } = options;
  const asked = model !== undefined || generate ? await summarizer() : undefined;
  const { intercept, weights, claims, probe, contradictedAbove } = coefficients;
  const digest = digestOf([intercept, weights, claims, probe, contradictedAbove]);
  const generation = settingsOf(GENERATION, options);
  const own = settingsOf(
    { ...OPTIONS, ...FRAMING },
    { ...options, coefficients: digest, generate: generate || undefined },
  );

  let reader: SourceReader | undefined;
  return {
    description: { ...describeRun("ground", { checker, summarizer: asked }, { ...own, generation }), notes },
    generate,
    summarize: async (record, observer) => writeSummary(await summarizer(), record, { ...observer, ...generation }),
    async groundSummary(source, summary, observer) {
      checkLanguage(checker, source, summary);
      // A source is indexed once for all its summaries that come in a row.
      if (reader?.source.text !== source) reader = sourceReader(checker, source, needsSteps(coefficients));
      const { source: indexed } = reader;
      const read = await readSummary(reader, summary, startTask(observer, "checking claims"));
      return judgeSummary(indexed, read, coefficients);
    },
  };
}

/** A probe suits only its own model. That takes the default's place, as it does where no checker is passed. */
async function checkerUnder({ probe, model }: CheckerCoefficients, given: Checker): Promise<Checker> {
  if (!probe || isSameModel(model, given)) return given;
  if (given.name === DEFAULT_CHECKER) return given.beside(model.name);
  throw new UsageError(`These coefficients read the states of ${model.name}, so they cannot serve ${given.name}.`);
}

/** Risks from how likely a summarizer finds each word, with its source and without. */
export async function summarizerGrounder(model: Summarizer, options: GroundOptions): Promise<Grounder> {
  const coefficients = options.coefficients ? checkCoefficients(options.coefficients) : await coefficientsFor(model);
  const { intercept, weights, model: fitted } = coefficients;
  if (isForChecker(coefficients)) {
    throw new UsageError(`These coefficients are for the checker ${fitted.name}, and ${model.name} is a summarizer.`);
  }
  const lm = fitted.lm === undefined ? undefined : (options.lm ?? fitted.lm);
  const notes = warnOfMismatch(mismatchOf(fitted, model, lm), options);
  if (options.lm !== undefined && lm === undefined)
    warn(options, `These coefficients use no language model, so ${option("lm")} has no effect.`);
  const scorer = await prepareModelScorer(model, { lm, ...ALL_ANALYSES }, options);

  const [generate, generation] = [options.generate ?? false, overridden(model.generation, options)];
  const own = settingsOf(OPTIONS, { ...options, coefficients: digestOf([intercept, weights]), generate });
  const settings = { ...inputSettingsOf(model), ...own, generation };
  return {
    description: { ...describeRun("ground", scorer.models, settings), notes },
    generate,
    // Scoring warns of a cut source again.
    summarize: (record, observer) => writeSummary(model, record, { ...observer, ...generation, onWarning() {} }),
    async groundSummary(source, summary, observer) {
      const scored = await scorer.score(source, summary, observer);
      const facts = await factsOf(scored);
      const risks = wordRisks(coefficients, facts);
      const [evidence, reasons] = [evidenceFor(scored.source, facts), reasonsFor(facts, risks)];
      const words = givenWords(summary, scored.summary).map(({ became, ...word }) => ({
        ...word,
        risk: roundedRisk(risks[became]),
        evidence: evidence[became],
        reason: reasons[became],
      }));
      return { source, summary, risk: roundedRisk(summaryRisk(facts, risks)), truncated: scored.truncated, words };
    },
  };
}

/** Returns the warning as a run's notes. */
function warnOfMismatch(mismatch: string | undefined, observer: Observer): string[] {
  if (!mismatch) return [];
  const caveat = `The risk coefficients were fitted for ${mismatch}. Use the risks only to rank words, or refit with "ground fit".`;
  warn(observer, caveat);
  return [caveat];
}
