import { LINGUISTIC_FEATURES, linguisticFeatures } from "./linguistic.ts";
import { createReader } from "./rouge/reader.ts";
import { createRouge, type Rouge } from "./rouge/rouge.ts";
import type { RougeSettings } from "./rouge/settings.ts";
import { sentencesOf } from "./rouge/tokens.ts";

/** Each content feature is the recall of a metric. */
const CONTENT = {
  R1: "rouge1",
  R2: "rouge2",
  R3: "rouge3",
  R4: "rouge4",
  R5: "rouge5",
  RSU4: "rougeSU4",
  RL: "rougeLsum",
};

/** A content feature against the references of the earlier documents (TAC's set A): how much old news is repeated. */
export const nouveauFeature = (contentFeature: string): string => `${contentFeature}AB`;

export const CONTENT_FEATURES = Object.keys(CONTENT);
export const NOUVEAU_FEATURES = CONTENT_FEATURES.map(nouveauFeature);
export const TEXT_FEATURES = [...CONTENT_FEATURES, ...NOUVEAU_FEATURES, ...LINGUISTIC_FEATURES];

export type Features = Record<string, number>;

/** Each kind of feature is worked out only if its references are given. */
export type Featurizer = (summary: string, references?: string[], priorReferences?: string[]) => Features;

export function createFeaturizer(settings: RougeSettings): Featurizer {
  const againstOwn = createRouge(Object.values(CONTENT), settings);
  // A summary is never one of the earlier references, so there is nothing for jackknifing to even out.
  const againstPrior = createRouge(Object.values(CONTENT), { ...settings, jackknife: false });
  const read = createReader({ ...settings, sentences: "auto", removeStopwords: false });

  function recalls(rouge: Rouge, names: string[], summary: string, references?: string[]): Features {
    if (!references?.length) return {};
    return Object.fromEntries(Object.values(rouge(summary, references)).map(({ recall }, i) => [names[i], recall]));
  }

  return (summary, references, priorReferences) => ({
    ...recalls(againstOwn, CONTENT_FEATURES, summary, references),
    ...recalls(againstPrior, NOUVEAU_FEATURES, summary, priorReferences),
    ...linguisticFeatures(sentencesOf(read([summary])[0])),
  });
}

/** Nouveau-ROUGE-1 and 2, with the coefficients credited to Table 2 of Conroy, Schlesinger and O'Leary (2011). */
export function nouveauRouge({ R1, R2, R1AB, R2AB }: Features): { N1: number; N2: number } {
  return {
    N1: -0.0271 - 7.355 * R1AB + 13.4227 * R1,
    N2: 0.9126 - 5.4536 * R2AB + 21.1556 * R2,
  };
}
