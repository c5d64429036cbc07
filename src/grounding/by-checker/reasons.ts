// Where to look in the source for a word, and why it is doubted or trusted. A reason is a fact that can be checked.
import type { SourceIndex } from "../../entailment/source-index.ts";
import type { Span } from "../../text/span.ts";
import type { Evidence } from "../grounding.ts";
import { type ClaimFacts, type ClaimWord, sharesContent } from "./measures.ts";
import { type ComparedTerm, isAbsent } from "./overlap.ts";

/** The most telling first. */
const DOUBTS: [reason: string, holds: (term: ComparedTerm) => boolean][] = [
  ["the source has this number with another currency or sign", ({ conflicts }) => conflicts],
  ["the source has another number here", ({ rival }) => rival !== undefined],
  ["the source does not have this number", (term) => term.isFigure && isAbsent(term)],
  ["the source does not have this name", (term) => term.isName && isAbsent(term)],
  ["the source does not have this word", isAbsent],
  ["the source has this word, but in another context", ({ isContent, context }) => isContent && context < 0.25],
];

export function reasonOf({ last }: ClaimFacts, { terms, doubt }: ClaimWord, isDoubtful: boolean): string {
  if (isDoubtful) {
    const aboutClaim =
      last.contradiction > 0.5 ? "the checker finds a contradiction in its claim" : "the checker doubts its claim";
    return DOUBTS.find(([, holds]) => terms.some(holds))?.[0] ?? aboutClaim;
  }
  if (doubt < 0) return "the checker finds that the source entails it";
  return terms.some(({ inPassage }) => inPassage)
    ? "the passage for its claim has this word"
    : "the checker's doubt lies mostly elsewhere";
}

export function evidenceOf(
  { sentences }: SourceIndex,
  { narrow, words }: ClaimFacts,
  { terms }: ClaimWord,
): Evidence | null {
  const placed = (kind: Evidence["kind"], sentence: number, { start, end }: Span = sentences[sentence]): Evidence => ({
    start,
    end,
    kind,
    sentence: { start: sentences[sentence].start, end: sentences[sentence].end },
  });
  const term = terms.find(({ isContent }) => isContent) ?? terms[0];
  const other = term?.conflicts ? term.same : term?.rival;
  if (other) return placed("related", other.sentence, other);
  if (term?.same) return placed("same", term.same.sentence, term.same);
  return sharesContent(words) || narrow.doubt < 0 ? placed("sentence", narrow.passage[0]) : null;
}
