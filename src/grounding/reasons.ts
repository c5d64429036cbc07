// Why a word is doubted or trusted. Each reason is a fact about the word that can be checked, not a reading of weights.
import { THRESHOLDS } from "../scoring/modes.ts";
import { mean } from "../stats/describe.ts";
import type { WordFacts } from "./facts.ts";
import { DOUBTFUL } from "./grounding.ts";

const NEIGHBOURS = 3;

interface Situation extends WordFacts {
  p: number;
  /** How many times likelier the source makes the word. */
  lift: number;
  /** The share of its neighbours that the source lacks. */
  absentAround: number;
}

type Reason = [text: string, holds: (word: Situation) => boolean];

const isMissing = ({ absent, isStopWord, isNumber }: WordFacts): boolean => absent > 0 && (isNumber || !isStopWord);

/** In each list, the most telling first. */
const ABOUT_THE_TEXT: Reason[] = [
  ["the article does not have this number", (word) => isMissing(word) && word.isNumber && word.absent === 1],
  ["the article does not have this word", (word) => isMissing(word) && word.absent === 1],
  ["the article has only part of this word", isMissing],
  ["the sentence has used this word already", ({ repeated }) => repeated],
  ["words around it are not in the article", ({ absentAround }) => absentAround >= 0.25],
  ["the article has this word, but in another context", ({ isStopWord, inClosest }) => !isStopWord && !inClosest],
];

const ABOUT_THE_MODEL: Reason[] = [
  ["the model would have written this without the article", ({ p, lift }) => p / lift >= 0.1 && lift < 2],
  ["the article makes it no likelier", ({ lift }) => lift <= 1],
  ["the model finds it unlikely even with the article", ({ p }) => p < 0.01],
];

const SUPPORTS: Reason[] = [
  [
    "one sentence of the article is enough for the model to write it",
    ({ probe = -Infinity, lift }) => Math.exp(probe) >= THRESHOLDS.enough && lift >= 2,
  ],
  ["the closest sentence of the article has this word", ({ inClosest }) => inClosest],
  ["the article makes it much likelier", ({ lift }) => lift >= 10],
  ["the article has this word", ({ absent, isStopWord }) => absent === 0 && !isStopWord],
];

export function reasonsFor(words: readonly WordFacts[], risks: readonly number[]): string[] {
  return words.map((word, i) => {
    const around = words
      .slice(Math.max(0, i - NEIGHBOURS), i + NEIGHBOURS + 1)
      .filter((other) => other !== word && other.sentence === word.sentence);
    const situation = {
      ...word,
      p: Math.exp(word.full.logProb),
      lift: Math.exp(word.full.logProb - word.empty.logProb),
      absentAround: mean(around.map(({ absent }) => absent)),
    };
    const first = (reasons: readonly Reason[]): string | undefined =>
      reasons.find(([, holds]) => holds(situation))?.[0];
    if (risks[i] >= DOUBTFUL) {
      const doubts = [first(ABOUT_THE_TEXT), first(ABOUT_THE_MODEL)].filter(Boolean);
      return doubts.join(", and ") || "its sentence as a whole is poorly supported";
    }
    const support = first(SUPPORTS) ?? "its context seems supported";
    return isMissing(word) ? `${first(ABOUT_THE_TEXT)}, but ${support}` : support;
  });
}
