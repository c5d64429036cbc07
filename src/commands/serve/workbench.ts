// Opens the workbench without downloading any weights, and keeps track of what each command would be run with.

import { looksInside, METHODS } from "../../attribution/methods.ts";
import { checkerPrecision } from "../../entailment/checker.ts";
import { SumscopeError } from "../../errors.ts";
import { checkPrompt } from "../../models/frame.ts";
import { isGguf } from "../../models/gguf/locate.ts";
import { ModelPool } from "../../models/pool.ts";
import { type Descriptions, isLookedUp, type Setup } from "../../report/workbench-api.ts";
import { describeRun, identityOf, type RunDescription } from "../../runs/manifest.ts";
import { GENERATION } from "../common-options.ts";
import { checkExplainOptions } from "../explain/options.ts";
import { settingsOf } from "../options.ts";
import { type Models, modelsOnDemand, namesIn, type WorkbenchOptions } from "./models.ts";

export interface Workbench {
  models: Models;
  /** Finds the revisions and settings of the models that `explain` and `ground` would use, where they can be had. */
  lookUp(): Promise<void>;
}

/** A model that the user named is looked up now, so that a slip in a name or a flag stops the command at once. */
export async function openWorkbench(options: WorkbenchOptions, tell: (setup: Setup) => void): Promise<Workbench> {
  if (options.prompt !== undefined) checkPrompt(options.prompt);
  const isOpaque = isGguf(options.model ?? "");
  await (await ModelPool.open(options, !isOpaque)).dispose();
  const offered = Object.keys(METHODS).filter((method) => !(isOpaque && looksInside(method)));

  const descriptions = describeByName(options);
  function learn(description: RunDescription): void {
    // The commands share their summarizer, so what is learnt of it for one holds for the other.
    const summarizer = description.models?.summarizer;
    if (summarizer && descriptions.ground.models?.summarizer?.revision === "")
      descriptions.ground = describeRun("ground", { summarizer }, {});
    Object.assign(descriptions, { [description.command]: description });
    const { methods, allDecisions } = descriptions.explain.settings as Setup["defaults"];
    tell({ ...descriptions, methods: offered, defaults: { methods, allDecisions } });
  }
  learn(descriptions.cover);

  const { groundsByChecker } = namesIn(options);
  const outlines = (): Models => modelsOnDemand({ ...options, outlineOnly: true }, learn);
  const isGiven = (...values: unknown[]): boolean => values.some((value) => value !== undefined);
  if (isGiven(options.model, options.lm, options.otherModel)) await outlines().explainer();
  if (groundsByChecker && isGiven(options.checker, options.coefficients)) await outlines().grounder();

  return {
    models: modelsOnDemand(options, learn),
    async lookUp() {
      // A default model that cannot be had may never be needed. Its first use says what is wrong.
      const pass = (error: unknown): void => {
        if (!(error instanceof SumscopeError)) throw error;
      };
      if (!isLookedUp(descriptions.explain)) await outlines().explainer().catch(pass);
      if (groundsByChecker && !isLookedUp(descriptions.ground)) await outlines().grounder().catch(pass);
    },
  };
}

/** What the options alone tell of each command, until its models are found. */
function describeByName(options: WorkbenchOptions): Record<keyof Descriptions, RunDescription> {
  const names = namesIn(options);
  const { precision, prompt, maxSourceTokens, sourceLanguage, summaryLanguage } = options;
  const summarizer = identityOf({ name: names.summarizer, revision: "", precision });
  const checker = identityOf({ name: names.checker, revision: "", precision: checkerPrecision(options) });
  const input = { prompt, maxSourceTokens, sourceLanguage, summaryLanguage };
  const settings = { ...checkExplainOptions(options), ...input, ...settingsOf(GENERATION, options) };
  return {
    explain: describeRun("explain", { summarizer }, settings),
    ground: describeRun("ground", names.groundsByChecker ? { checker } : { summarizer }, {}),
    cover: describeRun("cover", { checker }, {}),
  };
}
