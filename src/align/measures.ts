// Scores alignments against gold links. The papers do not say how they measured accuracy, so these are our own.
import { bootstrapInterval } from "../stats/bootstrap.ts";
import { type Estimate, estimate } from "../stats/estimate.ts";
import type { AlignmentEvaluation, MethodMeasures } from "./alignment.ts";
import type { Gold } from "./gold.ts";
import { picksOf } from "./picks.ts";
import { type Rows, sumOver, type Task, typeOf } from "./task.ts";

/** One record's part of a ratio that is taken over all records. */
export type Ratio = readonly [part: number, whole: number];

export type MethodCounts = Record<keyof MethodMeasures, Ratio>;
export type NullCounts = Record<keyof NonNullable<AlignmentEvaluation["nullSteps"]>, Ratio>;

type Words = Pick<Task, "sourceWords" | "summaryWords">;

/**
 * A word that a method leaves without a link counts as wrong if it has a gold one. Of a word's several links, the
 * accuracies judge the pick alone, and the error rate all.
 */
export function countLinks({ sourceWords, summaryWords }: Words, rows: Rows, gold: Gold): MethodCounts {
  const types = sourceWords.map(typeOf);
  const words = summaryWords.map((word, j) => {
    const [{ pick, weights }, sure, possible] = [rows[j], gold.sure[j], gold.possible[j]];
    const links = picksOf(rows[j]);
    return {
      links,
      weights,
      sure,
      hits: sumOver(links, (i) => Number(sure.includes(i)) + Number(possible.includes(i))),
      isRight: pick !== null && possible.includes(pick),
      hasRightType: pick !== null && possible.some((i) => types[i] === types[pick]),
      differs: possible.every((i) => types[i] !== typeOf(word)),
    };
  });
  type Scored = (typeof words)[number];
  const share = (some: Scored[], holds: (word: Scored) => boolean): Ratio => [some.filter(holds).length, some.length];

  const scored = words.filter(({ sure }) => sure.length > 0);
  const linked = words.filter(({ links }) => links.length > 0);
  const targets = linked.flatMap(({ links }) => links);
  // Gold that covers only some words cannot fault the links of the others.
  const judged = gold.given ? linked : linked.filter(({ sure }) => sure.length > 0);
  const allLinks = sumOver(judged, ({ links }) => links.length) + sumOver(scored, ({ sure }) => sure.length);
  return {
    byPosition: share(scored, ({ isRight }) => isRight),
    byType: share(scored, ({ hasRightType }) => hasRightType),
    differentWords: share(
      scored.filter(({ differs }) => differs),
      ({ isRight }) => isRight,
    ),
    errorRate: [allLinks - sumOver(judged, ({ hits }) => hits), allLinks],
    repeatedLinks: [targets.length - new Set(targets).size, targets.length],
    spread: [sumOver(linked, ({ weights }) => perplexity(weights)), linked.length],
  };
}

/** Whether null steps pick the words that the summary drops. A pick among equal columns is shared between them. */
export function countNullSteps({ columns }: Pick<Task, "columns">, rows: Rows, gold: Gold): NullCounts {
  const kept = new Set(gold.possible.flat());
  const deleted = [...columns.keys()].filter((i) => !kept.has(i));
  const picks = rows
    .filter(({ kind, pick }) => kind === "null" && pick !== null)
    .map(({ weights, pick }) => [...columns.keys()].filter((i) => weights[i] === weights[pick as number]));
  const tokenShare = sumOver(deleted, (i) => columns[i].length) / sumOver(columns, ({ length }) => length);
  const picked = new Set(picks.flat());
  return {
    onDeleted: [sumOver(picks, (tied) => tied.filter((i) => !kept.has(i)).length / tied.length), picks.length],
    chance: [picks.length * tokenShare, picks.length],
    deletedCovered: [deleted.filter((i) => picked.has(i)).length, deleted.length],
  };
}

/** Each ratio over all records, with its interval. */
export function measured<Name extends string>(records: readonly Record<Name, Ratio>[]): Record<Name, Estimate> {
  const names = Object.keys(records[0]) as Name[];
  return Object.fromEntries(names.map((name) => [name, overall(records.map((record) => record[name]))])) as Record<
    Name,
    Estimate
  >;
}

function overall(ratios: readonly Ratio[]): Estimate {
  const ratioOf = (some: readonly Ratio[]): number =>
    sumOver(some, ([part]) => part) / sumOver(some, ([, whole]) => whole);
  return estimate(ratioOf(ratios), bootstrapInterval(ratios, ratioOf));
}

function perplexity(weights: readonly number[]): number {
  const total = sumOver(weights, (weight) => weight);
  return Math.exp(-sumOver(weights, (weight) => (weight > 0 ? (weight / total) * Math.log(weight / total) : 0)));
}
