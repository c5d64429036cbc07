// Opens the workbench without downloading any weights, and keeps track of what each command would be run with.
import { SumscopeError } from "../../errors.ts";
import { checkPrompt } from "../../models/frame.ts";
import { isGguf } from "../../models/gguf/locate.ts";
import { ModelPool } from "../../models/pool.ts";
import { type Descriptions, isLookedUp } from "../../report/workbench-api.ts";
import type { RunDescription } from "../../runs/manifest.ts";
import { describeByName, withLookedUp } from "./descriptions.ts";
import { type Models, modelsOnDemand, namesIn, type WorkbenchOptions } from "./models.ts";

export interface Workbench {
  models: Models;
  /** Finds the revisions and settings of the models that `explain` and `ground` would use, where they can be had. */
  lookUp(): Promise<void>;
}

/** A model that the user named is looked up now, so that a slip in a name or a flag stops the command at once. */
export async function openWorkbench(
  options: WorkbenchOptions,
  tell: (descriptions: Descriptions) => void,
): Promise<Workbench> {
  if (options.prompt !== undefined) checkPrompt(options.prompt);
  await (await ModelPool.open(options, !isGguf(options.model ?? ""))).dispose();

  let descriptions = describeByName(options);
  tell(descriptions);
  function learn(description: RunDescription): void {
    descriptions = withLookedUp(descriptions, description);
    tell(descriptions);
  }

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
