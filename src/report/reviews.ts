// What `ground` and `cover` found in a summary. A result holds both after `review`, or after one and then the other.
import { type Coverage, isCovered } from "../coverage/coverage.ts";
import { type CheckedSummary, isChecked, isGrounded } from "../grounding/grounding.ts";
import type { PersonVerdict } from "../judging/verdicts.ts";
import { listedDocuments } from "../records/documents.ts";
import type { Span } from "../text/span.ts";
import { type Named, originOf } from "./origin.ts";
import type { Scoresheet } from "./review/scoresheet.ts";

/** `isGrounded`, `isChecked` and `isCovered` tell which parts it has. */
export interface Review extends Partial<CheckedSummary>, Partial<Coverage> {
  summary: string;
  /** Present if the source was a list of several. */
  documents?: Span[];
}

export interface ListedReview extends Review, Named {
  /** Its index among the scoresheet's rows. */
  row: number;
}

export interface ReviewedRun {
  /** The riskiest first, and those without a risk by their coverage, the least first. */
  summaries: ListedReview[];
  /** Of the whole run, even if the summaries are not. A shard has none. */
  sheet?: Scoresheet;
  baseline?: string;
  /** Those that people gave before this run. A file that the page saves must keep them. */
  verdicts: PersonVerdict[];
}

/** Whether a record is a result of `review`. That of an empty summary has no words for `isGrounded` to find. */
export function isReviewed(
  record: object,
): record is { risk: number; copying: number; scores?: { rouge1?: { recall: number } } } {
  const { risk, length, copying } = record as Record<string, unknown>;
  return [risk, length, copying].every((figure) => typeof figure === "number");
}

export const supportedIn = (claims: readonly { verdict: string }[]): number =>
  claims.filter(({ verdict }) => verdict === "supported").length;

/** Leaves out the record's other fields, and the user's own fields of the same names. */
export function listedReview(result: Review, place: Named & { row: number }): ListedReview {
  const { source, summary, risk, truncated, words, claims, skipped, coverage, factsFrom, facts } = result;
  return {
    ...{ ...place, origin: originOf(result), source, documents: listedDocuments(result), summary },
    ...(isReviewed(result) && { risk }),
    ...(isGrounded(result) && { risk, truncated, words }),
    ...(isChecked(result) && { claims, skipped }),
    ...(isCovered(result) && { coverage, factsFrom, facts }),
  };
}
