// Whether `ground` is to use a checker, and which.
import { DEFAULT_CHECKER } from "../../entailment/checker.ts";
import { isForChecker } from "../../grounding/by-checker/heads.ts";
import { rulesOf } from "../../runs/run-folder.ts";
import type { CheckOptions } from "./by-checker.ts";

/** None if the options speak of a summarizer alone, or if `out` is a run from before checkers, which must resume as it was. */
export function checkerFor(options: CheckOptions & { checker?: string; out?: string }): string | undefined {
  const { checker, coefficients, model, prompt, lm, generate, out } = options;
  if (checker !== undefined) return checker;
  if (coefficients) return isForChecker(coefficients) ? coefficients.model.name : undefined;
  if ([model, prompt, lm, generate].some((given) => given !== undefined)) return undefined;
  return out !== undefined && rulesOf(out) === 1 ? undefined : DEFAULT_CHECKER;
}
