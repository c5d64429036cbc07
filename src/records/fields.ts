// The fields of a record that scoring and fitting use.
import { option, SumscopeError } from "../errors.ts";
import { numberAdvice, parseNumber } from "./numbers.ts";
import type { InputRecord } from "./record.ts";

/** Numbers that label a record or belong to the judges, and so are no measurement of the summary. */
const NOT_MEASUREMENTS = ["id", "system", "topic", "human"];

function missing(record: InputRecord, field: string, advice: string): SumscopeError {
  const fields = Object.keys(record).join(", ") || "none";
  return new SumscopeError(`The record has no ${field} (it has: ${fields}). ${advice}`);
}

export function summaryOf(record: InputRecord): string {
  if (record.summary !== undefined) return record.summary;
  throw missing(record, '"summary" field', `Name its column with ${option("fields", { summary: "COLUMN" })}.`);
}

/** `references`, or else the single `reference`. */
export function findReferences({ reference, references }: InputRecord): string[] | undefined {
  if (references?.length) return references;
  return reference === undefined ? undefined : [reference];
}

export function referencesOf(record: InputRecord): string[] {
  const references = findReferences(record);
  if (references) return references;
  throw missing(
    record,
    "reference",
    `Name its column with ${option("fields", { reference: "COLUMN" })}, ` +
      `or its file with ${option("with", { reference: "FILE" })}.`,
  );
}

export function priorReferencesOf(record: InputRecord): string[] {
  if (record.priorReferences?.length) return record.priorReferences;
  throw missing(record, '"priorReferences"', "List the references of the topic's earlier documents there.");
}

export function labelOf(record: InputRecord, field: "system" | "topic"): string {
  if (record[field] !== undefined) return String(record[field]);
  const advice = { system: "Name the summarizer there.", topic: "Give summaries of the same source the same topic." };
  throw missing(record, `"${field}" field`, advice[field]);
}

/** The number at a path such as "scores.rouge2.recall", or undefined if it is absent or null. */
export function numberAt(record: InputRecord, path: string): number | undefined {
  const value = valueAt(record, path) ?? null;
  const number = typeof value === "string" ? parseNumber(value) : value;
  if (number === null) return undefined;
  if (typeof number === "number" && Number.isFinite(number)) return number;
  throw new SumscopeError(`The field "${path}" must be a number, or null if it is missing, but ${numberAdvice(value)}`);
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

/** The paths of all numbers that measure the summaries, in order of first appearance. */
export function numericFields(records: readonly InputRecord[]): string[] {
  const paths = new Set<string>();
  function visit(value: unknown, path: string): void {
    if (typeof value === "number") paths.add(path);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return;
    for (const [key, child] of Object.entries(value)) visit(child, `${path}.${key}`);
  }
  for (const record of records) {
    for (const [field, value] of Object.entries(record)) if (!NOT_MEASUREMENTS.includes(field)) visit(value, field);
  }
  return [...paths];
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
