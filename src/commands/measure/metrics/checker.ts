import { type Checker, checkerOf, DEFAULT_CHECKER } from "../../../entailment/checker.ts";
import { encoderIn } from "../../../models/load-encoder.ts";
import type { MetricContext } from "./metric.ts";

/** The caller's own checker, or else the pool's, which its metrics share. */
export async function checkerIn({ options, pool }: MetricContext): Promise<Checker> {
  const { checker = DEFAULT_CHECKER } = options;
  if (typeof checker !== "string") return checker;
  // The limit on a source's tokens is a summarizer's.
  return checkerOf(await encoderIn(await pool(), checker, { ...options, maxSourceTokens: undefined }));
}
