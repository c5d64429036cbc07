// Stage one: how far the next-token distribution moves when the source, and then the fine-tuning, is taken away.

import type { LanguageModel } from "../models/capabilities.ts";
import type { ModelInput } from "../models/frame.ts";
import type { Summarizer } from "../models/summarizer.ts";
import { type Observer, startTask } from "../observer.ts";
import { type Distribution, distanceBetween, probabilities, topIndices } from "../scoring/distribution.ts";
import { type Bridge, matchVocabularies, type Vocabulary } from "../scoring/vocabulary.ts";
import type { Alternative, ByConfiguration, Decision } from "./explanation.ts";
import { modeOf } from "./modes.ts";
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
  favourite: number;
}

interface Reading {
  p: number;
  distance: number;
  alternatives: Alternative[];
}

export async function ablate(
  { summarizer, lm, other }: Models,
  preset: Preset,
  input: ModelInput,
  summary: readonly number[],
  observer: Observer,
): Promise<Ablation[]> {
  const steps = [...summary.keys()];
  const distributionOf = preset.clean ?? ((logProbs, bridge) => probabilities(logProbs, 1, bridge));
  const full: Distribution[] = [];
  const readings: ByConfiguration<Reading[]> = { full: [], empty: [], lm: [], ...(other && { other: [] }) };

  /** The full model is read first, and so becomes what the others are measured against. */
  function reader(into: Reading[], model: Vocabulary, bridge?: Bridge): (logProbs: Float32Array, step: number) => void {
    return (logProbs, step) => {
      const distribution = distributionOf(logProbs, bridge);
      full[step] ??= distribution;
      const token = bridge ? bridge.toOther[summary[step]] : summary[step];
      into[step] = {
        p: token < 0 ? 0 : Math.exp(logProbs[token]),
        distance: distanceBetween(full[step], distribution),
        alternatives: alternativesOf(logProbs, model, bridge),
      };
    };
  }

  async function readSummarizer(into: Reading[], model: Summarizer, input: ModelInput, bridge?: Bridge): Promise<void> {
    const { tokens, lengths } = translated(summary, bridge);
    const read = reader(into, model, bridge);
    const query = { input, summary: tokens, steps: lengths };
    await preset.scorer(model).distributions([query], (logProbs, _, step) => read(logProbs, step));
  }

  const progress = startTask(observer, "scoring with and without the source");
  await readSummarizer(readings.full, summarizer, input);
  progress(0.5);
  await readSummarizer(readings.empty, summarizer, summarizer.frame(""));
  if (other && readings.other) {
    await readSummarizer(readings.other, other, other.frame(""), matchVocabularies(summarizer, other));
  }

  const bridge = matchVocabularies(summarizer, lm);
  const idsOf = (pieces: string[]): number[] => pieces.flatMap((piece) => lm.tokenizer.idOf(piece) ?? []);
  const { afterMask, whenEmpty } = preset.infilling;
  const prefixes = { ...translated(summary, bridge), afterMask: idsOf(afterMask), whenEmpty: idsOf(whenEmpty) };
  await lm.continuations(prefixes, reader(readings.lm, lm, bridge), startTask(observer, "asking the language model"));

  return steps.map((step) => {
    const pick = <Key extends keyof Reading>(key: Key): ByConfiguration<Reading[Key]> => ({
      full: readings.full[step][key],
      empty: readings.empty[step][key],
      lm: readings.lm[step][key],
      ...(readings.other && { other: readings.other[step][key] }),
    });
    const { full: _, ...distance } = pick("distance");
    const [favourite] = topIndices(full[step], 1);
    return { p: pick("p"), distance, alternatives: pick("alternatives"), mode: modeOf(distance), favourite };
  });
}

/** The summary in another model's ids, less any tokens that it lacks, and the length of each step's prefix. */
function translated(summary: readonly number[], bridge?: Bridge): { tokens: number[]; lengths: number[] } {
  const tokens: number[] = [];
  const lengths = summary.map((token) => {
    const { length } = tokens;
    const id = bridge ? bridge.toOther[token] : token;
    if (id >= 0) tokens.push(id);
    return length;
  });
  return { tokens, lengths };
}

function alternativesOf(logProbs: Float32Array, { tokenizer }: Vocabulary, bridge?: Bridge): Alternative[] {
  return topIndices(logProbs, ALTERNATIVES).map((id) => {
    const token = bridge ? bridge.toOwn[id] : id;
    return { ...(token >= 0 && { token }), text: tokenizer.spell(id), p: Math.exp(logProbs[id]) };
  });
}
