// Sums up a table of systems: which is better than the baseline, at what, and whether that is significant.
import { holm } from "../stats/paired-test.ts";

interface Tested {
  versusBaseline?: { difference: number; p: number };
}

/** The figures on which a system is significantly above the baseline, below it, and neither. */
export interface Verdict {
  better: string[];
  worse: string[];
  unclear: string[];
}

/** Holm's correction keeps the chance of any false finding among a system's figures below 1 less the confidence. */
export function verdictOn(means: Record<string, Tested>, figures: readonly string[], confidence: number): Verdict {
  // A feature is neither good nor bad.
  const tests = figures.flatMap((path) => {
    const test = means[path]?.versusBaseline;
    return test && !path.startsWith("features.") ? { path, ...test } : [];
  });
  const corrected = holm(tests.map(({ p }) => p));
  const verdict: Verdict = { better: [], worse: [], unclear: [] };
  for (const [i, { path, difference }] of tests.entries()) {
    verdict[corrected[i] > 1 - confidence ? "unclear" : difference > 0 ? "better" : "worse"].push(path);
  }
  return verdict;
}
