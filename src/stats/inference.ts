// Intervals and tests for a metric's correlation with human scores, defined as in nlpstats.
import { createRequire } from "node:module";
import { type BootstrapOptions, type Interval, percentileInterval } from "./bootstrap.ts";
import { mean, standardDeviation } from "./describe.ts";
import { type Agreement, allScores, correlation, type Grid, sampleSize } from "./grid.ts";
import { type Random, resampled, seededRandom } from "./random.ts";

export const RESAMPLED_UNITS = ["systems", "topics", "both"] as const;

export interface Resampling extends Required<BootstrapOptions> {
  /** What is taken to be a sample of something larger. */
  resample: (typeof RESAMPLED_UNITS)[number];
}

/** The part of jStat that is used. It has no types of its own. */
interface JStat {
  normal: { inv(p: number, mean: number, deviation: number): number };
  studentt: { cdf(t: number, freedom: number): number };
}

/** Loaded at first use, since only Fisher's interval and Williams' test need it. */
const jStat = (): JStat => createRequire(import.meta.url)("jstat");

/** The z for which a standard normal variable lies within ±z with the given probability. */
export const normalCriticalValue = (confidence: number): number => jStat().normal.inv((1 + confidence) / 2, 0, 1);

/** The two-sided p-value of Student's t. */
export const studentPValue = (t: number, freedom: number): number =>
  Math.min(1, 2 * jStat().studentt.cdf(-Math.abs(t), freedom));

/** Bonett and Wright's (2000) constants: atanh r has a variance of `spread(r) / (n - lost)`. */
const FISHER = {
  pearson: { lost: 3, spread: () => 1 },
  spearman: { lost: 3, spread: (r: number) => 1 + (r * r) / 2 },
  kendall: { lost: 4, spread: () => 0.437 },
};

/** Both ends are NaN if there are too few points. */
export function fisherInterval(metric: Grid, human: Grid, agreement: Agreement, confidence: number): Interval {
  const r = correlation(metric, human, agreement);
  const { lost, spread } = FISHER[agreement.coefficient];
  const freedom = sampleSize(metric, agreement.level) - lost;
  const margin = freedom > 0 ? normalCriticalValue(confidence) * Math.sqrt(spread(r) / freedom) : Number.NaN;
  return { low: Math.tanh(Math.atanh(r) - margin), high: Math.tanh(Math.atanh(r) + margin) };
}

/** Draws systems and topics with replacement, and returns a function that makes that draw from any grid. */
export function drawSample(shape: Grid, resample: Resampling["resample"], random: Random): (grid: Grid) => Grid {
  const systems = resample === "topics" ? [...shape.keys()] : resampled([...shape.keys()], random);
  const topics = resample === "systems" ? [...shape[0].keys()] : resampled([...shape[0].keys()], random);
  return (grid) => systems.map((system) => pick(grid[system], topics));
}

/** A loop, because `map` would box every number, and a bootstrap copies millions. */
function pick(scores: number[], indices: number[]): number[] {
  const picked = scores.slice();
  for (let i = 0; i < indices.length; i++) picked[i] = scores[indices[i]];
  return picked;
}

export function bootstrapCorrelation(metric: Grid, human: Grid, agreement: Agreement, options: Resampling): Interval {
  const random = seededRandom(options.seed);
  const values = Array.from({ length: options.resamples }, () => {
    const sample = drawSample(metric, options.resample, random);
    return correlation(sample(metric), sample(human), agreement);
  });
  return percentileInterval(values, options.confidence);
}

/** The two-sided p-value that two metrics correlate equally strongly with humans, whatever the sign. */
export function williamsTest(first: Grid, second: Grid, human: Grid, agreement: Agreement): number {
  const strength = (a: Grid, b: Grid): number => Math.abs(correlation(a, b, agreement));
  const [r1, r2, r12] = [strength(first, human), strength(second, human), strength(first, second)];
  const n = sampleSize(human, agreement.level);
  if (n <= 3) return Number.NaN;
  // Two metrics that are one up to scale would give 0 / 0.
  if (Math.abs(r1 - r2) < 1e-12) return 1;
  const determinant = 1 - r1 ** 2 - r2 ** 2 - r12 ** 2 + 2 * r1 * r2 * r12;
  const spread = (2 * determinant * (n - 1)) / (n - 3) + ((r1 + r2) / 2) ** 2 * (1 - r12) ** 3;
  return studentPValue((r1 - r2) * Math.sqrt(((n - 1) * (1 + r12)) / spread), n - 3);
}

/** The share of random swaps of two metrics' scores that part their correlations at least as far as observed. */
export function permutationTest(
  first: Grid,
  second: Grid,
  human: Grid,
  agreement: Agreement,
  { resample, resamples, seed }: Resampling,
): number {
  const gap = (a: Grid, b: Grid): number =>
    Math.abs(correlation(a, human, agreement) - correlation(b, human, agreement));
  const [a, b] = [standardized(first), standardized(second)];
  const observed = gap(a, b);
  if (Number.isNaN(observed)) return Number.NaN;
  const random = seededRandom(seed);
  let asFar = 0;
  for (let draw = 0; draw < resamples; draw++) {
    const bySystem = a.map(() => resample !== "topics" && random() > 0.5);
    const byTopic = a[0].map(() => resample !== "systems" && random() > 0.5);
    const mix = (own: Grid, other: Grid): Grid =>
      own.map((row, i) => row.map((score, j) => (bySystem[i] === byTopic[j] ? score : other[i][j])));
    if (gap(mix(a, b), mix(b, a)) >= observed - 1e-12) asFar++;
  }
  return asFar / resamples;
}

function standardized(grid: Grid): Grid {
  const scores = allScores(grid);
  const [centre, scale] = [mean(scores), standardDeviation(scores)];
  return grid.map((row) => row.map((score) => (score - centre) / scale));
}
