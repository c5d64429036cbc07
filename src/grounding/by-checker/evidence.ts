// Where to look in the source, for a claim and for each of its words.
import { contextOf } from "../../entailment/context.ts";
import type { SourceIndex } from "../../entailment/source-index.ts";
import type { Span } from "../../text/span.ts";
import type { Evidence } from "../grounding.ts";
import { type ClaimFacts, type ClaimWord, sharesContent } from "./measures.ts";
import type { Place } from "./overlap.ts";

/** The source's figure that stands where a word's does, and differs from it. */
export function otherFigure({ terms }: ClaimWord): Place | undefined {
  return terms.map(({ conflicts, same, rival }) => (conflicts ? same : rival)).find(Boolean);
}

/** From the readings that doubt least. A passage that shares no content word with the claim is no evidence against it. */
export function evidenceSpans(source: SourceIndex, parts: readonly ClaimFacts[], fails: boolean): Span[] {
  const { sentences, said } = source;
  const indices = parts.flatMap(({ first, last, clauses, words }) => {
    const best = fails || last.doubt < first.doubt ? last : first;
    if (best.doubt > 0 && !sharesContent(words)) return [];
    const likest = [best, ...clauses.filter(({ doubt }) => doubt < 0)].flatMap(({ evidence }) => evidence);
    if (!fails) return likest;
    // What a wrong claim resembles is often the very sentence that another overturns.
    const overturning = likest.flatMap((i) => contextOf(source, i)).filter((i) => best.passage.includes(i));
    return [...likest, ...overturning, ...words.flatMap((word) => otherFigure(word)?.sentence ?? [])];
  });
  // "I" is no evidence without the line that says who speaks.
  const speakers = indices.flatMap((i) => (/\bI\b/.test(said(i)) ? (sentences[i].opensTurn ?? []) : []));
  return [...new Set([...indices, ...speakers])]
    .sort((a, b) => a - b)
    .map((i) => ({ start: sentences[i].start, end: sentences[i].end }));
}

export function evidenceOf({ sentences }: SourceIndex, { first, words }: ClaimFacts, word: ClaimWord): Evidence | null {
  const placed = (kind: Evidence["kind"], sentence: number, { start, end }: Span = sentences[sentence]): Evidence => ({
    start,
    end,
    kind,
    sentence: { start: sentences[sentence].start, end: sentences[sentence].end },
  });
  const other = otherFigure(word);
  if (other) return placed("related", other.sentence, other);
  const { same } = word.terms.find(({ isContent }) => isContent) ?? word.terms[0] ?? {};
  if (same) return placed("same", same.sentence, same);
  return sharesContent(words) || first.doubt < 0 ? placed("sentence", first.passage[0]) : null;
}
