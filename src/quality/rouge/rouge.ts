import { UsageError } from "../../errors.ts";
import { type Measure, ngrams, type RougeText, skipBigrams, type Tally, UNION_LCS, weightedLcs } from "./measures.ts";
import { PROFILES, type Profile, type ProfileName, type Score } from "./profiles.ts";
import { createReader } from "./reader.ts";
import type { RougeSettings } from "./settings.ts";

const METRICS: [name: RegExp, create: (parts: string[], profile: Profile) => Measure][] = [
  [/^rouge([1-9])$/, ([n]) => ngrams(Number(n))],
  [/^rougeL$/, (_, profile) => profile.lcs],
  [/^rougeLsum$/, () => UNION_LCS],
  [/^rougeW$/, () => weightedLcs(1.2)],
  [/^rougeS(U?)(\d+|\*)?$/, ([unigrams, gap = "*"]) => skipBigrams(gap === "*" ? Infinity : Number(gap), !!unigrams)],
];

export const ROUGE_NAMES =
  "rouge1 to rouge9, rougeL, rougeLsum, rougeW, rougeS4 and rougeSU4 (or another gap, or no number for any gap)";

export const isRouge = (name: string): boolean => METRICS.some(([pattern]) => pattern.test(name));

export function measureNamed(name: string, profile: ProfileName): Measure {
  for (const [pattern, create] of METRICS) {
    const match = pattern.exec(name);
    if (match) return create(match.slice(1), PROFILES[profile]);
  }
  throw new UsageError(`There is no metric named "${name}". Choose from: ${ROUGE_NAMES}.`);
}

/** Scores a summary against one or more references, by metric name. */
export type Rouge = (summary: string, references: readonly string[]) => Record<string, Score>;

export function createRouge(metrics: readonly string[], settings: RougeSettings): Rouge {
  const measures = metrics.map((name) => measureNamed(name, settings.profile));
  const profile = PROFILES[settings.profile];
  const read = createReader(settings);

  function score(measure: Measure, summary: RougeText, references: RougeText[], sets?: number[][]): Score {
    if (references.length === 1) return profile.score(measure.tally(summary, references[0]), measure);
    const tallies = references.map((reference) => measure.tally(summary, reference));
    const scoreOf = (some: Tally[]): Score => profile.score(combine(some, measure, settings), measure);
    return sets ? meanScore(sets.map((set) => scoreOf(set.map((i) => tallies[i])))) : scoreOf(tallies);
  }

  return (summary, references) => {
    const texts = read([...references, summary]);
    const summaryText = texts.pop() as RougeText;
    const sets = settings.jackknife ? jackknifeSets(summary, references) : undefined;
    const scores: Record<string, Score> = {};
    for (let i = 0; i < metrics.length; i++) scores[metrics[i]] = score(measures[i], summaryText, texts, sets);
    return scores;
  };
}

/** One tally for several references: their sum, or the best one. */
export function combine(tallies: Tally[], measure: Measure, settings: RougeSettings): Tally {
  if (settings.multiReference === "average") return pool(tallies);
  const merits = tallies.map((tally) => PROFILES[settings.profile].merit(tally, measure));
  return tallies[merits.indexOf(Math.max(...merits))];
}

export function pool(tallies: readonly Tally[]): Tally {
  const sum = { hits: 0, referenceTotal: 0, summaryTotal: 0 };
  for (const { hits, referenceTotal, summaryTotal } of tallies) {
    sum.hits += hits;
    sum.referenceTotal += referenceTotal;
    sum.summaryTotal += summaryTotal;
  }
  return sum;
}

/** Which of several references the summary is, as a human summarizer's would be, or else -1. */
export function ownReference(summary: string, references: readonly string[]): number {
  const plain = (text: string): string => text.trim().replace(/\s+/g, " ");
  const text = plain(summary);
  return text && references.length > 1 ? references.findIndex((reference) => plain(reference) === text) : -1;
}

/** A reference is scored against the others. Any other summary is scored against every such set, to be comparable. */
function jackknifeSets(summary: string, references: readonly string[]): number[][] {
  const all = [...references.keys()];
  const own = ownReference(summary, references);
  return (own >= 0 ? [own] : all).map((leftOut) => all.filter((index) => index !== leftOut));
}

function meanScore(scores: Score[]): Score {
  const mean = (part: keyof Score): number => scores.reduce((sum, score) => sum + score[part], 0) / scores.length;
  return { precision: mean("precision"), recall: mean("recall"), f1: mean("f1") };
}
