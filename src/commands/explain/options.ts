import { z } from "zod";
import { checkMethodNames, type MethodName } from "../../attribution/methods.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import type { AttributionSettings } from "../../explain/attribute.ts";
import { CITATION_METHODS, type CitationMethod } from "../../explain/citation/cite.ts";
import type { FocusRequest } from "../../explain/explanation.ts";
import { releasedPreset } from "../../explain/paper-code.ts";
import { plainPreset } from "../../explain/plain.ts";
import type { Preset } from "../../explain/preset.ts";
import type { Layer } from "../../models/capabilities.ts";
import {
  type GenerationOptions,
  type GenerationSettings,
  overridden,
} from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import type { Observer } from "../../observer.ts";
import type { OffsetOptions } from "../../records/offsets.ts";
import { checkOptions } from "../run/check-options.ts";
import { type InputSettings, inputSettingsOf } from "../run/signature.ts";

export interface ExplainOptions extends GenerationOptions, OffsetOptions, Observer {
  /** The pre-trained language model, as a Hub id or a folder. By default, the summarizer's parent. */
  lm?: string;
  /** The method as its authors present it (`plain`, the default), or as their code runs it. */
  preset?: "plain" | "released";
  /** The released preset's third model: a summarizer fine-tuned on other data. */
  otherModel?: string;
  /** Explains the model's own summary even if the record has one. */
  generate?: boolean;
  /** Probes and attributes every token, not only those in mode CT. */
  allDecisions?: boolean;
  /** False skips sentence probes and pairs. */
  probe?: boolean;
  /** The most pairs of sentences to try for a document. By default 30, or all under the released preset. */
  pairs?: number | "all";
  /** By default attention and input-gradient. An empty list skips attribution. */
  methods?: readonly MethodName[];
  /** Where gradients are taken. By default, at the encoder's output. */
  layer?: Layer;
  /** Points on the path of integrated gradients. By default 32, or 40 under the released preset. */
  steps?: number;
  /** Whether occlusion hides a token from attention (the default), or puts the filler token in its place. */
  occlude?: "hide" | "replace";
  /** Attributes within each decision's two best sentences, and scores the rest 0. */
  twoStage?: boolean;
  /** Adds `citations`: for each sentence of the summary, a score for each of the source's. */
  cite?: boolean;
  /** By default ContextCite's `surrogate`. Implies `cite`. */
  citeMethod?: CitationMethod;
  /** How many subsets of the source `surrogate` and `shapley` try. By default 64. Implies `cite`. */
  citeAblations?: number;
  /** For the random method, and the subsets that citing draws. By default 0. */
  seed?: number;
  /** Spans of the summary to attribute as a whole, or against other words. A record's own `focus` is added. */
  focus?: readonly FocusRequest[];
}

/** Every option's value, as the manifest records it. */
export interface ExplainSettings extends AttributionSettings, InputSettings {
  preset: "plain" | "released";
  generate: boolean;
  generation: GenerationSettings;
  allDecisions: boolean;
  probe: boolean;
  /** Absent where a probe's prefix is the whole summary so far. */
  probePrefix?: "sentence";
  pairs: number | "all";
  twoStage: boolean;
  focus: readonly FocusRequest[];
  /** Both are absent unless citing is on. */
  citeMethod?: CitationMethod;
  citeAblations?: number;
  /** What the spans of `focus` count, if not UTF-16. */
  offsets?: "code-points";
}

export const PRESETS = { plain: plainPreset, released: releasedPreset };

const count = z.int().nonnegative();
const FocusList = z.array(z.object({ text: z.string(), start: count, end: count, against: z.string() }).partial());

const Options = z.object({
  preset: z.keyof(z.object(PRESETS)).default("plain"),
  generate: z.boolean().default(false),
  allDecisions: z.boolean().default(false),
  probe: z.boolean().default(true),
  pairs: z.union([count, z.literal("all")], 'expected a whole number or "all"').optional(),
  methods: z.array(z.string()).default(["attention", "input-gradient"]),
  layer: z.enum(["encoder", "embeddings"]).optional(),
  steps: count.min(1).max(4096).optional(),
  occlude: z.enum(["hide", "replace"]).default("hide"),
  twoStage: z.boolean().default(false),
  seed: count.default(0),
  focus: FocusList.default([]),
});

const CitingOptions = z.object({
  cite: z.boolean().optional(),
  citeMethod: z.keyof(z.object(CITATION_METHODS)).default("surrogate"),
  citeAblations: count.min(2).max(4096).default(64),
});

type Citing = Pick<ExplainSettings, "citeMethod" | "citeAblations">;

function citingOf(options: ExplainOptions): Citing {
  const { cite = (options.citeMethod ?? options.citeAblations) !== undefined, ...citing } = checkOptions(
    CitingOptions,
    options,
  );
  return cite ? citing : {};
}

/** Checks what can be checked before a model is loaded. */
export function checkExplainOptions(
  options: ExplainOptions,
): z.infer<typeof Options> & Citing & { methods: MethodName[] } {
  const data = checkOptions(Options, options);
  const methods = [...new Set(data.methods)];
  checkMethodNames(methods);
  if (options.otherModel !== undefined && data.preset !== "released") {
    throw new UsageError(
      `Only the released preset has a third model. ` +
        `Add ${option("preset", "released")}, or drop ${option("otherModel")}.`,
    );
  }
  if (data.twoStage && !data.probe)
    throw new UsageError(`${option("twoStage")} needs the sentence probes. Drop ${option("probe", false)}.`);
  return { ...data, methods, ...citingOf(options) };
}

export function resolveSettings(
  model: Summarizer,
  options: ExplainOptions,
): { preset: Preset; settings: ExplainSettings } {
  const checked = checkExplainOptions(options);
  const preset = PRESETS[checked.preset](model);
  const { pairs = preset.defaults.pairs, steps = preset.defaults.steps, layer = model.layers[0] } = checked;
  const generation = overridden({ ...model.generation, ...preset.generation }, options);
  const probing = checked.probe && preset.restartsProbes && { probePrefix: "sentence" as const };
  const unit = options.offsets === "code-points" && { offsets: options.offsets };
  return {
    preset,
    settings: { ...checked, ...probing, pairs, steps, layer, ...inputSettingsOf(model), generation, ...unit },
  };
}

/** The `focus` field of a record. */
export function focusOf(field: unknown): FocusRequest[] {
  const { data } = FocusList.safeParse(field ?? []);
  if (data) return data;
  throw new SumscopeError('The field "focus" must be a list such as [{"text": "three weeks", "against": "two days"}].');
}
