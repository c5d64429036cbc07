// Counts of modes, and the rules of Xu and Durrett (2021) that refine the context-dependent one.
import { THRESHOLDS } from "../scoring/modes.ts";
import type { Mode, Word } from "./explanation.ts";

export const MODES: readonly Mode[] = ["LM", "CT", "PT", "FT", "mixed"];

const FUSION_MARGIN = 0.3;

export function noSentenceSuffices(probes: readonly number[]): boolean {
  return Math.max(...probes) < THRESHOLDS.enough;
}

export function isHard(mode: Mode, probes: readonly number[] | undefined): boolean {
  return mode === "CT" && probes !== undefined && noSentenceSuffices(probes);
}

export function isFusion(pairP: number, probes: readonly number[]): boolean {
  return noSentenceSuffices(probes) && pairP - Math.max(...probes) > FUSION_MARGIN;
}

export type ModeCounts = Record<Mode, number>;

/** Counts of modes by part of speech, over words. Punctuation is left out, as in the paper. */
export class ModeTally {
  readonly all = noCounts();
  readonly byPos = new Map<string, ModeCounts>();

  add(words: readonly Pick<Word, "pos" | "mode">[]): void {
    for (const { pos, mode } of words) {
      if (pos === "PUNCT") continue;
      const counts = this.byPos.get(pos) ?? noCounts();
      this.byPos.set(pos, counts);
      counts[mode]++;
      this.all[mode]++;
    }
  }
}

export function totalOf(counts: ModeCounts): number {
  return MODES.reduce((sum, mode) => sum + counts[mode], 0);
}

function noCounts(): ModeCounts {
  return { LM: 0, CT: 0, PT: 0, FT: 0, mixed: 0 };
}
