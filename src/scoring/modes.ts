// The map of Xu and Durrett (2021), from the distances of an ablation to a mode.

/**
 * Why a token was written. LM: any language model would have. CT: the source changed the odds. PT: pre-training taught it.
 * FT: fine-tuning taught it. mixed: none of these is clear.
 */
export type Mode = "LM" | "CT" | "PT" | "FT" | "mixed";

/** Distances below `near` and above `far` bound the regions. One sentence suffices if its probe reaches `enough`. */
export const THRESHOLDS = { near: 0.5, far: 1.5, enough: 0.5 };

/** Every comparison is strict, so a point on a boundary is mixed. A third model can only bring x nearer. */
export function modeOf(
  { lm, empty, other = Infinity }: { lm: number; empty: number; other?: number },
  { near, far } = THRESHOLDS,
): Mode {
  const [x, y] = [Math.min(lm, other), empty];
  if (x < near && y < near) return "LM";
  if (x > near && y > near) return "CT";
  if (x < near && y > far) return "PT";
  if (x > far && y < near) return "FT";
  return "mixed";
}
