// Fitting the risk model, and measuring it on sources that it did not see.

import { option, SumscopeError } from "../errors.ts";
import { seededRandom, shuffled } from "../stats/random.ts";
import { fitLogistic, sigmoid } from "../stats/regression/logistic.ts";
import { predict } from "../stats/regression/problem.ts";
import type { Case } from "../stats/roc.ts";
import { factsOf, type ScoredSummary } from "./facts.ts";
import { givenWords } from "./passage.ts";
import type { RiskWeights } from "./risk.ts";
import { wordFeatures } from "./word-features.ts";

export const FOLDS = 5;
/** Neighbouring words share most of their features and labels, so there are far fewer cases than words. */
const PENALTY = 100;

/** The baseline: whether the source has the word, the words nearby, and those of the sentence. */
export const OVERLAP_ALONE = ["absent", "absent.nearby", "absent.sentence"];

/** `group` numbers its source. */
export interface LabelledWord extends Case {
  features: Record<string, number>;
}

export async function labelledWords(
  scored: ScoredSummary,
  { text, labels, group }: { text: string; labels: readonly boolean[]; group: number },
  names: readonly string[],
): Promise<LabelledWord[]> {
  const rows = wordFeatures(await factsOf(scored), names);
  return givenWords(text, scored.summary).map(({ became }, i) => ({
    group,
    positive: labels[i],
    features: Object.fromEntries(names.map((name, k) => [name, rows[became][k]])),
  }));
}

export function trainRisk(words: readonly LabelledWord[], names: readonly string[]): RiskWeights {
  const observations = words.map((word) => ({ features: rowOf(word, names), targets: [Number(word.positive)] }));
  const { intercept, weights } = fitLogistic(observations, PENALTY);
  return { intercept, weights: Object.fromEntries(names.map((name, i) => [name, weights[i]])) };
}

/** Each word's risk under a fit to the other folds. */
export function heldOutRisks(words: readonly LabelledWord[], names: readonly string[]): number[] {
  const foldOf = foldsFor(words);
  const seen = Array.from({ length: FOLDS }, (_, fold) => words.filter((word) => foldOf(word) !== fold));
  const fits = seen.map((some) => trainRisk(some, names));
  return words.map((word) => sigmoid(predict(fits[foldOf(word)], rowOf(word, names))));
}

/** Throws unless every fit will see cases of both kinds. It needs no features, so it can come before the slow work. */
export function checkLabels(words: readonly Case[], unit: "word" | "summary" = "word"): void {
  const foldOf = foldsFor(words);
  const sources = new Set(words.map(({ group }) => group)).size;
  if (sources < FOLDS) {
    throw new SumscopeError(
      `The records have ${sources} different source(s). Give at least ${FOLDS}, so that some can be held out.`,
    );
  }
  for (const [kind, positive] of Object.entries({ unsupported: true, supported: false })) {
    const own = words.filter((word) => word.positive === positive);
    if (new Set(own.map(foldOf)).size > 1) continue;
    throw new SumscopeError(
      own.length === 0
        ? `No ${unit} is labelled ${kind}. Check the labels, and ${option("minVotes")} if they are votes.`
        : `Too few sources have ${kind} ${unit === "word" ? "words" : "summaries"} for any of them to be held out. Label more summaries.`,
    );
  }
}

export function foldsFor(words: readonly Case[]): (word: Case) => number {
  const groups = shuffled([...new Set(words.map(({ group }) => group))], seededRandom(0));
  const folds = new Map(groups.map((group, i) => [group, i % FOLDS]));
  return ({ group }) => folds.get(group) as number;
}

function rowOf({ features }: LabelledWord, names: readonly string[]): number[] {
  return names.map((name) => features[name]);
}
