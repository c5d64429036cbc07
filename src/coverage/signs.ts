// What a summary shows of each fact: whether it entails the fact, and how many of the fact's words it has.
import type { Checker, Judgment, Pair } from "../entailment/checker.ts";
import { PassagePicker } from "../entailment/passages.ts";
import { sourceReader } from "../entailment/readings.ts";
import { synonymFinder } from "../entailment/synonyms.ts";
import type { Progress } from "../observer.ts";
import { sum } from "../stats/describe.ts";
import { blanked } from "../text/markdown.ts";
import { findReasoning } from "../text/markers.ts";
import type { Span } from "../text/span.ts";
import type { Term } from "../text/terms.ts";
import { tidyLine } from "../text/tidy.ts";
import { lowerCase } from "../text/words.ts";
import { countUses } from "./facts.ts";

type Verdict = Pick<Judgment, "doubt" | "contradiction">;

/** Of one fact. The doubt is infinite if the summary has no words. */
export interface Signs extends Verdict {
  /** The share of its words that the summary has. */
  shared: number;
  /** How many content words it has, and how many of those its passage lacks. */
  words: number;
  missing: number;
  /** Whether only one of the fact and its closest sentence has a word of denial or doubt. */
  isHedged: boolean;
  /** The summary's sentences that come closest to it. */
  closest: Span[];
}

export type FactReader = (summary: string, facts: readonly string[], progress?: Progress) => Promise<Signs[]>;

const PREMISE_TOKENS = 80;
/** A fact that is a sentence of the summary is held, as surely as a checker is of a plain paraphrase. */
const DOUBT_OF_COPY = -3;
const HEDGE =
  /n't\b|\b(?:no|not|never|cannot|den(?:y|ie[sd])|refus\w+|reject\w*|may|might|could|possibl\w+|propos\w+|if|unless)\b/;
/** What a stop word counts for, beside a content word. */
const STOP_WORD = 0.3;
const ABSENT = { doubt: Infinity, contradiction: 0, shared: 0, words: 0, missing: 0, isHedged: false, closest: [] };
const PAIRS_AT_ONCE = 32;
const REMEMBERED_PAIRS = 10_000;

/** Summaries of one source often share sentences, so a reader remembers what it has lately asked the checker. */
export function factReader(checker: Checker): FactReader {
  const verdicts = new Map<string, Verdict>();
  const keyOf = ({ premise, hypothesis }: Pair): string => `${premise}\n${hypothesis}`;

  async function judge(pairs: readonly Pair[], progress?: Progress): Promise<void> {
    if (verdicts.size > REMEMBERED_PAIRS) verdicts.clear();
    const fresh = [...new Map(pairs.map((pair) => [keyOf(pair), pair]))].filter(([key]) => !verdicts.has(key));
    for (let from = 0; from < fresh.length; from += PAIRS_AT_ONCE) {
      const batch = fresh.slice(from, from + PAIRS_AT_ONCE);
      const judgments = await checker.judge(batch.map(([, { premise, hypothesis }]) => ({ premise, hypothesis })));
      for (const [i, { doubt, contradiction }] of judgments.entries())
        verdicts.set(batch[i][0], { doubt, contradiction });
      progress?.((from + batch.length) / fresh.length);
    }
  }

  return async (summary, facts, progress) => {
    const { source: index, partsOf } = sourceReader(checker, blanked(summary, findReasoning(summary), "\n"));
    if (index.sentences.length === 0) return facts.map(() => ABSENT);
    const findSynonyms = synonymFinder(checker.encoder, index);
    // In lower case, so that a system which has lost its capitals is judged like one that has kept them.
    const premiseOf = (sentences: number[], fact?: string): string => lowerCase(index.premiseOf(sentences, fact));
    const lengths: number[] = [];
    const tokensOf = (i: number): number => (lengths[i] ??= checker.encoder.tokenizer.encode(premiseOf([i])).length);

    async function pairFor(fact: string): Promise<Pair & { closest: number[]; missing: number }> {
      const picker = new PassagePicker(index, index.termsOf(fact), tokensOf);
      picker.cover(PREMISE_TOKENS);
      const unmatched = picker.sentences.length < index.sentences.length ? picker.uncovered : [];
      const synonyms = await findSynonyms(unmatched.map(({ start, end }) => fact.slice(start, end)));
      picker.widen(PREMISE_TOKENS, new Map(unmatched.map((term, i) => [term, synonyms[i]])));
      const { sentences, covering, uncovered } = picker;
      const closest = covering.length > 0 ? covering : sentences;
      return { premise: premiseOf(sentences, fact), hypothesis: lowerCase(fact), closest, missing: uncovered.length };
    }

    const hypotheses = facts.map((fact) => tidyLine(fact));
    const asked = await Promise.all(
      hypotheses.map((whole) => Promise.all(partsOf(whole).map(({ text }) => pairFor(text)))),
    );
    await judge(asked.flat(), progress);
    const terms = hypotheses.map(({ text }) => index.termsOf(text));
    const shares = sharesOf(terms, (term) => index.holding(term).length > 0);
    return asked.map((pairs, i) => {
      const judged = pairs.map((pair) => ({ ...pair, ...(verdicts.get(keyOf(pair)) as Verdict) }));
      const { doubt, contradiction, missing, closest } = judged.reduce((a, b) => (b.doubt > a.doubt ? b : a));
      const isCopy = (k: number): boolean =>
        index.sentences[k].leadIn === undefined && premiseOf([k]) === lowerCase(hypotheses[i].text);
      return {
        doubt: closest.some(isCopy) ? Math.min(doubt, DOUBT_OF_COPY) : doubt,
        contradiction,
        shared: shares[i],
        words: terms[i].filter(({ isContent }) => isContent).length,
        missing,
        isHedged: HEDGE.test(hypotheses[i].text) !== HEDGE.test(index.premiseOf(closest.slice(0, 1))),
        closest: [...new Set(pairs.flatMap(({ closest }) => closest))]
          .sort((a, b) => a - b)
          .map((k) => ({ start: index.sentences[k].start, end: index.sentences[k].end })),
      };
    });
  };
}

/** A word that n facts have, such as their subject's name, counts 1/n: it says little of which of them is there. */
function sharesOf(facts: readonly Term[][], isHeld: (term: Term) => boolean): number[] {
  const uses = countUses(facts.map((terms) => terms.map(({ keys }) => keys[0])));
  const weightOf = (terms: Term[]): number =>
    sum(terms.map(({ keys, isContent }) => (isContent ? 1 : STOP_WORD) / uses(keys[0])));
  return facts.map((terms) => weightOf(terms.filter(isHeld)) / (weightOf(terms) || 1));
}
