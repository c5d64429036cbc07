// Which sentences of a long source a summary's sentence is read beside. A checker's passage gathers any sentence that
// may bear on a claim. This one keeps to stretches that share much, since a lone word in common would draw a false link.
import type { SourceIndex } from "../../entailment/source-index.ts";
import type { FindSynonyms } from "../../entailment/synonyms.ts";
import { sum, sumOver } from "../../stats/describe.ts";
import { pairsOf, type Term } from "../../text/terms.ts";

/** What a sentence counts for, beside its own terms: a term of a neighbour at each distance, and a shared pair of terms. */
const WEIGHTS = { neighbours: [0.6, 0.4], phrase: 0.3 };
/** The share of all the terms' weight that a sentence must add: beside one that is chosen, and far from any. */
const LEAST_GAIN = { beside: 0.04, far: 0.2 };

/** For each sentence that has any, what it has of each content term: the rarity of that term, or less for a synonym. */
type Matches = Map<number, number[]>;

/** Sentences by their index, the most needed first, for the caller to take while it has room. */
export async function sentencesFor(source: SourceIndex, findSynonyms: FindSynonyms, text: string): Promise<number[]> {
  const statement = source.termsOf(text);
  const content = statement.filter(({ isContent }) => isContent);
  const terms = [...new Map((content.length > 0 ? content : statement).map((term) => [term.keys[0], term])).values()];
  const matches = await matchesOf(source, findSynonyms, terms, text);
  const phrases = new Set(pairsOf(statement));
  const total = sumOver(terms, (term) => source.rarity(term));
  const chosen: number[] = [];
  let covered = terms.map(() => 0);

  const gainOf = (weights: readonly number[]): number => sum(weights.map((own, t) => Math.max(0, own - covered[t])));
  const isBeside = (i: number): boolean => chosen.some((other) => Math.abs(other - i) <= WEIGHTS.neighbours.length);
  function worthOf(i: number, own: readonly number[]): number {
    const lent = WEIGHTS.neighbours.flatMap((share, k) => [i - k - 1, i + k + 1].map((other) => ({ share, other })));
    const stretch = own.map((weight, t) =>
      Math.max(weight, ...lent.map(({ share, other }) => share * (matches.get(other)?.[t] ?? 0))),
    );
    const shared = new Set(pairsOf(source.sentences[i].terms).filter((pair) => phrases.has(pair))).size;
    return gainOf(stretch) + WEIGHTS.phrase * shared;
  }
  function isNeeded(i: number, own: readonly number[]): boolean {
    if (isBeside(i)) return gainOf(own) > LEAST_GAIN.beside * total;
    return gainOf(own) > LEAST_GAIN.far * total && own.filter((weight, t) => weight > covered[t]).length > 1;
  }

  for (;;) {
    const [best] = [...matches]
      .filter(([i, own]) => chosen.length === 0 || isNeeded(i, own))
      .map(([i, own]) => ({ i, own, worth: worthOf(i, own) }))
      .sort((a, b) => b.worth - a.worth || a.i - b.i);
    if (!best) break;
    covered = covered.map((weight, t) => Math.max(weight, best.own[t]));
    chosen.push(best.i);
  }
  // What was rephrased beyond finding is most likely next to what was found.
  if (terms.every((term) => chosen.some((i) => source.holding(term).includes(i)))) return chosen;
  return [...new Set([...chosen, ...chosen.flatMap((i) => [i + 1, i - 1])])].filter((i) => source.sentences[i]);
}

async function matchesOf(
  source: SourceIndex,
  findSynonyms: FindSynonyms,
  terms: readonly Term[],
  text: string,
): Promise<Matches> {
  const synonyms = await findSynonyms(terms.map(({ start, end }) => text.slice(start, end)));
  const matches: Matches = new Map();
  for (const [t, own] of terms.entries()) {
    for (const { term, share } of [{ term: own, share: 1 }, ...(own.figure ? [] : synonyms[t])]) {
      for (const i of source.holding(term)) {
        const weights = matches.get(i) ?? terms.map(() => 0);
        weights[t] = Math.max(weights[t], share ** 2 * Math.min(source.rarity(term), source.rarity(own)));
        matches.set(i, weights);
      }
    }
  }
  return matches;
}
