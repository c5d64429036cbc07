// Whether `ground` is to use a checker, and which.
import { DEFAULT_CHECKER } from "../../entailment/checker.ts";
import { isForChecker } from "../../grounding/by-checker/heads.ts";
import type { CheckOptions } from "./by-checker.ts";

/** None if the options speak of a summarizer alone. */
export function checkerFor(options: CheckOptions & { checker?: string; out?: string }): string | undefined {
  const { checker, coefficients, model, prompt, lm, generate } = options;
  if (checker !== undefined) return checker;
  if (coefficients) return isForChecker(coefficients) ? coefficients.model.name : undefined;
  if ([model, prompt, lm, generate].some((given) => given !== undefined)) return undefined;
  return DEFAULT_CHECKER;
}
