// A claim's words, names and figures, compared directly with the source's. Entailment models are weak on the last two.
import type { SourceIndex } from "../../entailment/source-index.ts";
import { mean } from "../../stats/describe.ts";
import { clash, type Figure } from "../../text/figures.ts";
import type { Span } from "../../text/span.ts";
import { pairsOf, type Term } from "../../text/terms.ts";

/** A term of the source, and the index of its sentence. The span indexes the whole source. */
export interface Place extends Span {
  sentence: number;
  figure?: Figure;
}

export interface ComparedTerm extends Term {
  isName: boolean;
  isFigure: boolean;
  /** The same term in the source, in the claim's passage if it is there. A rounded figure counts as the same. */
  same?: Place;
  inPassage: boolean;
  /** For a figure: another of its kind, which stands where this one should. */
  rival?: Place;
  /** Whether the source has this figure only with another currency, kind or sign. */
  conflicts: boolean;
  /** From 0 to 1: the most of its neighbours in the claim that any sentence has together with it. */
  context: number;
  /** Whether the passage has it right after the same term as the claim does. */
  continues: boolean;
}

export const isAbsent = ({ isContent, same, inPassage }: ComparedTerm): boolean => isContent && !same && !inPassage;

/** Content words on each side. */
const NEIGHBOURS = 3;
const MOST_PLACES = 50;
const HEDGE = /(?:about|around|roughly|nearly|almost|approximately|some|over|under|than|least|~) ?$/i;

/** `passage` lists the sentences that the claim was checked against, the best first. */
export function compareTerms(source: SourceIndex, claim: string, passage: readonly number[]): ComparedTerm[] {
  const terms = source.termsOf(claim);
  const content = terms.filter(({ isContent }) => isContent);
  const placesIn = (sentence: number): (Place & Term)[] => {
    const { start, terms } = source.sentences[sentence];
    return terms.map((term) => ({ ...term, start: start + term.start, end: start + term.end, sentence }));
  };
  const isTitleCase = !/(?<!\S)\p{Ll}{4}|[.:]/u.test(claim);
  const near = passage.flatMap(placesIn);
  const pairs = new Set(pairsOf(near));
  const ownPairs = pairsOf(terms);
  const isSame = (a: Term, b: Term): boolean => a.keys.some((key) => b.keys.includes(key));
  const has = (sentence: number, { keys }: Term): boolean =>
    keys.some((key) => source.sentences[sentence]?.keys.has(key));

  /** The most of a term's neighbours in the claim that any of some sentences has. The sentence before counts half. */
  function contextIn(sentences: readonly number[], term: Term): number {
    const at = content.indexOf(term);
    const around = content.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1).filter((other) => other !== term);
    const shareIn = (i: number): number =>
      mean(around.map((other) => (has(i, other) ? 1 : has(i - 1, other) ? 0.5 : 0)));
    return at < 0 || around.length === 0 ? 1 : Math.max(0, ...sentences.map(shareIn));
  }

  /** From the sentence that has most of a figure's neighbours, if that has more of them than any with the figure itself. */
  function rivalOf(term: Term, matches: readonly Place[]): Place | undefined {
    const fitOf = ({ sentence }: Place): number => contextIn([sentence], term);
    const least = Math.max(0, ...matches.map(fitOf));
    return near
      .filter((place) => place.isContent && isSameKind(place.figure, term.figure) && fitOf(place) > least)
      .filter((place) => !terms.some((each) => isSame(each, place)))
      .sort((a, b) => fitOf(b) - fitOf(a))[0];
  }

  return terms.map((term, i) => {
    const written = claim.slice(term.start, term.end);
    const figure = /^(one|an?)$/i.test(written) ? undefined : term.figure;
    const isHedged = HEDGE.test(claim.slice(Math.max(0, term.start - 15), term.start));
    const inPassage = near.filter(
      (place, k) =>
        isSame(place, term) ||
        (figure && place.figure && roundsTo(place.figure, figure, isHedged)) ||
        (/^\p{Lu}{2,5}$/u.test(written) && initialsOf(near.slice(k, k + written.length)) === written.toLowerCase()),
    );
    const elsewhere = term.isContent ? source.holding(term).slice(0, MOST_PLACES) : [];
    const matches = [
      ...inPassage,
      ...elsewhere
        .slice(0, figure ? MOST_PLACES : 1)
        .flatMap(placesIn)
        .filter((place) => isSame(place, term)),
    ];
    // The capital that opens a sentence says nothing, unless another follows it.
    const opens = i === 0 || /[:"]\s*$/.test(claim.slice(terms[i - 1].end, term.start));
    const isCapital = !isTitleCase && /^\p{Lu}/u.test(written) && (!opens || /^ \p{Lu}/u.test(claim.slice(term.end)));
    return {
      ...term,
      isName: source.english && term.isContent && !figure && isCapital,
      isFigure: figure !== undefined,
      same: matches[0],
      inPassage: passage.some((sentence) => has(sentence, term)) || inPassage.length > 0,
      rival: figure && rivalOf(term, matches),
      conflicts:
        !!figure && inPassage.length > 0 && matches.every((place) => place.figure && clash(figure, place.figure)),
      context: contextIn([...passage.filter((sentence) => has(sentence, term)), ...elsewhere], term),
      continues: i > 0 && pairs.has(ownPairs[i - 1]),
    };
  });
}

const initialsOf = (terms: readonly Term[]): string => terms.map(({ keys }) => keys[0][0]).join("");

/** "1.4 million" may stand for 1,412,000, and "over 500" for 540. A bare 20 may not stand for 23. */
function roundsTo(exact: Figure, round: Figure, isHedged: boolean): boolean {
  const [[given], [rounded]] = [exact.values, round.values];
  const isYear = rounded >= 1800 && rounded <= 2200 && !round.unit;
  const reach = isHedged ? Math.min(round.precision, 0.2 * rounded) : Math.min(round.precision / 2, 0.03 * rounded);
  return (
    !isYear && exact.unit === round.unit && exact.precision < round.precision && Math.abs(given - rounded) <= reach
  );
}

function isSameKind(a?: Figure, b?: Figure): boolean {
  return !!a && !!b && a.unit === b.unit && !a.measure === !b.measure;
}
