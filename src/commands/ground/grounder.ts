// What `ground` is by either method: a checker's entailment, or a summarizer's likelihoods.

import { option, SumscopeError } from "../../errors.ts";
import { type Grounding, isChecked, isGrounded } from "../../grounding/grounding.ts";
import type { RiskCoefficients } from "../../grounding/risk.ts";
import type { GenerationOptions } from "../../models/runtime/generation-settings.ts";
import type { Observer } from "../../observer.ts";
import type { OffsetOptions } from "../../records/offsets.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import type { RunDescription } from "../../runs/manifest.ts";
import { writesSummary } from "../run/whose-summary.ts";
import type { Summarized } from "../summarize/summarize.ts";

export interface GroundOptions extends GenerationOptions, OffsetOptions, Observer {
  /** From `loadCoefficients` or `fitRisk`. By default, the ready ones for the model. */
  coefficients?: RiskCoefficients;
  /** Where the coefficients' language model is, if not under the name that they give. */
  lm?: string;
  /** Grounds a summarizer's own summary even if the record has one. */
  generate?: boolean;
}

/** What stays the same from one record to the next. */
export interface Grounder {
  description: RunDescription;
  generate?: boolean;
  summarize(record: { source: string }, observer: Observer): Promise<Summarized>;
  groundSummary(source: string, summary: string, observer: Observer): Promise<Grounding>;
  /** Frees any model that it has loaded itself. */
  dispose?(): Promise<void>;
}

/** The fields to add to the record. */
export async function groundRecord(grounder: Grounder, record: InputRecord, observer: Observer): Promise<Grounding> {
  const source = sourceOf(record);
  const written = writesSummary(record, grounder)
    ? await grounder.summarize({ ...record, source }, observer)
    : undefined;
  const summary = written?.summary ?? record.summary ?? "";
  if (!summary.trim()) {
    throw new SumscopeError(
      written
        ? `The model wrote an empty summary. Try ${option("minLength")}.`
        : "The summary is empty, so there is nothing to ground.",
    );
  }
  const grounding = await grounder.groundSummary(source, summary, observer);
  return { ...written, ...displaced(record, grounding), ...grounding };
}

/** Another command's `words`, or a field of the user's own, is kept under another name. An earlier grounding is not. */
function displaced(record: InputRecord, grounding: Grounding): object {
  const { words, risk, claims, skipped } = record;
  const given = {
    ...(!isGrounded(record) && { givenWords: words, givenRisk: risk }),
    ...(!isChecked(record) && isChecked(grounding) && { givenClaims: claims, givenSkipped: skipped }),
  };
  const stale = isChecked(record) && !isChecked(grounding) && { claims: undefined, skipped: undefined };
  return { ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)), ...stale };
}
