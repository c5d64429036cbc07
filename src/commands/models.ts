// The models that a command's options name. Each is loaded at its first use, so a wrong input is reported before that.
import type { Encoder } from "../align/contextual/encoder.ts";
import type { Checker } from "../entailment/checker.ts";
import type { CanFrame } from "../models/capabilities.ts";
import type { Languages } from "../models/families/network.ts";
import type { LoadOptions } from "../models/load.ts";
import type { ModelPool } from "../models/pool.ts";
import type { Summarizer } from "../models/summarizer.ts";

export const DEFAULT_SUMMARIZER = "facebook/bart-large-cnn";

/** Each is a Hub id or a folder, or a model that the caller has loaded and will free. */
export interface ModelChoices extends LoadOptions {
  model?: string | Summarizer;
  checker?: string | Checker;
  encoder?: string | Encoder;
}

export interface Models {
  /** `usual` is what to load where the options do not say, if not the default model. */
  summarizer(usual?: { name: string; prompt?: string }): Promise<Summarizer>;
  checker(usual?: string): Promise<Checker>;
  encoder(): Promise<Encoder>;
  /** For a model that has no role of its own here, such as BERTScore's. */
  pool(): Promise<ModelPool>;
  /** Frees those that were loaded here. */
  dispose(): Promise<void>;
}

type Freed = Pick<Models, "dispose">;

export function modelsOf(options: ModelChoices): Models {
  const loaded = new Map<string, Freed>();

  /** A failure is not kept, so the next use tries again. */
  async function once<Model extends Freed>(
    role: "model" | "checker" | "encoder" | "pool",
    load: (name?: string) => Promise<Model>,
  ): Promise<Model> {
    const given = role === "pool" ? undefined : options[role];
    if (typeof given === "object") return given as Freed as Model;
    if (!loaded.has(role)) loaded.set(role, await load(given));
    return loaded.get(role) as Model;
  }

  // The loaders are imported late, since `score` seldom needs one.
  return {
    summarizer: (usual) =>
      once("model", async (name = usual?.name ?? DEFAULT_SUMMARIZER) =>
        (await import("../models/load.ts")).loadSummarizer(name, {
          ...options,
          prompt: options.prompt ?? usual?.prompt,
        }),
      ),
    checker: (usual) =>
      once("checker", async (name) => (await import("../entailment/checker.ts")).loadChecker(name ?? usual, options)),
    encoder: () =>
      once("encoder", async (name) => (await import("../align/contextual/encoder.ts")).loadEncoder(name, options)),
    pool: () => once("pool", async () => (await import("../models/pool.ts")).ModelPool.open(options)),
    async dispose() {
      for (const model of loaded.values()) await model.dispose();
    },
  };
}

export interface InputSettings extends Languages {
  prompt: string;
  maxSourceTokens: number;
}

/** The options by which a summarizer was told how to read a source. */
export function inputSettingsOf(model: CanFrame): InputSettings {
  return { prompt: model.prompt, maxSourceTokens: model.maxSourceTokens, ...model.languages };
}
