// What `explain` adds when it is asked to cite.
import { isObject } from "../../records/record.ts";
import { topIndices } from "../../stats/describe.ts";
import type { Span } from "../../text/span.ts";

/** A sentence of the summary, and how much the model relied on each sentence of the source to write it. */
export interface Citation extends Span {
  /** One for each of `sentences`, in nats. Above 0, that sentence made this one likelier. */
  scores: number[];
}

/** Stands apart from `Explanation`, since a user's records may have `citations` of their own. */
export interface Cited {
  citations?: Citation[];
  /** The record's own, if these took their place. */
  givenCitations?: unknown;
}

/** A result's citations, unless the field of that name is the user's own. */
export function citationsOf(result: object): Citation[] | undefined {
  const { citations, sentences, summary } = result as Record<string, unknown>;
  if (!Array.isArray(citations) || !Array.isArray(sentences)) return undefined;
  const isCitation = (each: unknown): boolean =>
    isObject(each) && Array.isArray(each.scores) && each.scores.length === sentences.length;
  return (citations.length > 0 || summary === "") && citations.every(isCitation) ? citations : undefined;
}

/** The source sentences that helped most, the best first. */
export function mostCited({ scores }: Citation, count: number): number[] {
  return topIndices(scores, count).filter((sentence) => scores[sentence] > 0);
}
