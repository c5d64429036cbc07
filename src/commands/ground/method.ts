// Which method `ground` and `serve` use. Only an explicit choice, or its own coefficients, make it a summarizer's.
import { isForChecker } from "../../grounding/by-checker/heads.ts";
import type { Given } from "../options.ts";
import type { CHECKER, COEFFICIENTS, METHOD } from "./options.ts";

type Choice = Given<typeof METHOD & typeof CHECKER & typeof COEFFICIENTS>;

export function usesChecker({ method, checker, coefficients }: Choice): boolean {
  if (method) return method === "entailment";
  return checker !== undefined || !coefficients || isForChecker(coefficients);
}

/** The checker that some coefficients were fitted for. */
export function checkerOfCoefficients({ coefficients }: Choice): string | undefined {
  return coefficients && isForChecker(coefficients) ? coefficients.model.name : undefined;
}
