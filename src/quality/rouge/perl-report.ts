// The text that ROUGE-1.5.5 prints for one measure of one system.
import { type Random, resampled } from "../../stats/random.ts";
import { type Measure, roundLikeC, share, type Tally } from "./measures.ts";
import { perlF, perlScore } from "./profiles.ts";
import { pool } from "./rouge.ts";

export interface ReportOptions {
  /** The script's -t: average the items' scores, average their tokens, or only count. */
  counting: "items" | "tokens" | "raw";
  alpha: number;
  resamples: number;
  /** In per cent, as typed. */
  confidence: string;
  showItems: boolean;
}

export interface Item {
  /** The evaluation's ID, a dot, and the system's. */
  name: string;
  tally: Tally;
}

/** An item's three figures, which are resampled together. */
type Triple = [number, number, number];

const RULE_LENGTH = 45;

export const byBytes = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** `title` is the system and the measure's label. The items are in byte order of their names. */
export function reportBlock(title: string, measure: Measure, items: Item[], options: ReportOptions): string[] {
  const { counting, alpha } = options;
  const figuresOf = (tally: Tally): Triple => {
    if (counting !== "items") return [tally.referenceTotal, tally.summaryTotal, tally.hits];
    const { recall, precision, f1 } = perlScore(tally, measure, alpha);
    return [recall, precision, f1];
  };
  const itemLine = ({ name, tally }: Item): string => {
    const [r, p, f] = figuresOf(tally).map(counting === "items" ? fiveDecimals : fifteenDigits);
    return `${title} Eval ${name} R:${r} P:${p} F:${f}`;
  };
  const tallies = items.map(({ tally }) => tally);
  const totals = counting === "raw" ? [countLine(pool(tallies))] : averageLines(tallies.map(figuresOf), options);
  return [
    "-".repeat(RULE_LENGTH),
    ...totals.map((line) => `${title} ${line}`),
    ...(options.showItems ? [".".repeat(RULE_LENGTH), ...items.toSorted(byLeadingNumber).map(itemLine)] : []),
  ];
}

function countLine({ referenceTotal, summaryTotal, hits }: Tally): string {
  return `M_count: ${Math.trunc(referenceTotal)} P_count: ${Math.trunc(summaryTotal)} H_count: ${Math.trunc(hits)}`;
}

/** The script prints the mean of its bootstrap means, not the plain mean, so its generator has to be matched exactly. */
function averageLines(items: Triple[], { counting, alpha, resamples, confidence }: ReportOptions): string[] {
  const perItem = (sums: Triple): Triple => sums.map((sum) => share(sum, items.length)) as Triple;
  const perToken = ([referenceTotal, summaryTotal, hits]: Triple): Triple => {
    const [recall, precision] = [share(hits, referenceTotal), share(hits, summaryTotal)];
    return [recall, precision, perlF(precision, recall, alpha)];
  };
  const drawn = Array.from({ length: resamples }, (_, seed) => sumsOfResample(items, drand48(seed)));
  const figures = drawn.map(counting === "items" ? perItem : perToken);
  return ["R", "P", "F"].map((name, part) => {
    const sorted = Float64Array.from(figures, (each) => each[part]).sort();
    const [mean, low, high] = meanAndBounds(sorted, Number(confidence)).map(fiveDecimals);
    return `Average_${name}: ${mean} (${confidence}%-conf.int. ${low} - ${high})`;
  });
}

function sumsOfResample(items: Triple[], random: Random): Triple {
  const sums: Triple = [0, 0, 0];
  for (const item of resampled(items, random)) for (let part = 0; part < 3; part++) sums[part] += item[part];
  return sums;
}

function meanAndBounds(sorted: Float64Array, confidence: number): Triple {
  const tail = (sorted.length * ((100 - confidence) / 2)) / 100;
  const top = Math.trunc(sorted.length - tail - 1);
  // The script interpolates both bounds by the upper one's fraction, and reads 0 past the end.
  const fraction = sorted.length - tail - 1 - top;
  const bound = (index: number): number => sorted[index] + ((sorted[index + 1] ?? 0) - sorted[index]) * fraction;
  return [sorted.reduce((sum, value) => sum + value, 0) / sorted.length, bound(Math.floor(tail)), bound(top)];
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

function byLeadingNumber(a: Item, b: Item): number {
  const [first, second] = [a, b].map(({ name }) => /^\d+/.exec(name));
  return first && second ? Number(first[0]) - Number(second[0]) : byBytes(a.name, b.name);
}

const fiveDecimals = (value: number): string => roundLikeC(value).toFixed(5);
const fifteenDigits = (value: number): string => String(Number(value.toPrecision(15)));
