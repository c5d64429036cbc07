// Stage one: how far the next-token distribution moves when the source, and then the fine-tuning, is taken away.
import type { LanguageModel } from "../models/capabilities.ts";
import type { ModelInput } from "../models/frame.ts";
import type { Summarizer } from "../models/summarizer.ts";
import type { Observer } from "../observer.ts";
import { ablate, type StepMeasure } from "../scoring/ablation.ts";
import { type Distribution, distanceBetween, probabilities } from "../scoring/distribution.ts";
import { modeOf } from "../scoring/modes.ts";
import type { Vocabulary, VocabularyMap } from "../scoring/vocabulary.ts";
import { topIndices } from "../stats/describe.ts";
import type { Alternative, ByConfiguration, Decision } from "./explanation.ts";
import type { Preset } from "./preset.ts";

const ALTERNATIVES = 5;

export interface Models {
  summarizer: Summarizer;
  lm: LanguageModel;
  /** Another data set's summarizer. */
  other?: Summarizer;
}

export interface Ablation extends Pick<Decision, "p" | "distance" | "alternatives" | "mode"> {
  /** The top token of the full model's distribution, as the preset sees it. */
  topToken: number;
}

interface Measured {
  p: number;
  distance: number;
  alternatives: Alternative[];
  topToken: number;
}

export async function ablateDecisions(
  { summarizer, lm, other }: Models,
  preset: Preset,
  input: ModelInput,
  summary: readonly number[],
  observer: Observer,
): Promise<Ablation[]> {
  const { scorer, infilling } = preset;
  const configurations = { summarizer: scorer(summarizer), empty: true, lm, infilling, other: other && scorer(other) };
  const [steps] = await ablate(configurations, input, [summary], () => createMeasure(preset), observer);
  return (steps as ByConfiguration<Measured>[]).map(({ full, empty, lm, other }) => {
    const pick = <Key extends keyof Measured>(key: Key): ByConfiguration<Measured[Key]> => ({
      full: full[key],
      empty: empty[key],
      lm: lm[key],
      ...(other && { other: other[key] }),
    });
    const { full: _, ...distance } = pick("distance");
    return {
      p: pick("p"),
      distance,
      alternatives: pick("alternatives"),
      mode: modeOf(distance),
      topToken: full.topToken,
    };
  });
}

function createMeasure({ clean }: Preset): StepMeasure<Measured> {
  let full: Distribution | undefined;
  let topToken: number | undefined;
  return ({ model, logProbs, logProb = -Infinity, mapping }) => {
    const distribution = clean ? clean(logProbs, mapping) : probabilities(logProbs, 1, mapping);
    full ??= distribution;
    topToken ??= topIndices(full, 1)[0];
    const alternatives = alternativesOf(logProbs, model, mapping);
    return { p: Math.exp(logProb), distance: distanceBetween(full, distribution), alternatives, topToken };
  };
}

function alternativesOf(logProbs: Float32Array, { tokenizer }: Vocabulary, mapping?: VocabularyMap): Alternative[] {
  return topIndices(logProbs, ALTERNATIVES).map((id) => {
    const token = mapping ? mapping.toOwn[id] : id;
    return { ...(token >= 0 && { token }), text: tokenizer.spell(id), p: Math.exp(logProbs[id]) };
  });
}
