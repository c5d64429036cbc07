import { option, SumscopeError } from "../../errors.ts";
import { unionLcsHits } from "./lcs.ts";
import { clearTerms, countSkipBigrams, sharedNgrams, sharedSkipBigrams, sharedUnigrams } from "./overlap.ts";
import { exactPower } from "./power.ts";
import { scratchArray } from "./scratch.ts";
import { sentencesOf, type Tokens } from "./tokens.ts";
import { weightedLcsHits } from "./weighted-lcs.ts";

/** A text that is ready to be compared with others from the same reader. */
export interface RougeText extends Tokens {
  /** What L and W align: the same tokens, except under ROUGE-1.5.5's byte limit. */
  aligned: Tokens;
  /** A bound on the term numbers. */
  termCount: number;
}

/** What a summary and one reference share, and how much each has. */
export interface Tally {
  hits: number;
  referenceTotal: number;
  summaryTotal: number;
  /** Only ROUGE-W has it: the sum of its sentences' weights, before that is weighed again. */
  referenceWeight?: number;
}

export interface Measure {
  tally(summary: RougeText, reference: RougeText): Tally;
  /** Turns hits and a total into recall or precision. */
  ratio(hits: number, total: number): number;
  /** What ROUGE-1.5.5 compares to choose the best reference. */
  perlMerit(tally: Tally): number;
  /** Whether the result depends on where sentences end. */
  seesSentences: boolean;
}

export const share = (hits: number, total: number): number => (total > 0 ? hits / total : 0);

/** Rounds to five decimals as C prints them: by the exact binary value, with a true tie going to the even digit. */
export function roundLikeC(value: number): number {
  const scaled = value * 1e5;
  if (Math.abs((scaled % 1) - 0.5) > 1e-6) return Math.round(scaled) / 1e5;
  const isTie = (value * 64) % 2 === 1;
  return isTie ? (2 * Math.round(scaled / 2)) / 1e5 : Number(value.toFixed(5));
}

const budgetsByTerm = scratchArray();
const termCountOf = (summary: RougeText, reference: RougeText): number =>
  Math.max(summary.termCount, reference.termCount);

/** A few seconds' work. ROUGE-W and S take steps by the square of the length. */
const MOST_STEPS = 1e9;
/** Setting out to align two sentences takes about as long as this many of the alignment's steps. */
const STEPS_PER_SENTENCE_PAIR = 100;

function checkSteps(steps: number, measure: string, texts: RougeText[], quicker: string): void {
  if (steps <= MOST_STEPS) return;
  const lengths = texts.map(({ terms }) => terms.length).join(" and ");
  throw new SumscopeError(
    `${measure} would take too long on texts of ${lengths} words. Cut them with ${option("maxWords")}, or use ${quicker}.`,
  );
}

function countingUnits(tally: Measure["tally"]): Measure {
  const perlMerit = ({ hits, referenceTotal }: Tally): number => roundLikeC(share(hits, referenceTotal));
  return { tally, ratio: share, perlMerit, seesSentences: false };
}

/** ROUGE-N. */
export function ngrams(n: number): Measure {
  return countingUnits((summary, reference) => ({
    hits:
      n === 1
        ? sharedUnigrams(summary.terms, reference.terms, termCountOf(summary, reference))
        : sharedNgrams(summary.terms, reference.terms, n),
    referenceTotal: Math.max(0, reference.terms.length - n + 1),
    summaryTotal: Math.max(0, summary.terms.length - n + 1),
  }));
}

/** ROUGE-S, or with unigrams ROUGE-SU, which leaves out each text's last token. The gap may be infinite. */
export function skipBigrams(gap: number, withUnigrams: boolean): Measure {
  return countingUnits((summary, reference) => {
    const [inSummary, inReference] = [summary, reference].map(({ terms }) => countSkipBigrams(terms.length, gap));
    checkSteps(inSummary + inReference, "ROUGE-S", [summary, reference], "a short gap, as in rougeS4");
    const termCount = termCountOf(summary, reference);
    const summaryUnigrams = withUnigrams ? summary.terms.slice(0, -1) : [];
    const referenceUnigrams = withUnigrams ? reference.terms.slice(0, -1) : [];
    return {
      hits:
        sharedSkipBigrams(summary.terms, reference.terms, gap, termCount) +
        sharedUnigrams(summaryUnigrams, referenceUnigrams, termCount),
      referenceTotal: inReference + referenceUnigrams.length,
      summaryTotal: inSummary + summaryUnigrams.length,
    };
  });
}

/** The union of the sentences' LCSs: ROUGE-1.5.5's ROUGE-L, and rouge-score's rougeLsum. */
export const UNION_LCS: Measure = {
  tally(summary, reference) {
    const hits = withBudgets(summary, reference, (budgets) =>
      unionLcsHits(summary.aligned, reference.aligned, budgets, termCountOf(summary, reference)),
    );
    return { hits, referenceTotal: reference.aligned.terms.length, summaryTotal: summary.terms.length };
  },
  ratio: share,
  perlMerit: ({ hits, referenceTotal }) => share(hits, referenceTotal),
  seesSentences: true,
};

/** One LCS of the two whole texts: rouge-score's rougeL. */
export const WHOLE_LCS = countingUnits((summary, reference) => UNION_LCS.tally(unbroken(summary), unbroken(reference)));

function unbroken({ terms, sentenceEnds, termCount }: RougeText): RougeText {
  return { terms, sentenceEnds, aligned: { terms, sentenceEnds: [terms.length] }, termCount };
}

/** ROUGE-W. The script weighs the reference's length twice, so even identical texts fall short of recall 1. */
export function weightedLcs(weight: number): Measure {
  const weights: number[] = [];
  const weigh = (length: number): number => (weights[length] ??= exactPower(length, weight));
  const ratio = (hits: number, total: number): number => exactPower(share(hits, total), 1 / weight);
  return {
    tally(summary, reference) {
      const [ours, theirs] = [summary.aligned, reference.aligned];
      const sentencePairs = ours.sentenceEnds.length * theirs.sentenceEnds.length;
      const steps = ours.terms.length * theirs.terms.length + STEPS_PER_SENTENCE_PAIR * sentencePairs;
      checkSteps(steps, "ROUGE-W", [summary, reference], "rougeLsum");
      const hits = withBudgets(summary, reference, (budgets) => weightedLcsHits(ours, theirs, budgets, weigh));
      const referenceWeight = sentencesOf(theirs).reduce((sum, { length }) => sum + weigh(length), 0);
      const referenceTotal = exactPower(referenceWeight, weight);
      return { hits, referenceWeight, referenceTotal, summaryTotal: weigh(summary.terms.length) };
    },
    ratio,
    perlMerit: ({ hits, referenceWeight = 0 }) => ratio(hits, referenceWeight),
    seesSentences: true,
  };
}

/** Counts hits under a budget for each term: the smaller of its counts in the two texts. */
function withBudgets(summary: RougeText, reference: RougeText, countHits: (budgets: Int32Array) => number): number {
  const termCount = termCountOf(summary, reference);
  const budgets = budgetsByTerm(termCount);
  sharedUnigrams(summary.terms, reference.terms, termCount, budgets);
  const hits = countHits(budgets);
  clearTerms(budgets, reference.terms);
  return hits;
}
