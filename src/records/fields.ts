// The fields of a record that scoring and fitting use.
import { option, SumscopeError } from "../errors.ts";
import { listedTexts, plainCell } from "./cells.ts";
import { FIELDS, keyFactColumns } from "./column-names.ts";
import { isAmbiguous, type Notation, notationsOf, numberAdvice, parseNumber } from "./numbers.ts";
import { type InputRecord, isTextList } from "./record.ts";
import { SET_ASIDE } from "./replaced-summary.ts";

/** A number in these labels a record, is its text, or belongs to the judges or to a replaced summary. It is no measurement. */
const NOT_MEASUREMENTS = [...FIELDS, "human", ...SET_ASIDE.map(([, given]) => given)];

/** What spreadsheets, pandas and R fill a short list up with. */
const PADDING = /^(|NA|#?N\/A|<NA>|nan|NaN|null|NULL|None)$/;
const UNSEEN = /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g;

const withoutPadding = (texts: readonly string[] = []): string[] => texts.filter((text) => !PADDING.test(text.trim()));

function missing(record: InputRecord, field: string, advice: string): SumscopeError {
  const fields = Object.keys(record).join(", ") || "none";
  return new SumscopeError(`The record has no ${field} (it has: ${fields}). ${advice}`);
}

export function summaryOf(record: InputRecord): string {
  if (record.summary !== undefined) return record.summary;
  throw missing(record, '"summary" field', `Name its column with ${option("fields", { summary: "COLUMN" })}.`);
}

/** `references` without their padding, or else the single `reference`. If all are empty they stay, and score 0. */
export function findReferences({ reference, references }: InputRecord): string[] | undefined {
  const given = [references ?? [], reference === undefined ? [] : [reference]];
  return [...given.map(withoutPadding), ...given].find(({ length }) => length > 0);
}

/** `keyFacts`, or the columns of a usual name for them. One text holds a list as a cell does, or a fact on each line. */
export function findKeyFacts(record: InputRecord): string[] | undefined {
  const facts = keyFactColumns(Object.keys(record)).flatMap((column) => {
    const value = record[column] ?? [];
    const listed = typeof value === "string" ? listedTexts(value) : value;
    if (typeof listed === "string") return listed.split(/[\r\n]+/);
    if (isTextList(listed)) return listed.map((fact) => fact ?? "");
    // Under another name, a number may well be a score or a count.
    if (column !== "keyFacts") return [];
    throw new SumscopeError('The field "keyFacts" must be a list of strings.');
  });
  const stated = withoutPadding(facts);
  return stated.length > 0 ? stated : undefined;
}

/** The paths of the texts of several words that were read as no field. Any of them may be the summary. */
export function unreadTexts(record: InputRecord): string[] {
  const read = [...FIELDS, ...keyFactColumns(Object.keys(record))];
  const copies: unknown[] = read.flatMap((field) => record[field]);
  // Chinese, Japanese and Thai put no spaces between their words.
  const isProse = (text: unknown): boolean =>
    typeof text === "string" && !copies.includes(text) && /\p{L}\S{0,3} \S{0,9}\p{L}|\p{Lo}{6}/u.test(text);
  function pathsIn(value: unknown, path: string): string[] {
    if (isTextList(value)) return value.some(isProse) ? [path] : [];
    if (typeof value !== "object" || value === null) return isProse(value) ? [path] : [];
    return Object.entries(value).flatMap(([key, child]) => pathsIn(child, `${path}.${key}`));
  }
  return Object.entries(record).flatMap(([column, value]) => (read.includes(column) ? [] : pathsIn(value, column)));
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

/** With the blank ones among them, which the tools that a profile names count. */
export function countedReferencesOf(record: InputRecord): string[] {
  const stated = referencesOf(record);
  const given = record.references ?? [];
  return given.includes(stated[0]) ? given.filter((text) => !text.trim() || stated.includes(text)) : stated;
}

export function priorReferencesOf(record: InputRecord): string[] {
  const references = findReferences({ references: record.priorReferences });
  if (references) return references;
  throw missing(record, '"priorReferences"', "List the references of the topic's earlier documents there.");
}

/** A name as a reader sees it, so that stray spaces, or another way to encode an accent, make no other name of it. */
export function plainLabel(label: string | number): string {
  return String(label).replace(UNSEEN, "").replace(/\s+/g, " ").trim().normalize();
}

export function findLabel(record: InputRecord, field: "system" | "topic"): string | undefined {
  const label = record[field];
  return label === undefined ? undefined : plainLabel(label);
}

export function labelOf(record: InputRecord, field: "system" | "topic"): string {
  const label = findLabel(record, field);
  if (label !== undefined) return label;
  const advice = { system: "Name the summarizer there.", topic: "Give summaries of the same source the same topic." };
  throw missing(record, `"${field}" field`, advice[field]);
}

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

/** Ids are often those of the sources, which all systems share. */
export function withSystem(label: string, result: object): string {
  const system = findLabel(result as InputRecord, "system");
  return system === undefined ? label : `${label} (${system})`;
}
