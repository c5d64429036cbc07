import { option, SumscopeError } from "../errors.ts";
import type { Span } from "../text/span.ts";
import { joinDocuments } from "./documents.ts";
import { LIMITS } from "./limits.ts";
import { numberAdvice } from "./numbers.ts";
import { isTurnList, joinTurns } from "./turns.ts";

/** A record as a program may give it. */
export interface GivenRecord {
  id?: string | number;
  source?: Texts;
  summary?: Texts;
  reference?: string;
  references?: string[];
  priorReferences?: string[];
  system?: string | number;
  topic?: string | number;
  human?: Record<string, number | null>;
  [field: string]: unknown;
}

/** What every command reads. Each needs only the fields that it uses, and passes the others through. */
export interface InputRecord extends GivenRecord {
  source?: string;
  summary?: string;
}

/** What a result gains where the source was a list. */
export type Joined<Fields> = Fields extends { source: readonly string[] }
  ? { source: string; documents: Span[] }
  : unknown;

/** A text, or its parts: a source's documents, or a summary's sentences. */
export type Texts = string | readonly string[];

interface Kind {
  expected: string;
  accepts(value: unknown): boolean;
}

const isText = (value: unknown): boolean => typeof value === "string";
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A data frame pads a short list with nulls. */
export const isTextList = (value: unknown): value is (string | null)[] =>
  Array.isArray(value) && value.every((item) => item === null || isText(item));

const TEXT: Kind = { expected: "a string", accepts: isText };
const TEXTS: Kind = { expected: "a list of strings", accepts: isTextList };
const LABEL: Kind = {
  expected: "a string or a number",
  accepts: (value) => isText(value) || typeof value === "number",
};
const RATINGS: Kind = {
  expected: 'an object of numbers, such as {"relevance": 4}',
  accepts: isObject,
};

const FIELDS: [string, Kind][] = Object.entries({
  id: LABEL,
  source: TEXT,
  summary: TEXT,
  reference: TEXT,
  references: TEXTS,
  priorReferences: TEXTS,
  system: LABEL,
  topic: LABEL,
  human: RATINGS,
});

/** Kept beside the records, which are saved and fingerprinted as they stand. */
const nullSummaries = new WeakSet<object>();

/** Whether a record from `toRecord` has no summary because its summary was `null`, and not for want of the column. */
export const summaryWasNull = (record: InputRecord): boolean => nullSummaries.has(record);

/**
 * Checks the types of the known fields, and joins a source or summary that is a list. A field that is `null` counts as
 * absent, as data frames write it.
 */
export function toRecord(value: unknown): InputRecord {
  if (!isObject(value)) throw new SumscopeError('A record must be a JSON object, such as {"source": "..."}.');
  const record: Record<string, unknown> = { ...withJoinedTexts(value) };
  if (value.summary === null || nullSummaries.has(value)) nullSummaries.add(record);
  for (const [name, score] of isObject(record.human) ? Object.entries(record.human) : []) {
    if (score === null || Number.isFinite(score)) continue;
    throw new SumscopeError(
      `The human score "${name}" must be a number, or empty if it is missing, but ${numberAdvice(score)}`,
    );
  }
  for (const [field, { expected, accepts }] of FIELDS) {
    if (record[field] === null) delete record[field];
    else if (record[field] !== undefined && !accepts(record[field])) {
      throw new SumscopeError(`The field "${field}" must be ${expected}.`);
    }
  }
  for (const field of ["references", "priorReferences"]) {
    const list = record[field];
    if (!isTextList(list)) continue;
    if (list.length > LIMITS.references) {
      throw new SumscopeError(
        `The record has ${list.length} references, and the most is ${LIMITS.references}. Keep fewer.`,
      );
    }
    record[field] = list.filter(isText);
  }
  return record;
}

/** The same record if neither its source nor its summary is a list. */
export function withJoinedTexts<Fields extends object>(record: Fields): Fields & InputRecord & Joined<Fields> {
  const { source, summary, documents } = record as GivenRecord;
  const joined = {
    ...(isTextList(source) && {
      ...joinDocuments(source.map((text) => text ?? "")),
      ...(documents !== undefined && { givenDocuments: documents }),
    }),
    ...(isTurnList(source) && { source: joinTurns(source), givenSource: source }),
    ...(isTextList(summary) && { summary: summary.filter(isText).join("\n") }),
  };
  return (Object.keys(joined).length > 0 ? { ...record, ...joined } : record) as Fields & InputRecord & Joined<Fields>;
}

/** The record's article, or an error that says why there is none. */
export function sourceOf(record: InputRecord): string {
  if (record.source === undefined) {
    const fields = Object.keys(record).join(", ") || "none";
    throw new SumscopeError(
      `The record has no "source" field (it has: ${fields}). ` +
        `Name the article's column with ${option("fields", { source: "COLUMN" })}, or its file with ${option("join")}.`,
    );
  }
  if (!record.source.trim()) throw new SumscopeError("The source is empty. Give the text of an article.");
  return record.source;
}
