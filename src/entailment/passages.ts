// Which sentences of a source to show a checker, so that its work does not grow with the source.
import { sum } from "../stats/describe.ts";
import { pairsOf, type Term } from "../text/terms.ts";
import { contextOf } from "./context.ts";
import { hasPronoun, pointsBack } from "./pronouns.ts";
import type { SourceIndex } from "./source-index.ts";

/** A term of the source that may stand for one of the statement. `share`, up to 1, says how well. */
export interface Synonym {
  term: Term;
  share: number;
}

const CANDIDATES = 60;
const MOST_COVERING = 4;
/** Beside a term's rarity: what a stop word counts for, a term that is covered already, and a shared pair of terms. */
const WEIGHTS = { stopWord: 0.15, covered: 0.3, phrase: 0.3, besideChosen: 1.2 };
/** The share of the statement's weight that a further sentence must add, to be one of those that cover it. */
const LEAST_GAIN = 0.06;
/** A sentence is worse than none without the reply that overturns it, so that may pass the limit by this factor. */
const CONTEXT_ROOM = 1.5;

/** A passage for one statement, which grows by whole sentences. They are named by their index in the source. */
export class PassagePicker {
  /** The few sentences that cover the statement's terms, the one that covers most first. */
  readonly covering: number[] = [];
  private readonly terms: Term[];
  private readonly chosen = new Set<number>();
  private readonly covered = new Set<Term>();
  /** For each sentence, the statement's terms that it has, and what each is worth there. */
  private readonly matches = new Map<number, Map<Term, number>>();
  private spent = 0;

  constructor(
    private readonly source: SourceIndex,
    private readonly statement: readonly Term[],
    private readonly tokensOf: (sentence: number) => number,
  ) {
    this.terms = [...new Map(statement.map((term) => [term.keys[0], term])).values()];
    for (const term of this.terms) this.match(term, { term, share: 1 });
  }

  get sentences(): number[] {
    return [...this.chosen].sort((a, b) => a - b);
  }

  /** The content words that the passage lacks so far. */
  get uncovered(): Term[] {
    return this.terms.filter((term) => term.isContent && !term.figure && !this.covered.has(term));
  }

  /** Greedily covers the statement's rarest terms, within `limit` tokens. */
  cover(limit: number): void {
    const least = LEAST_GAIN * sum(this.terms.map((term) => this.weightOf(term)));
    let passedOver = 0;
    for (const i of this.ranked()) {
      const isFirst = this.covering.length === 0;
      if (this.gainOf(i, true) > (isFirst ? 0 : least) && this.take(i, limit)) this.covering.push(i);
      else passedOver++;
      if (Math.max(passedOver, this.covering.length) === MOST_COVERING) break;
    }
    const overturning = [...this.rivals(), ...this.covering.flatMap((i) => contextOf(this.source, i))];
    for (const i of overturning) this.take(i, CONTEXT_ROOM * limit);
    for (const i of this.covering) this.takeAntecedents(i, limit);
  }

  /** Adds the next best sentences, the neighbours of the best, and the opening, which tends to say who is who. */
  widen(limit: number, synonyms: ReadonlyMap<Term, readonly Synonym[]>): void {
    for (const [term, own] of synonyms) for (const synonym of own) this.match(term, synonym);
    const ranked = this.ranked();
    const takeBest = (count: number): number[] =>
      Array.from({ length: count }, () => ranked.next().value as number).filter(
        (i) => this.sharesContent(i) && this.take(i, limit),
      );
    const best = [...this.covering, ...takeBest(3)];
    for (const i of best) {
      for (const other of contextOf(this.source, i)) this.take(other, limit);
      this.takeAntecedents(i, limit);
    }
    for (const i of [best[0] - 1, best[0] + 1, 0]) this.take(i, limit);
    takeBest(2);
    for (const i of best.flatMap((each) => [each - 1, each + 1])) this.take(i, limit);
    takeBest(CANDIDATES);
    for (let i = 0; i < CANDIDATES; i++) this.take(i, limit);
  }

