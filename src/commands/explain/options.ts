import { z } from "zod";
import { looksInside, METHODS, type MethodName } from "../../attribution/methods.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import type { AttributionSettings } from "../../explain/attribute.ts";
import { CITATION_METHODS, type CitationMethod } from "../../explain/citation/cite.ts";
import type { FocusRequest } from "../../explain/explanation.ts";
import { releasedPreset } from "../../explain/paper-code.ts";
import { type Preset, plainPreset } from "../../explain/preset.ts";
import type { GenerationOptions, GenerationSettings } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import type { Observer } from "../../observer.ts";
import type { OffsetOptions } from "../../records/offsets.ts";
import { storedCount as count } from "../../records/stored.ts";
import { overridden } from "../common-options.ts";
import { type InputSettings, inputSettingsOf } from "../models.ts";
import {
  type Checked,
  choice,
  choices,
  type Given,
  group,
  model,
  type Option,
  orNone,
  settingsOf,
  toggle,
  whole,
} from "../options.ts";

export const PRESETS = { plain: plainPreset, released: releasedPreset };

const FocusList = z.array(z.object({ text: z.string(), start: count, end: count, against: z.string() }).partial());
const FOCUS_FORM = 'a list such as [{"text": "three weeks", "against": "two days"}]';

const someSpans: Option<readonly FocusRequest[]> = {
  help: "spans of the summary to attribute as a whole, or against other words, besides a record's own",
  problem: (value) => (FocusList.safeParse(value).success ? undefined : `It must be ${FOCUS_FORM}.`),
};

const somePairs = whole("the most sentence pairs to try for fusion (default: 30; released: all)", 0);
const pairs: Option<number | "all"> = {
  ...somePairs,
  value: "<n|all>",
  problem: (value) => (value === "all" ? undefined : somePairs.problem(value)),
};

const METHODS_HELP = "by default attention and input-gradient, or none for GGUF; any of";
const methods = choices(METHODS_HELP, "method", Object.keys(METHODS) as MethodName[]);

export const OPTIONS = {
  ...group("Generation modes", {
    lm: model("the pre-trained language model (default: the summarizer's parent)"),
    preset: { ...choice("the method as presented, or as released", ["plain", "released"]), default: "plain" as const },
    otherModel: model("the released preset's third model, a summarizer tuned on other data"),
    generate: { ...toggle("explain the model's own summary even if the record has one"), default: false },
    allDecisions: { ...toggle("probe and attribute every token, not only those in mode CT"), default: false },
    probe: { ...toggle("skip sentence probes and pairs"), default: true },
    pairs,
  }),
  ...group("Attribution", {
    methods: { ...orNone(methods), flag: "--method" },
    layer: choice("where gradients are taken, by default the first that the model has", ["encoder", "embeddings"]),
    steps: whole("points for integrated gradients (default: 32; released: 40)", 1, 4096),
    occlude: choice("how occlusion removes a token, by default the first that the model can", ["hide", "replace"]),
    twoStage: { ...toggle("attribute within each decision's two best sentences"), default: false },
    seed: { ...whole("for the random method, and the subsets that citing draws", 0), default: 0 },
    focus: { ...someSpans, flag: false as const, default: [] },
  }),
};

function spanOf(typed: string): FocusRequest {
  const [, start, end] = /^(\d+):(\d+)$/.exec(typed) ?? [];
  return start === undefined ? { text: typed } : { start: Number(start), end: Number(end) };
}

/** The two ways in which `focus` is typed. */
export const FOCUS_FLAGS = group("Attribution", {
  span: {
    ...someSpans,
    help: "also attribute this part of the summary as a whole; repeatable",
    value: "<text|start:end>",
    parse: (typed: string, earlier: FocusRequest[] = []) => [...earlier, spanOf(typed)],
  },
  contrast: {
    ...someSpans,
    help: "also attribute why the model wrote word and not other; repeatable",
    value: "<word=other>",
    parse(typed: string, earlier: FocusRequest[] = []) {
      const [, written, against] = /^(.+?)=(.+)$/s.exec(typed) ?? [];
      if (written === undefined) throw new UsageError('Give the written word and the other, as in "weeks=days".');
      return [...earlier, { ...spanOf(written), against }];
    },
  },
});

/** Either of the last two implies the first. */
export const CITING = group("Citations", {
  cite: {
    ...toggle("say which source sentences each summary sentence relied on"),
    negation: "do not cite, even for a GGUF model",
  },
  citeMethod: choice("how, by default as in ContextCite", Object.keys(CITATION_METHODS) as CitationMethod[]),
  citeAblations: whole("subsets of the source for surrogate and shapley (default: 64)", 2, 4096),
});

export interface ExplainOptions
  extends Given<typeof OPTIONS & typeof CITING>,
    GenerationOptions,
    OffsetOptions,
    Observer {}

/** Both of those of citing are absent unless it is on. */
type OwnSettings = Checked<typeof OPTIONS> &
  Pick<AttributionSettings, "methods" | "occlude"> &
  Omit<Given<typeof CITING>, "cite">;

/** Every option's value, as the manifest records it. */
export type ExplainSettings = OwnSettings &
  AttributionSettings &
  InputSettings & {
    generation: GenerationSettings;
    /** Absent where a probe's prefix is the whole summary so far. */
    probePrefix?: "sentence";
    pairs: number | "all";
    /** What the spans of `focus` count, if not UTF-16. */
    offsets?: "code-points";
  };

/** Checks what can be checked before a model is loaded. */
export function checkExplainOptions(options: ExplainOptions): OwnSettings {
  const { methods = ["attention", "input-gradient"], occlude = "hide" } = options;
  const settings = settingsOf(OPTIONS, { ...options, methods, occlude });
  if (options.otherModel !== undefined && settings.preset !== "released") {
    throw new UsageError(
      `Only the released preset has a third model. ` +
        `Add ${option("preset", "released")}, or drop ${option("otherModel")}.`,
    );
  }
  if (settings.twoStage && !settings.probe)
    throw new UsageError(`${option("twoStage")} needs the sentence probes. Drop ${option("probe", false)}.`);
  const { cite, ...citing } = settingsOf(CITING, options);
  const cites = cite ?? Object.keys(citing).length > 0;
  return {
    ...settings,
    methods: [...new Set(methods)],
    occlude,
    ...(cites && { citeMethod: "surrogate", citeAblations: 64, ...citing }),
  };
}

export function resolveSettings(
  model: Summarizer,
  options: ExplainOptions,
): { preset: Preset; settings: ExplainSettings } {
  const checked = checkExplainOptions(model.opaque ? forOpaque(model, options) : options);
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

/** Of a model that gives only distributions, citations take the place of attention and gradients. */
function forOpaque({ name }: Summarizer, options: ExplainOptions): ExplainOptions {
  const { methods = [], occlude = "replace", cite = true } = options;
  const refused = methods.find(looksInside);
  if (refused || occlude === "hide") {
    throw new UsageError(
      `${name} runs in llama.cpp, which gives neither attention nor gradients, and cannot hide a token. ` +
        (refused
          ? `In place of ${refused}, use ${option("methods", ["occlusion"])}, or a checkpoint.`
          : `Drop ${option("occlude")}.`),
    );
  }
  return { ...options, methods, occlude, cite };
}

/** The `focus` field of a record. */
export function focusOf(field: unknown): FocusRequest[] {
  const { data } = FocusList.safeParse(field ?? []);
  if (data) return data;
  throw new SumscopeError(`The field "focus" must be ${FOCUS_FORM}.`);
}
