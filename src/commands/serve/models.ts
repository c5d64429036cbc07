// The workbench's models. Each is loaded at its first use, so that nobody waits for one that they do not need.

import { type Checker, DEFAULT_CHECKER, loadChecker } from "../../entailment/checker.ts";
import { messageOf, option, SumscopeError } from "../../errors.ts";
import type { RiskCoefficients } from "../../grounding/risk.ts";
import { type LoadOptions, loadSummarizer } from "../../models/load.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { startTask } from "../../observer.ts";
import type { RunDescription } from "../../runs/manifest.ts";
import { describeCovering } from "../cover/cover.ts";
import { type Explainer, prepareExplainer } from "../explain/explain.ts";
import { type ExplainOptions, resolveSettings } from "../explain/options.ts";
import {
  checkerGrounder,
  checkerOfCoefficients,
  type Grounder,
  summarizerGrounder,
  usesChecker,
} from "../ground/grounder.ts";
import { DEFAULT_SUMMARIZER } from "../models.ts";

export interface WorkbenchOptions extends ExplainOptions, LoadOptions {
  model?: string;
  checker?: string;
  method?: "entailment" | "likelihood";
  /** For `ground`. By default, the ready ones for the model. */
  coefficients?: RiskCoefficients;
}

/** The summarizer as `explain` sets it up, without the language model. */
export interface Scorer extends Pick<Explainer, "preset" | "settings"> {
  summarizer: Summarizer;
}

export interface Models {
  scorer(): Promise<Scorer>;
  explainer(): Promise<Explainer>;
  checker(): Promise<Checker>;
  grounder(): Promise<Grounder>;
}

/** Coverage always needs a checker. Support uses it where `ground` would. */
export function namesIn(options: WorkbenchOptions): { summarizer: string; checker: string; groundsByChecker: boolean } {
  const checker = options.checker ?? checkerOfCoefficients(options) ?? DEFAULT_CHECKER;
  return { summarizer: options.model ?? DEFAULT_SUMMARIZER, checker, groundsByChecker: usesChecker(options) };
}

/** `learn` hears of each command whose models have been loaded. */
export function modelsOnDemand(options: WorkbenchOptions, learn: (description: RunDescription) => void): Models {
  const names = namesIn(options);
  // `lm` names the explanation's language model, and coefficients name their own. `model` would be loaded at once.
  const { lm: _, model: __, ...groundOptions } = options;

  const scorer = once(async (): Promise<Scorer> => {
    startTask(options, `loading ${names.summarizer}`);
    const summarizer = await loadSummarizer(names.summarizer, options);
    return { summarizer, ...resolveSettings(summarizer, options) };
  });

  const explainer = once(async () => {
    const { summarizer } = await scorer();
    startTask(options, "loading the language model");
    const prepared = await prepareExplainer(summarizer, options);
    learn(prepared.description);
    return prepared;
  });

  const checker = once(async () => {
    startTask(options, `loading ${names.checker}`);
    const loaded = await loadChecker(names.checker, options);
    learn(describeCovering(loaded));
    return loaded;
  });

  const byChecker = async (): Promise<Grounder> =>
    checkerGrounder(await checker(), groundOptions, { summarizer: async () => (await scorer()).summarizer });

  async function bySummarizer(): Promise<Grounder> {
    const { summarizer, settings } = await scorer();
    return summarizerGrounder(summarizer, { ...groundOptions, ...settings.generation }).catch((error: unknown) => {
      if (!(error instanceof SumscopeError)) throw error;
      throw new SumscopeError(
        `Support cannot be checked with ${summarizer.name}. ${messageOf(error)} ` +
          `To use other coefficients, start serve with ${option("coefficients")}. Explaining still works.`,
      );
    });
  }

  const grounder = once(async () => {
    const prepared = await (names.groundsByChecker ? byChecker() : bySummarizer());
    learn(prepared.description);
    return prepared;
  });

  return { scorer, explainer, checker, grounder };
}

/** A failure is not kept, so the next request tries again. */
function once<Loaded>(load: () => Promise<Loaded>): () => Promise<Loaded> {
  let loaded: Loaded | undefined;
  return async () => (loaded ??= await load());
}
