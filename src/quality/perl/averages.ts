// ROUGE-1.5.5 prints the mean of its bootstrap means, not the plain mean, so its generator has to be matched exactly.
import type { Random } from "../../stats/random.ts";

export interface Average {
  mean: number;
  low: number;
  high: number;
}

/** An item's three figures, which are resampled together. */
export type Triple = [number, number, number];

export interface Bootstrap {
  resamples: number;
  /** In per cent. */
  confidence: number;
}

const HALF = 2 ** 24;

/** POSIX's drand48. The 48-bit state is kept in two halves, whose products a double holds exactly. */
function drand48(seed: number): Random {
  let high = seed >>> 8;
  let low = ((seed & 0xff) << 16) | 0x330e;
  return () => {
    const lowProduct = low * 0xece66d + 11;
    high = (Math.imul(high, 0xece66d) + Math.imul(low, 0x5de) + Math.floor(lowProduct / HALF)) & (HALF - 1);
    low = lowProduct & (HALF - 1);
    return (high + low / HALF) / HALF;
  };
}

/** `finish` turns the sums of one resample into its recall, precision and F. */
export function bootstrapAverages(items: Triple[], finish: (sums: Triple) => Triple, options: Bootstrap): Average[] {
  const resamples = Array.from({ length: options.resamples }, (_, seed) => {
    const random = drand48(seed);
    const sums: Triple = [0, 0, 0];
    for (let draw = 0; draw < items.length; draw++) {
      const item = items[Math.floor(items.length * random())];
      for (let part = 0; part < 3; part++) sums[part] += item[part];
    }
    return finish(sums);
  });
  return [0, 1, 2].map((part) => summarize(Float64Array.from(resamples, (each) => each[part]).sort(), options));
}

function summarize(sorted: Float64Array, { resamples, confidence }: Bootstrap): Average {
  const tail = (resamples * ((100 - confidence) / 2)) / 100;
  const top = Math.trunc(resamples - tail - 1);
  // The script interpolates both bounds by the upper one's fraction, and reads 0 past the end.
  const fraction = resamples - tail - 1 - top;
  const bound = (index: number): number => sorted[index] + ((sorted[index + 1] ?? 0) - sorted[index]) * fraction;
  const total = sorted.reduce((sum, value) => sum + value, 0);
  return { mean: total / resamples, low: bound(Math.floor(tail)), high: bound(top) };
}