  private takeAntecedents(i: number, limit: number): void {
    this.take(this.source.sentences[i].leadIn, limit);
    if (pointsBack(this.source.said(i))) this.take(i - 1, limit);
    if (this.sharesContent(i + 1) && hasPronoun(this.source.said(i + 1))) this.take(i + 1, limit);
  }

  /** For each figure that the passage lacks, the sentence that has one of its kind beside the same words. */
  private rivals(): number[] {
    const content = this.statement.filter(({ isContent }) => isContent);
    return content.flatMap(({ figure, keys }, at) => {
      if (!figure || [...this.covered].some((term) => term.keys[0] === keys[0])) return [];
      const around = content.slice(Math.max(0, at - 2), at + 3).filter((term) => !term.figure);
      const hasRival = (i: number): boolean =>
        this.source.sentences[i].terms.some(
          (term) => term.isContent && term.figure && term.figure.unit === figure.unit,
        );
      const weightIn = (i: number): number =>
        sum(around.map((term) => (this.source.sentences[i].keys.has(term.keys[0]) ? this.weightOf(term) : 0)));
      const candidates = [...new Set(around.flatMap(this.source.holding))].filter(hasRival);
      return candidates.sort((a, b) => weightIn(b) - weightIn(a)).slice(0, 1);
    });
  }

  /** The sentences that are not yet chosen, each the best at the moment when it is asked for. */
  private *ranked(): Generator<number> {
    const phrases = new Set(pairsOf(this.statement));
    const candidates = Array.from(this.matches, ([i, found]) => ({ i, weight: sum([...found.values()]) }))
      .filter(({ i }) => !this.chosen.has(i))
      .sort((a, b) => b.weight - a.weight || a.i - b.i)
      .slice(0, CANDIDATES)
      .map(({ i, weight }) => {
        const shared = new Set(pairsOf(this.source.sentences[i].terms).filter((pair) => phrases.has(pair))).size;
        return { i, relevance: WEIGHTS.covered * weight + WEIGHTS.phrase * shared };
      });
    while (candidates.length > 0) {
      const scores = candidates.map(({ i, relevance }) => {
        const isBeside = this.chosen.has(i - 1) || this.chosen.has(i + 1);
        return (this.gainOf(i, false) + relevance) * (isBeside ? WEIGHTS.besideChosen : 1);
      });
      yield candidates.splice(scores.indexOf(Math.max(...scores)), 1)[0].i;
    }
  }

  private match(term: Term, synonym: Synonym): void {
    const weight = synonym.share * this.weightOf(synonym.term);
    for (const i of this.source.holding(synonym.term)) {
      const found = this.matches.get(i) ?? new Map<Term, number>();
      this.matches.set(i, found.set(term, Math.max(weight, found.get(term) ?? 0)));
    }
  }

  private take(i: number | undefined, limit: number): boolean {
    if (i === undefined || !this.source.sentences[i] || this.chosen.has(i)) return false;
    // A passage is never empty, however long its first sentence.
    if (this.chosen.size > 0 && this.spent + this.tokensOf(i) > limit) return false;
    this.chosen.add(i);
    this.spent += this.tokensOf(i);
    // A synonym leaves the search for its term open.
    for (const term of this.terms) if (this.source.holding(term).includes(i)) this.covered.add(term);
    return true;
  }

  private weightOf(term: Term): number {
    return this.source.rarity(term) * (term.isContent ? 1 : WEIGHTS.stopWord);
  }

  private gainOf(i: number, contentOnly: boolean): number {
    const found = [...(this.matches.get(i) ?? [])];
    return sum(
      found.map(([term, weight]) => (this.covered.has(term) || (contentOnly && !term.isContent) ? 0 : weight)),
    );
  }

  private sharesContent(i: number): boolean {
    return [...(this.matches.get(i)?.keys() ?? [])].some(({ isContent }) => isContent);
  }
}
