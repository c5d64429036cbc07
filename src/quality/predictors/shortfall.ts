import type { Predictor } from "./predictor.ts";

const LEVELS = { system: "Over systems", summary: "Within topics" };

/** A sentence for each level at which a predictor is not clearly better than its best feature alone, or than ROUGE-2. */
export function shortfallsOf({ heldOut, bestSingle }: Predictor): string[] {
  return (["system", "summary"] as const).flatMap((level) => {
    const rivals = [
      { name: `${bestSingle?.[level].feature} alone`, gain: bestSingle?.[level].gain },
      { name: "ROUGE-2 recall", gain: heldOut?.[level].gain },
    ].flatMap(({ name, gain }) => (gain && (gain.low ?? 0) <= 0 ? { name, isAhead: (gain.value ?? 0) > 0 } : []));
    const unbeaten = rivals.filter(({ isAhead }) => !isAhead);
    const [how, named] = unbeaten.length > 0 ? ["does not beat", unbeaten] : ["is not clearly better than", rivals];
    return named.length > 0
      ? `${LEVELS[level]}, the predictor ${how} ${named.map(({ name }) => name).join(", nor ")}.`
      : [];
  });
}
