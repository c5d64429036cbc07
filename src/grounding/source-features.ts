// Features of a whole summary that compare it with its source, and need no model.
import { coverageAndDensity } from "../quality/extractive.ts";
import { groupBy, mean, sum } from "../stats/describe.ts";
import type { Passage, PassageWord } from "./passage.ts";

export const SOURCE_FEATURES = [
  "source.coverage",
  "source.density",
  "source.oneSentence",
  "source.centrality",
  "source.openingCentrality",
  "source.prominence",
  "source.continuity",
  "source.repetition",
] as const;

const partsOf = (words: readonly PassageWord[]): string[] => words.flatMap(({ parts }) => parts);
const pairsOf = (parts: readonly string[]): string[] => parts.slice(1).map((part, i) => `${parts[i]} ${part}`);
const contentOf = (words: readonly PassageWord[]): PassageWord[] => words.filter(({ isStopWord }) => !isStopWord);
const termsOf = (words: readonly PassageWord[]): Set<string> => new Set(contentOf(words).flatMap(({ stems }) => stems));
const meanOr = (otherwise: number, values: number[]): number => (values.length > 0 ? mean(values) : otherwise);

export function sourceFeatures(source: Passage, summary: Passage): Record<(typeof SOURCE_FEATURES)[number], number> {
  const parts = partsOf(summary.words);
  const { coverage, density } = coverageAndDensity(parts, partsOf(source.words));

  const pairs = pairsOf(parts);
  const withinOne = summary.sentences.map(({ words, closest }) => {
    const theirs = new Set(pairsOf(partsOf(source.sentences[closest[0]].words)));
    const shared = pairsOf(partsOf(words)).map((pair) => Number(theirs.has(pair)));
    return meanOr(0, shared);
  });
  const closest = summary.sentences.map(({ closest }) => closest[0]);
  const followOn = closest.slice(1).map((sentence, i) => Number(sentence === closest[i] + 1));

  const mentions = groupBy(
    contentOf(source.words).flatMap(({ stems, sentence }) => stems.map((stem) => ({ stem, sentence }))),
    ({ stem }) => stem,
  );
  const size = Math.sqrt(sum([...mentions.values()].map(({ length }) => length ** 2)));
  const cosine = (terms: Set<string>): number =>
    sum([...terms].map((term) => mentions.get(term)?.length ?? 0)) / (size * Math.sqrt(terms.size) || 1);
  // News puts what matters first, and comes back to it.
  const prominence = (term: string): number => {
    const own = mentions.get(term);
    return own ? Math.log1p(own.length) / Math.sqrt(1 + own[0].sentence) : 0;
  };

  return {
    "source.coverage": coverage,
    "source.density": density,
    "source.oneSentence": meanOr(0, withinOne),
    "source.centrality": cosine(termsOf(summary.words)),
    "source.openingCentrality": cosine(termsOf(summary.sentences[0]?.words ?? [])),
    "source.prominence": meanOr(0, [...termsOf(summary.words)].map(prominence)),
    "source.continuity": meanOr(1, followOn),
    "source.repetition": 1 - (new Set(pairs).size || 1) / (pairs.length || 1),
  };
}
