import { SumscopeError } from "../errors.ts";
import { sumOver } from "../stats/describe.ts";
import { type Estimate, type Ratio, ratioEstimate } from "../stats/estimate.ts";
import { type AlignmentEvaluation, type MethodMeasures, picksOf, type Word } from "./alignment.ts";
import { type Rows, type Task, typeOf } from "./task.ts";

export interface Gold {
  /** False if the links are only those of words that occur once in the source. */
  given: boolean;
  /** For each summary word, the source words that it must link to, and those that it may, the former included. */
  sure: number[][];
  possible: number[][];
}

/** From a record's `alignment` and `possible`: lists of `[sourceWord, summaryWord]`, or Pharaoh's `i-j` and `i?j`. */
export function goldOf(record: Record<string, unknown>, sourceWords: Word[], summaryWords: Word[]): Gold {
  if (record.alignment === undefined || record.alignment === null) {
    const types = sourceWords.map(typeOf);
    const sure = summaryWords.map(typeOf).map((type) => {
      const first = types.indexOf(type);
      return first >= 0 && first === types.lastIndexOf(type) ? [first] : [];
    });
    return { given: false, sure, possible: sure };
  }
  const [sure, possible] = [0, 1].map(() => summaryWords.map((): number[] => []));
  for (const field of ["alignment", "possible"]) {
    for (const [i, j, isSure] of linksIn(record[field] ?? [], field)) {
      if (i >= sourceWords.length || j >= summaryWords.length) {
        throw new SumscopeError(
          `"${field}" holds the link [${i}, ${j}], but the source has ${sourceWords.length} words and its summary ` +
            `${summaryWords.length}. Count words from 0, between spaces, and put the source's first.`,
        );
      }
      if (isSure && field === "alignment" && !sure[j].includes(i)) sure[j].push(i);
      possible[j].push(i);
    }
  }
  return { given: true, sure, possible };
}

function linksIn(value: unknown, field: string): [number, number, boolean][] {
  const isIndex = (index: unknown): boolean => Number.isInteger(index) && Number(index) >= 0;
  if (Array.isArray(value) && value.every((link) => Array.isArray(link) && link.length === 2 && link.every(isIndex))) {
    return value.map(([i, j]) => [i, j, true]);
  }
  const written = typeof value === "string" ? (value.match(/\S+/g) ?? []) : undefined;
  if (written?.every((link) => /^\d+[-?p]\d+$/.test(link))) {
    return written.map((link) => [...(link.split(/\D/).map(Number) as [number, number]), link.includes("-")]);
  }
  throw new SumscopeError(`The field "${field}" must list word indices as [[0, 0], [2, 1]] or as "0-0 2-1".`);
}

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
  const estimates = {} as Record<Name, Estimate>;
  for (const name in records[0]) estimates[name] = ratioEstimate(records.map((record) => record[name]));
  return estimates;
}

function perplexity(weights: readonly number[]): number {
  const total = sumOver(weights, (weight) => weight);
  return Math.exp(-sumOver(weights, (weight) => (weight > 0 ? (weight / total) * Math.log(weight / total) : 0)));
}
