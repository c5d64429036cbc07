import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Observer } from "../observer.ts";
import type { Engine } from "../tensor/engine.ts";
import type {
  CanAttend,
  CanDifferentiate,
  CanEmbed,
  CanEstimate,
  CanFrame,
  CanGenerate,
  CanScore,
  LanguageModel,
  MayPredictSource,
} from "./capabilities.ts";
import type { Network } from "./families/network.ts";
import type { Lineage } from "./families/parents.ts";

/** A loaded summarizer, to pass to `summarize` and `explain`. */
export interface Summarizer
  extends CanFrame,
    CanGenerate,
    CanScore,
    CanAttend,
    CanDifferentiate,
    CanEmbed,
    CanEstimate,
    MayPredictSource {
  /** Frees this model, and the language models that were loaded for it. */
  dispose(): Promise<void>;
  /** @internal Whether it gives only distributions: it refuses to attend, differentiate, embed, or hide a token. */
  readonly opaque?: boolean;
  /** @internal */
  readonly companions: Companions;
  /** @internal What a Transformer is made of, for training it further. `start` is the decoder's first tokens. */
  readonly parts?: { checkpoint: Checkpoint; network: Network; engine: Engine; start: readonly number[] };
  /** @internal The same model, scoring summaries after other start tokens. It generates as before. */
  startingWith(tokens: readonly number[]): Summarizer;
}

/** Other models, loaded once for a summarizer and freed with it. */
export interface Companions {
  lineage(): Promise<Lineage>;
  languageModel(name: string, observer: Observer): Promise<LanguageModel>;
  /** The summarizer's own weights, with no source and no prompt. */
  itself(): LanguageModel;
  summarizer(name: string, observer: Observer): Promise<Summarizer>;
}
