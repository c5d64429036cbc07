// What `ground` is by either method: a checker's entailment, or a summarizer's likelihoods.

import { option, SumscopeError } from "../../errors.ts";
import type { Grounding } from "../../grounding/grounding.ts";
import type { Observer } from "../../observer.ts";
import { type InputRecord, sourceOf } from "../../records/record.ts";
import type { RunDescription } from "../../runs/manifest.ts";
import type { writeSummary } from "../summarize/summarize.ts";
import { writesSummary } from "./whose-summary.ts";

/** What stays the same from one record to the next. */
export interface Grounder {
  description: RunDescription;
  generate?: boolean;
  summarize(record: InputRecord, observer: Observer): ReturnType<typeof writeSummary>;
  groundSummary(source: string, summary: string, observer: Observer): Promise<Grounding>;
}

/** The fields to add to the record. */
export async function groundRecord(grounder: Grounder, record: InputRecord, observer: Observer): Promise<Grounding> {
  const source = sourceOf(record);
  const written = writesSummary(record, grounder) ? await grounder.summarize(record, observer) : undefined;
  const summary = written?.summary ?? record.summary ?? "";
  if (!summary.trim()) {
    throw new SumscopeError(
      written
        ? `The model wrote an empty summary. Try ${option("minLength")}.`
        : "The summary is empty, so there is nothing to ground.",
    );
  }
  return { ...written, ...(await grounder.groundSummary(source, summary, observer)) };
}
