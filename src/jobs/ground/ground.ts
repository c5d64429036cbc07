import { createHash } from "node:crypto";
import { option, SumscopeError } from "../../errors.ts";
import { evidenceFor } from "../../grounding/evidence.ts";
import { factsOf } from "../../grounding/facts.ts";
import { ALL_ANALYSES } from "../../grounding/findings.ts";
import { type Grounding, isGrounded } from "../../grounding/grounding.ts";
import { reasonsFor } from "../../grounding/reasons.ts";
import { givenWords, type RiskCoefficients, summaryRisk, wordRisks } from "../../grounding/risk.ts";
import { type GenerationOptions, overridden } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";
import {
  type InputRecord,
  type Joined,
  sourceOf,
  type Texts,
  toRecord,
  withJoinedTexts,
} from "../../records/record.ts";
import type { RunDescription } from "../../runs/manifest.ts";
import { signatureOf } from "../run/signature.ts";
import { summaryRule, writesSummary } from "../run/whose-summary.ts";
import { summarize } from "../summarize/summarize.ts";
import { checkCoefficients, coefficientsFor, mismatchOf } from "./coefficients.ts";
import { type ModelScorer, prepareModelScorer } from "./model-scorer.ts";

export interface GroundOptions extends GenerationOptions, Observer {
  /** From `loadCoefficients` or `fitRisk`. By default, the ready ones for the model. */
  coefficients?: RiskCoefficients;
  /** Where the coefficients' language model is, if not under the name that they give. */
  lm?: string;
  /** Grounds the model's own summary even if the record has one. */
  generate?: boolean;
}

/** Gives each word of a record's summary a risk of being unsupported. Without a summary, the model writes one. */
export async function ground<Fields extends { source: Texts; summary?: Texts }>(
  model: Summarizer,
  record: Fields,
  options: GroundOptions = {},
): Promise<Omit<Fields, keyof Grounding> & Joined<Fields> & Grounding> {
  const input = toRecord(record);
  sourceOf(input);
  summaryRule(options)(input);
  return { ...withJoinedTexts(record), ...(await groundRecord(await prepareGrounder(model, options), input, options)) };
}

/** What stays the same from one record to the next. */
export interface Grounder {
  scorer: ModelScorer;
  coefficients: RiskCoefficients;
  generate: boolean;
  generation: GenerationOptions;
  description: RunDescription;
}

export async function prepareGrounder(model: Summarizer, options: GroundOptions): Promise<Grounder> {
  const coefficients = options.coefficients ? checkCoefficients(options.coefficients) : await coefficientsFor(model);
  const { intercept, weights, model: fitted } = coefficients;
  const lm = fitted.lm === undefined ? undefined : (options.lm ?? fitted.lm);
  const mismatch = mismatchOf(fitted, model, lm);
  const notes = mismatch
    ? [
        `The risk coefficients were fitted for ${mismatch}. Use the risks only to rank words, or refit with "ground fit".`,
      ]
    : [];
  for (const caveat of notes) warn(options, caveat);
  if (options.lm !== undefined && lm === undefined)
    warn(options, `These coefficients use no language model, so ${option("lm")} has no effect.`);
  const scorer = await prepareModelScorer(model, { lm, ...ALL_ANALYSES }, options);

  const { prompt, maxSourceTokens } = model;
  const [generate, generation] = [options.generate ?? false, overridden(model.generation, options)];
  const digest = createHash("sha256")
    .update(JSON.stringify([intercept, weights]))
    .digest("hex")
    .slice(0, 8);
  const settings = { prompt, maxSourceTokens, coefficients: digest, generate, generation };
  const { models } = scorer;
  const description = {
    command: "ground",
    signature: signatureOf("ground", models, settings),
    settings,
    models,
    notes,
  };
  return { scorer, coefficients, generate, generation, description };
}

/** The fields to add to the record. */
export async function groundRecord(grounder: Grounder, record: InputRecord, observer: Observer): Promise<Grounding> {
  const { scorer, coefficients, generate, generation } = grounder;
  const source = sourceOf(record);
  const written = writesSummary(record, { generate })
    ? await summarize(scorer.request.summarizer, { ...record, source }, { ...observer, ...generation, onWarning() {} })
    : undefined;
  const summary = written?.summary ?? record.summary ?? "";
  if (!summary.trim()) {
    throw new SumscopeError(
      written
        ? `The model wrote an empty summary. Try ${option("minLength")}.`
        : "The summary is empty, so there is nothing to ground.",
    );
  }

  const examined = await scorer.score(source, summary, observer);
  const facts = await factsOf(examined);
  const risks = wordRisks(coefficients, facts);
  const [evidence, reasons] = [evidenceFor(examined.source, facts), reasonsFor(facts, risks)];
  const words = givenWords(summary, examined.summary).map(({ became, ...word }) => ({
    ...word,
    risk: rounded(risks[became]),
    evidence: evidence[became],
    reason: reasons[became],
  }));
  const risk = rounded(summaryRisk(facts, risks));
  return { ...written, ...displaced(record), source, summary, risk, truncated: examined.truncated, words };
}

const rounded = (risk: number): number => Number(risk.toFixed(4));

/** Another command's `words`, or a `risk` of the user's own, is kept under another name. An earlier grounding is not. */
function displaced(record: InputRecord): { givenWords?: unknown; givenRisk?: unknown } {
  if (isGrounded(record)) return {};
  const { words, risk } = record;
  return { ...(words !== undefined && { givenWords: words }), ...(risk !== undefined && { givenRisk: risk }) };
}
