import { createRequire } from "node:module";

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
