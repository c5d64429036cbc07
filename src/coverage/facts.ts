// The facts that a summary should hold, and what each weighs. No model has a part in making them.
import { splitClaims } from "../entailment/claims.ts";
import { isRetracted } from "../entailment/context.ts";
import { isClause } from "../entailment/headings.ts";
import { indexSource } from "../entailment/source-index.ts";
import { groupBy, sum } from "../stats/describe.ts";
import type { Term } from "../text/terms.ts";
import { smallFacts } from "./small-facts.ts";

export interface WeightedFact {
  text: string;
  weight: number;
}

interface MadeFact {
  text: string;
  /** The keys of its content words, and of those that no other fact of its sentence has as its detail. */
  keys: Set<string>;
  detail: Set<string>;
  /** Its sentence's index. */
  sentence: number;
}

/** In characters. Only speech that was transcribed without stops has longer ones. */
const LONGEST_SENTENCE = 600;
/** The share of a fact's words that another must have, and no others, to be the same fact. */
const SAME_FACT = 0.75;
const NEGATION = /\b(?:no|not|never|cannot|without)\b|n't\b/i;
const CLAUSE_NUMBER = /^\d+(?:\.\d+)+ (?=\p{Lu})/u;
/** A title has few words in lower case, and no label. */
const PROSE = /(?: \p{Ll}.*?){3}|: /u;
const SOURCE = {
  facts: 32,
  /** What a word counts for if the source does not dwell on it: uses it twice, and in one fact out of a hundred. */
  passingWord: 0.25,
  /** A fact's weight has halved by this sentence, or by the middle of a longer source. */
  halfWeightAt: 30,
};

export function givenFacts(keyFacts: readonly string[]): WeightedFact[] {
  return keyFacts.filter((text) => /[\p{L}\p{N}]/u.test(text)).map((text) => ({ text, weight: 1 }));
}

/** A fact counts once for each reference that has it. They are sorted, so that their order does not matter. */
export async function referenceFacts(references: readonly string[]): Promise<WeightedFact[]> {
  const merged: { fact: MadeFact; size: number; heldBy: Set<number> }[] = [];
  for (const [r, reference] of references.toSorted().entries()) {
    const facts = await factsIn(reference);
    const uses = countUses(facts.map(({ keys }) => keys));
    for (const fact of facts) {
      const size = sizeOf(sum([...fact.keys].map((key) => 1 / uses(key))));
      const same = merged.find((other) => !other.heldBy.has(r) && isSameFact(other.fact, fact));
      if (!same) merged.push({ fact, size, heldBy: new Set([r]) });
      else if (fact.keys.size < same.fact.keys.size) Object.assign(same, { fact, size });
      same?.heldBy.add(r);
    }
  }
  return merged.map(({ fact, size, heldBy }) => ({ text: fact.text, weight: heldBy.size * size }));
}

/** From 1 to under 2: a fact with many words of its own counts for more, but less than one that two references have. */
function sizeOf(words: number): number {
  return Number(Math.sqrt(Math.min(5.5, Math.max(1.5, words)) / 1.5).toFixed(2));
}

/** How many facts have a word. */
export function countUses(facts: readonly Iterable<string>[]): (key: string) => number {
  const uses = groupBy(
    facts.flatMap((keys) => [...new Set(keys)]),
    (key) => key,
  );
  return (key) => uses.get(key)?.length ?? 0;
}

/** Strict, since a fact that is listed twice weighs the same in all, and one that is merged wrongly is lost. */
function isSameFact(a: MadeFact, b: MadeFact): boolean {
  const [less, more] = a.keys.size < b.keys.size ? [a, b] : [b, a];
  return (
    less.keys.size >= SAME_FACT * more.keys.size &&
    [...less.keys].every((key) => more.keys.has(key)) &&
    [...less.detail].some((key) => more.detail.has(key)) &&
    NEGATION.test(a.text) === NEGATION.test(b.text)
  );
}

/** The facts that come early and that hold most of the words which the source repeats, in the source's order. */
export async function sourceFacts(source: string): Promise<WeightedFact[]> {
  const facts = await factsIn((await statementsOf(source)).join("\n\n"));
  const uses = countUses(facts.map(({ detail }) => detail));
  const worthOf = (key: string): number => (uses(key) > Math.max(1, facts.length / 100) ? 1 : SOURCE.passingWord);
  const halfAt = Math.max(SOURCE.halfWeightAt, (facts.at(-1)?.sentence ?? 0) / 2);
  const weighted = facts.map(({ text, detail, sentence }) => ({
    text,
    weight: Number((sum([...detail].map(worthOf)) / (1 + sentence / halfAt)).toFixed(2)),
  }));
  const kept = new Set(weighted.toSorted((a, b) => b.weight - a.weight).slice(0, SOURCE.facts));
  return weighted.filter((fact) => kept.has(fact));
}

/** In the third person, and without titles, questions, small talk, and what a speaker takes back. */
async function statementsOf(source: string): Promise<string[]> {
  const index = indexSource(source);
  const statements: string[] = [];
  for (const [i, { terms, turn, leadIn, block }] of index.sentences.entries()) {
    if (block.kind === "heading" || /[?:]$/.test(index.said(i)) || (turn && isRetracted(index, i))) continue;
    const worded = index.premiseOf(leadIn === undefined ? [i] : [leadIn, i]);
    const text = worded.replace(`${turn?.speaker.label}: `, "").replace(CLAUSE_NUMBER, "");
    const words = index.termsOf(text).filter(({ isContent }) => isContent);
    const mayBeTitle = !PROSE.test(text) && !terms.some(({ figure }) => figure?.unit);
    if (!index.english || ((words.length > 1 || words[0]?.figure) && (!mayBeTitle || (await isClause(text)))))
      statements.push(text);
  }
  return statements;
}

/** Each distinct fact of a text. In a language other than English, each sentence is one. */
async function factsIn(text: string): Promise<MadeFact[]> {
  const index = indexSource(text);
  const keysOf = (terms: Term[]): Set<string> => new Set(terms.flatMap((term) => (term.isContent ? term.keys[0] : [])));
  const { statements } = await splitClaims(text, index);
  const facts = new Map<string, MadeFact>();
  for (const [sentence, said] of statements.flatMap(({ hypothesis }) => shortened(hypothesis.text)).entries()) {
    for (const fact of index.english ? await smallFacts(said) : [{ text: said, detail: 0 }]) {
      const terms = index.termsOf(fact.text);
      const detail = keysOf(terms.filter(({ start }) => start >= fact.detail));
      if (detail.size === 0 || facts.has(fact.text)) continue;
      facts.set(fact.text, { text: fact.text, keys: keysOf(terms), detail, sentence });
    }
  }
  return [...facts.values()];
}

function shortened(sentence: string): string[] {
  if (sentence.length <= LONGEST_SENTENCE) return [sentence];
  return indexSource(sentence).sentences.map(({ start, end }) => sentence.slice(start, end));
}
