import type { BestSingle } from "./held-out.ts";

/** A sentence for each level at which a predictor is not clearly better than its best feature alone. */
export function shortfallsOf(bestSingle: BestSingle): string[] {
  const levels = { system: "Over systems", summary: "Within topics" };
  return (["system", "summary"] as const).flatMap((level) => {
    const { feature, gain } = bestSingle[level];
    if ((gain.low ?? 0) > 0) return [];
    const how = (gain.value ?? 0) > 0 ? "is not clearly better than" : "does not beat";
    return `${levels[level]}, the predictor ${how} ${feature} alone.`;
  });
}
