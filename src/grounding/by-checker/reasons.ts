// Why a word is doubted or trusted. A reason quotes what the source has, so that it can be checked.
import { contextOf } from "../../entailment/context.ts";
import type { SourceIndex } from "../../entailment/source-index.ts";
import type { Span } from "../../text/span.ts";
import { otherFigure } from "./evidence.ts";
import { type ClaimFacts, type ClaimWord, sharesContent } from "./measures.ts";
import { isAbsent } from "./overlap.ts";

/** In characters. */
const LONGEST_QUOTE = 120;

/** A checker also calls a claim contradicted by a passage on another subject, so a third of its words must be there. */
export function isContradicted({ last, words }: ClaimFacts, above = 0.5): boolean {
  const content = words.flatMap(({ terms }) => terms).filter(({ isContent }) => isContent);
  if (content.some(({ conflicts }) => conflicts)) return true;
  const isOnSubject = content.filter(({ inPassage }) => inPassage).length >= content.length / 3;
  const hasOtherFigure = content.some(({ rival, same }) => rival && !same);
  return isOnSubject && last.contradiction > (hasOtherFigure ? 0.1 : above);
}

export function reasonToTrust({ doubt, terms }: ClaimWord): string {
  if (doubt < 0) return "the checker finds that the source entails it";
  return terms.some(({ inPassage }) => inPassage)
    ? "the passage for its claim has this word"
    : "the checker's doubt lies mostly elsewhere";
}

export function reasonToDoubt(source: SourceIndex, claim: ClaimFacts, word: ClaimWord, contradicted: boolean): string {
  const { hypothesis, evidence, passage } = claim.last;
  const own = ({ start, end }: Span): string => quoted(hypothesis.text.slice(start, end));
  const other = otherFigure(word);
  const figure = word.terms.find(({ isFigure }) => isFigure);
  if (other && figure) return `the source has ${quoted(source.text.slice(other.start, other.end))}, not ${own(figure)}`;
  const unknown = word.terms.find((term) => (term.isName || term.isFigure) && isAbsent(term));
  if (unknown) return `the source never mentions ${own(unknown)}`;
  if (!sharesContent(claim.words)) return "nothing in the source is on this subject";
  // A name leads to wherever its bearer speaks, and it is the rest of the claim that finds who really did the thing.
  const isName = word.terms.some(({ start, end }) => source.isName(hypothesis.text.slice(start, end)));
  const sentence = evidence.find((i) => !isName && i === word.likest) ?? evidence[0];
  if (!contradicted) return `the nearest that the source comes is ${quoted(source.said(sentence))}`;
  const speaker = source.sentences[sentence].turn?.speaker.label ?? "the source";
  const later = contextOf(source, sentence).find((i) => i > sentence && passage.includes(i));
  const sequel = later ? `, and then comes ${quoted(source.said(later))}` : "";
  return `${speaker} says ${quoted(source.said(sentence))}${sequel}`;
}

function quoted(text: string): string {
  const line = text.replace(/\s+/g, " ").trim().replace(/\.$/, "");
  return `“${line.length > LONGEST_QUOTE ? line.slice(0, LONGEST_QUOTE).replace(/( \S*)?$/, "…") : line}”`;
}
