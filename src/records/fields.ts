// Any field of a record, by its path: the numbers that scoring and fitting use.
import { SumscopeError } from "../errors.ts";
import { isAmbiguous, type Notation, notationsOf, numberAdvice, parseNumber, plainCell } from "./cells.ts";
import { FIELDS } from "./columns.ts";
import type { InputRecord } from "./record.ts";
import { SET_ASIDE } from "./replaced-summary.ts";

/** A number in these labels a record, is its text, or belongs to the judges or to a replaced summary. It is no measurement. */
const NOT_MEASUREMENTS = [...FIELDS, "human", ...SET_ASIDE.map(([, given]) => given)];

/** The number at a path such as "scores.rouge2.recall", or undefined if it is absent or null. */
export function numberAt(record: InputRecord, path: string, notation?: Notation): number | undefined {
  const value = valueAt(record, path) ?? null;
  const number = typeof value === "string" ? parseNumber(value, notation) : value;
  if (number === null) return undefined;
  if (typeof number === "number" && Number.isFinite(number)) return number;
  throw new SumscopeError(`The field "${path}" must be a number, or null if it is missing, but ${numberAdvice(value)}`);
}

/** `numberAt` for one of these records. Whether a text such as "1.050" is a decimal depends on the others' numbers. */
export function numberReader(
  records: readonly InputRecord[],
): (record: InputRecord, path: string) => number | undefined {
  const notations = new Map<string, Notation>();
  return (record, path) => {
    if (!notations.has(path) && isAmbiguous(valueAt(record, path))) {
      notations.set(path, notationsOf([records.map((each) => String(valueAt(each, path)))])[0]);
    }
    return numberAt(record, path, notations.get(path));
  };
}

/** A key may itself hold dots, as a flattened data frame's do. */
export function valueAt(value: unknown, path: string): unknown {
  if (typeof value !== "object" || value === null) return undefined;
  for (let end = path.length; end > 0; end = path.lastIndexOf(".", end - 1)) {
    const key = path.slice(0, end);
    if (!Object.hasOwn(value, key)) continue;
    const child = (value as Record<string, unknown>)[key];
    return end === path.length ? child : valueAt(child, path.slice(end + 1));
  }
  return undefined;
}

/** The paths of all numbers that measure the summaries, in order of first appearance. Text counts if most of it is numbers. */
export function numericFields(records: readonly InputRecord[]): string[] {
  const leads = new Map<string, number>();
  function visit(value: unknown, path: string): void {
    if (typeof value === "number") leads.set(path, Infinity);
    if (typeof value === "string" && parseNumber(value) !== null) {
      const isNumber = typeof plainCell(value) === "number" || isAmbiguous(value);
      leads.set(path, (leads.get(path) ?? 0) + (isNumber ? 1 : -1));
    }
    if (typeof value !== "object" || value === null || Array.isArray(value)) return;
    for (const [key, child] of Object.entries(value)) visit(child, `${path}.${key}`);
  }
  for (const record of records) {
    for (const [field, value] of Object.entries(record)) if (!NOT_MEASUREMENTS.includes(field)) visit(value, field);
  }
  return [...leads].flatMap(([path, lead]) => (lead > 0 ? path : []));
}

export function humanScore({ human }: InputRecord, name: string): number | undefined {
  return human && Object.hasOwn(human, name) ? (human[name] ?? undefined) : undefined;
}

/** The names of the human scores that any record has. */
export function humanScoreNames(records: readonly InputRecord[]): string[] {
  const namesOf = ({ human = {} }: InputRecord): string[] => Object.keys(human).filter((name) => human[name] !== null);
  return [...new Set(records.flatMap(namesOf))];
}

/** A name as the records spell it, if they differ from it only in letter case. */
export function spelledAs(name: string, known: readonly string[]): string {
  return known.includes(name) ? name : (known.find((each) => each.toLowerCase() === name.toLowerCase()) ?? name);
}
