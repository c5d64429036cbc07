import { UnavailableModel } from "../../checkpoint/hub-failures.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import type { LanguageModel } from "../../models/capabilities.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";

export interface ChosenLanguageModel {
  lm: LanguageModel;
  /** Why results under this model need care, if they do. */
  caveat?: string;
}

const defaults = new WeakMap<Summarizer, ChosenLanguageModel>();

/** The named language model, or else the summarizer's pre-trained parent or the nearest thing to it. */
export async function chooseLanguageModel(
  model: Summarizer,
  name: string | undefined,
  observer: Observer,
): Promise<ChosenLanguageModel> {
  if (name !== undefined) return { lm: await model.companions.languageModel(name, observer) };
  let chosen = defaults.get(model);
  if (!chosen) {
    chosen = await findParent(model, observer);
    defaults.set(model, chosen);
    if (chosen.caveat) warn(observer, chosen.caveat);
    else observer.onNote?.(`Language model: ${chosen.lm.name}, the pre-trained parent of ${model.name}.`);
  }
  return chosen;
}

async function findParent({ name, companions, opaque }: Summarizer, observer: Observer): Promise<ChosenLanguageModel> {
  if (opaque) {
    const caveat =
      `So that no second model is downloaded, ${name} without its prompt is the language model. PT and FT then show ` +
      `what the prompt changes, not what fine-tuning did. For that, name its base model with ${option("lm")}.`;
    return { lm: companions.itself(), caveat };
  }
  const { parent, own, fallback } = await companions.lineage();
  if (own || parent === name) {
    const caveat = `${name} has no separate pre-trained parent, so its own span infilling is the language model, and PT and FT mean little.`;
    return { lm: companions.itself(), caveat };
  }
  const attempt = (candidate: string): Promise<LanguageModel | UnavailableModel> =>
    companions.languageModel(candidate, observer).catch((error: unknown) => {
      if (error instanceof UnavailableModel) return error;
      if (!(error instanceof SumscopeError) || error instanceof UsageError) throw error;
      throw new SumscopeError(
        `${candidate} is the language model for ${name}, unless ${option("lm")} names another. ${error.message}`,
      );
    });
  const first = parent === undefined ? undefined : await attempt(parent);
  if (first && !(first instanceof Error)) return { lm: first };

  const reason = parent ? `${parent}, the parent of ${name}, cannot be had` : `The parent of ${name} is unknown`;
  if (fallback === undefined) {
    throw new SumscopeError(
      `${reason}, so there is no language model. Pass ${option("lm")} with the Hub id or folder of the ` +
        `pre-trained checkpoint that it was tuned from. Or pass ${option("lm", name)} to use its own weights, ` +
        `though PT and FT then mean little.` +
        (first ? ` (${first.message})` : ""),
    );
  }
  const lm = await attempt(fallback);
  if (lm instanceof Error)
    throw new SumscopeError(`Name a language model for ${name} with ${option("lm")}. ${lm.message}`);
  return { lm, caveat: `${reason}, so ${fallback} is the language model. PT and FT compare with it instead.` };
}
