// What `ground` and `cover` found in a summary. Each keeps the other's fields, so a result may hold both.
import { type Coverage, isCovered } from "../coverage/coverage.ts";
import { type CheckedSummary, isChecked, isGrounded } from "../grounding/grounding.ts";
import { listedDocuments } from "../records/documents.ts";
import type { Span } from "../text/span.ts";
import { type Origin, originOf } from "./origin.ts";
import type { Tally } from "./tally.ts";

/** `isGrounded`, `isChecked` and `isCovered` tell which parts it has. */
export interface Review extends Partial<CheckedSummary>, Partial<Coverage> {
  summary: string;
  /** Present if the source was a list of several. */
  documents?: Span[];
}

export interface ListedReview extends Review {
  label: string;
  system?: string;
  origin?: Origin;
}

export interface ReviewedRun {
  /** The riskiest first, and those without a risk by their coverage, the least first. */
  summaries: ListedReview[];
  /** These cover the whole run, even if the summaries do not. */
  whole: Tally;
  systems: (Tally & { system: string })[];
}

/** Leaves out the record's other fields, and the user's own fields of the same names. */
export function listedReview(result: Review, label: string, system?: string): ListedReview {
  const { source, summary, risk, truncated, words, claims, skipped, coverage, factsFrom, facts } = result;
  return {
    ...{ label, system, origin: originOf(result), source, documents: listedDocuments(result), summary },
    ...(isGrounded(result) && { risk, truncated, words }),
    ...(isChecked(result) && { claims, skipped }),
    ...(isCovered(result) && { coverage, factsFrom, facts }),
  };
}
