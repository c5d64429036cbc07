// The features of the risk model. Each is a measure of a word, or that measure's mean nearby or over the sentence.
import { groupBy, mean } from "../stats/describe.ts";
import type { WordFacts } from "./facts.ts";

/** In a mean nearby, each word counts this much less than the one that is a step nearer. */
const DECAY = 0.7;
/** In nats. A rare word's gain is mostly that of its spelling, and would swamp its neighbours'. */
const MOST_GAIN = 5;
/** Labelled sentences are seldom shorter or longer, so nothing is known of those that are. */
const USUAL_LENGTH = { least: 12, most: 32 };
const NOMINAL_TAGS = ["NOUN", "PROPN", "ADJ", "NUM"];

/** On a scale that tells likely words apart, and keeps very unlikely ones from deciding alone. */
const surprise = (logProb = 0): number => Math.log1p(-Math.min(0, logProb));
const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

const MEASURES: Record<string, (word: WordFacts) => number | boolean> = {
  absent: ({ absent }) => absent,
  absentNominal: ({ absent, pos }) => absent * Number(NOMINAL_TAGS.includes(pos)),
  absentRare: ({ absent, tokens }) => absent * Number(tokens > 1),
  inClosest: ({ inClosest }) => inClosest,
  repeated: ({ repeated }) => repeated,
  stopWord: ({ isStopWord }) => isStopWord,
  number: ({ isNumber }) => isNumber,
  position: ({ place, sentenceLength }) => (place + 0.5) / sentenceLength,
  length: ({ sentenceLength }) => Math.log(clamp(sentenceLength, USUAL_LENGTH.least, USUAL_LENGTH.most)),
  surprise: ({ full }) => surprise(full.logProb),
  surpriseWithoutSource: ({ empty }) => surprise(empty.logProb),
  probability: ({ full }) => Math.exp(full.logProb),
  gain: ({ full, empty }) => clamp(full.logProb - empty.logProb, -MOST_GAIN, MOST_GAIN),
  distance: ({ empty }) => empty.distance,
  entropy: ({ full }) => full.entropy,
  surpriseOfLm: ({ lm }) => surprise(lm?.logProb),
  distanceFromLm: ({ lm }) => lm?.distance ?? 0,
  surpriseInProbe: ({ probe }) => surprise(probe),
  aligned: ({ links }) => links?.aligned.weight ?? 0,
  similarity: ({ links }) => links?.similar.weight ?? 0,
  attention: ({ links }) => links?.attended.weight ?? 0,
};

/** From the values of a sentence's words. */
const SCOPES: Record<string, (values: number[]) => number[]> = {
  "": (values) => values,
  nearby: (values) =>
    values.map((_, at) => {
      const weights = values.map((_, other) => DECAY ** Math.abs(other - at));
      return mean(values.map((value, other) => value * weights[other])) / mean(weights);
    }),
  sentence: (values) => Array(values.length).fill(mean(values)),
};

/** What a fit uses. Coefficients may name any measure in any scope. */
const FITTED = `absent absent.nearby absent.sentence absentNominal.nearby absentRare inClosest.nearby repeated.nearby
  stopWord number position length
  surprise.nearby surprise.sentence surpriseWithoutSource surpriseWithoutSource.sentence probability.sentence
  gain.nearby distance.nearby entropy.sentence surpriseOfLm.nearby distanceFromLm.nearby surpriseInProbe.nearby
  aligned.sentence similarity similarity.nearby attention.nearby`.split(/\s+/);

export function fittedFeatures(hasLanguageModel: boolean): string[] {
  return FITTED.filter((name) => hasLanguageModel || !needsLm(name));
}

export function isWordFeature(name: string): boolean {
  const [, measure = "", scope = ""] = /^(\w+)(?:\.(\w+))?$/.exec(name) ?? [];
  return Object.hasOwn(MEASURES, measure) && Object.hasOwn(SCOPES, scope);
}

export const needsLm = (name: string): boolean => /^(surpriseOfLm|distanceFromLm)\b/.test(name);

/** A row for each word. */
export function wordFeatures(words: readonly WordFacts[], names: readonly string[]): number[][] {
  return [...groupBy(words, ({ sentence }) => sentence).values()].flatMap((own) => {
    const columns = names.map((name) => {
      const [measure, scope = ""] = name.split(".");
      return SCOPES[scope](own.map((word) => Number(MEASURES[measure](word))));
    });
    return own.map((_, i) => columns.map((column) => column[i]));
  });
}
