// Human scores as files hold them: one number, an object of them, or a list with one of either for each annotator.
import { groupBy, mean } from "../stats/describe.ts";
import { plainName } from "./column-names.ts";
import { type Notation, parseNumber } from "./numbers.ts";
import { isObject } from "./record.ts";

/** Numbers in an annotator's entry that say who it was or how long it took. */
const NO_SCORE =
  /^((annotator|annotation|worker|rater|judge|user|assignment|hit)?id|annotator|worker|rater|judge|user|timestamp)$/;

/** The scores by name, or undefined if the value is one unnamed score. */
export function namedScores(value: unknown, notation?: Notation): Record<string, unknown> | undefined {
  const annotators = Array.isArray(value) ? value.filter((each) => each !== null) : [];
  if (annotators.length === 0 || !annotators.every(isObject)) return isObject(value) ? value : undefined;
  const lists = [...groupBy(annotators.flatMap(Object.entries), ([name]) => name)].map(
    ([name, entries]) => [name, entries.map(([, score]) => score)] as const,
  );
  const isNumber = (score: unknown): boolean => typeof scoreOf(score, notation) === "number";
  return Object.fromEntries(lists.filter(([name, scores]) => !NO_SCORE.test(plainName(name)) && scores.some(isNumber)));
}

/** The number that a text is, or the mean of a list without its gaps. What is neither comes back, to be refused. */
export function scoreOf(value: unknown, notation?: Notation): unknown {
  if (typeof value === "string") {
    const number = parseNumber(value, notation);
    return number === undefined ? value : number;
  }
  if (!Array.isArray(value) || value.some(Array.isArray)) return value;
  const scores = value.map((each) => scoreOf(each, notation)).filter((score) => score !== null);
  if (scores.length === 0) return null;
  return scores.every((score) => typeof score === "number")
    ? mean(scores)
    : scores.find((score) => typeof score !== "number");
}
