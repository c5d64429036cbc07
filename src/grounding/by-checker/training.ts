// Fitting a checker's heads to labels, so that a risk of 0.5 is the threshold at which each works best.
import { groupBy } from "../../stats/describe.ts";
import { fitLogistic, sigmoid } from "../../stats/regression/logistic.ts";
import type { RiskWeights } from "../risk.ts";
import type { ReadSummary } from "./check.ts";
import { featuresOf, type Heads, logOddsOf } from "./heads.ts";
import { type Measures, measuresOf } from "./measures.ts";

export interface LabelledSummary {
  /** Numbers its source. */
  group: number;
  /** Whether it is unfaithful. */
  positive: boolean;
  /** `marks` says of each word whether it is unsupported, if the labels tell. */
  claims: { measures: Measures; marks?: boolean[] }[];
  /** Data sets differ in their rate of errors, which no feature should learn. Thresholds are set on set 0. */
  set?: number;
}

interface Example {
  measures: Measures;
  word?: number;
  positive: boolean;
  set: number;
}

/** Neighbouring words share most of their features and labels, so there are far fewer cases than words. */
const PENALTIES = { claims: 10, words: 100 };
/** In log-odds. A threshold that is best for softened decisions does not hang on a single case. */
const SOFTNESS = 0.25;
const SHIFTS = Array.from({ length: 401 }, (_, i) => (i - 200) / 20);

/** `marks` has one for each word of the summary. */
export function labelledClaims(
  { claims }: ReadSummary,
  marks?: readonly boolean[],
  probe?: Float32Array,
): LabelledSummary["claims"] {
  return claims
    .flatMap(({ parts }) => parts)
    .map((part) => ({
      measures: measuresOf(part, probe),
      marks: marks && part.words.map(({ index }) => marks[index]),
    }));
}

/** Starts from `prior`, whose features it keeps, and moves as far from it as the labels justify. */
export function fitHeads(summaries: readonly LabelledSummary[], prior: Heads, penalties = PENALTIES): Heads {
  const main = summaries.filter(({ set = 0 }) => set === 0);
  const claims = fitHead(
    summaries.flatMap((summary) => claimExamples(summary, prior)),
    prior.claims,
    penalties.claims,
  );
  claims.intercept += bestShift(
    main,
    main.map((summary) => worstLogOdds(claims, summary)),
    balancedAccuracy,
  );

  const marked = summaries.flatMap(wordExamples);
  const own = marked.filter(({ set }) => set === 0);
  const hasMarks = own.some(({ positive }) => positive);
  const words = hasMarks
    ? fitHead(marked, prior, penalties.words)
    : { intercept: prior.intercept, weights: prior.weights };
  if (hasMarks)
    words.intercept += bestShift(
      own,
      // No word of a claim that passes is flagged.
      own.map(({ measures, word }) => (logOddsOf(claims, measures) > 0 ? logOddsOf(words, measures, word) : -Infinity)),
      f1,
    );
  return { ...words, claims };
}

/** A summary is as risky as its worst claim. */
export const worstLogOdds = (head: RiskWeights, { claims }: LabelledSummary): number =>
  Math.max(...claims.map(({ measures }) => logOddsOf(head, measures)));

/** Of an unfaithful summary without marks, only the riskiest claim is taken to be wrong, and the rest are left out. */
function claimExamples({ claims, positive, set = 0 }: LabelledSummary, prior: Heads): Example[] {
  if (!positive || claims[0].marks)
    return claims.map(({ measures, marks }) => ({ measures, positive: marks?.includes(true) ?? false, set }));
  const logOdds = claims.map(({ measures }) => logOddsOf(prior.claims, measures));
  return [{ measures: claims[logOdds.indexOf(Math.max(...logOdds))].measures, positive, set }];
}

function wordExamples({ claims, set = 0 }: LabelledSummary): Example[] {
  return claims.flatMap(({ measures, marks = [] }) =>
    marks.map((positive, word) => ({ measures, word, positive, set })),
  );
}

function fitHead(examples: readonly Example[], prior: RiskWeights, penalty: number): RiskWeights {
  const names = Object.keys(prior.weights);
  const otherSets = [...groupBy(examples, ({ set }) => set).keys()].filter((set) => set !== 0);
  const observations = examples.map(({ measures, word, positive, set }) => ({
    features: [...featuresOf(measures, names, word), ...otherSets.map((other) => Number(set === other))],
    targets: [Number(positive)],
    offset: logOddsOf(prior, measures, word),
  }));
  const { intercept, weights } = fitLogistic(observations, penalty);
  return {
    intercept: prior.intercept + intercept,
    weights: Object.fromEntries(names.map((name, i) => [name, prior.weights[name] + weights[i]])),
  };
}

/** Expected counts of the cases that are flagged, rightly and wrongly, and of those that should and should not be. */
export interface Decisions {
  right: number;
  wrong: number;
  positives: number;
  negatives: number;
}

export const balancedAccuracy = ({ right, wrong, positives, negatives }: Decisions): number =>
  (right / positives + 1 - wrong / negatives) / 2;
export const f1 = ({ right, wrong, positives }: Decisions): number => (2 * right) / (right + wrong + positives);

/** `flagged` gives a case's share, from 0 to 1. */
export function decisionsOn<Case extends { positive: boolean }>(
  cases: readonly Case[],
  flagged: (each: Case, i: number) => number,
): Decisions {
  const decisions = { right: 0, wrong: 0, positives: 0, negatives: 0 };
  for (const [i, each] of cases.entries()) {
    decisions[each.positive ? "right" : "wrong"] += flagged(each, i);
    decisions[each.positive ? "positives" : "negatives"]++;
  }
  return decisions;
}

export function bestShift(
  cases: readonly { positive: boolean }[],
  logOdds: readonly number[],
  merit: (decisions: Decisions) => number,
): number {
  const merits = SHIFTS.map((shift) => merit(decisionsOn(cases, (_, i) => sigmoid((logOdds[i] + shift) / SOFTNESS))));
  return SHIFTS[merits.indexOf(Math.max(...merits))];
}
