import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import type { Observer, Progress } from "../observer.ts";
import type { Engine } from "../tensor/engine.ts";
import type {
  CanAttend,
  CanDifferentiate,
  CanEmbed,
  CanEstimate,
  CanFrame,
  CanScore,
  LanguageModel,
  SourcePredictor,
} from "./capabilities.ts";
import type { Network } from "./families/network.ts";
import type { Lineage } from "./families/parents.ts";
import type { ModelInput } from "./frame.ts";
import type { GenerationSettings } from "./runtime/generation-settings.ts";

/** A loaded summarizer, to pass to `summarize` and `explain`. */
export interface Summarizer extends CanFrame, CanScore, CanAttend, CanDifferentiate, CanEmbed, CanEstimate {
  /** Frees this model, and the language models that were loaded for it. */
  dispose(): Promise<void>;
  /** @internal The checkpoint's own settings. */
  readonly generation: GenerationSettings;
  /** @internal The summary's tokens, without the decoder's start or the closing token. */
  generate(input: ModelInput, settings: GenerationSettings, progress?: Progress): Promise<number[]>;
  /** @internal Only on a model that `align train` gave one. */
  readonly uam?: SourcePredictor;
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
