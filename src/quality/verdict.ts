// Sums up a table of systems: which is better than the baseline, at what, and whether that is significant.
import type { BootstrapOptions } from "../stats/bootstrap.ts";
import type { Estimate } from "../stats/estimate.ts";
import { holm, isTooFew } from "../stats/paired-test.ts";

/** Which end of a figure's scale is the good one. */
export type Better = "higher" | "lower";

/** Of the figures that Sumscope writes, a risk and an entropy are better low. Any other is taken to be better high. */
export function betterOf(path: string, stated?: Better): Better {
  return stated ?? (/(^|\.)((given|mean)?risk|model\.entropy)(\.value)?$/i.test(path) ? "lower" : "higher");
}

/** What to multiply a figure by, so that more is better. */
export const signOf = (path: string, stated?: Better): number => (betterOf(path, stated) === "lower" ? -1 : 1);

/** A system's mean, or for BLEU and chrF the score of its pooled counts. */
export interface CorpusMean extends Estimate {
  /** Absent if higher is better, and nobody had to say so. */
  better?: Better;
  /** How many of the system's summaries have this figure, if not all. */
  summaries?: number;
  /** Against the baseline, on the topics that both have: the difference and its two-sided p-value. */
  versusBaseline?: { difference: number; p: number; topics: number };
  /** Among three or more systems, the same against the one that ranks next below. */
  versusNext?: { system: string | null; difference: number; p: number; topics: number };
}

export interface SystemMeans {
  /** Null for records that name no system. */
  system: string | null;
  summaries: number;
  /** By the path of the figure in a record, such as "scores.rouge2.f1". */
  means: Record<string, CorpusMean>;
}

export interface CorpusReport extends Required<BootstrapOptions> {
  /** Null if there is only one system. */
  baseline: string | null;
  systems: SystemMeans[];
  /** sacreBLEU's signature for each metric whose counts were pooled. */
  pooled?: Record<string, string>;
}

/** The figures by how a system compares with the baseline. Under `tooFew`, no result could have been significant. */
export type Verdict = Record<"better" | "worse" | "unclear" | "tooFew", string[]>;

/** Holm's correction keeps the chance of any false finding among a system's figures below 1 less the confidence. */
export function verdictOn(means: Record<string, CorpusMean>, figures: readonly string[], confidence: number): Verdict {
  // A feature is neither good nor bad.
  const tests = figures.flatMap((path) => {
    const test = means[path]?.versusBaseline;
    return test && !path.startsWith("features.") ? { path, ...test } : [];
  });
  const testable = tests.filter(({ topics }) => !isTooFew(topics, confidence));
  const corrected = holm(testable.map(({ p }) => p));
  const significant = testable.filter((_, i) => corrected[i] <= 1 - confidence);
  const undecided = Math.max(1, testable.length - significant.length);
  const verdict: Verdict = { better: [], worse: [], unclear: [], tooFew: [] };
  for (const test of tests) {
    const { path, difference, topics } = test;
    const gain = difference * signOf(path, means[path].better);
    if (significant.includes(test)) verdict[gain > 0 ? "better" : "worse"].push(path);
    else verdict[isTooFew(topics, confidence, undecided) ? "tooFew" : "unclear"].push(path);
  }
  return verdict;
}
