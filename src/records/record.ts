// A record, and the texts and labels that commands take from it.
import { option, SumscopeError } from "../errors.ts";
import type { Span } from "../text/span.ts";
import { numberAdvice, structuredCell } from "./cells.ts";
import { FIELDS, keyFactColumns, LABEL_FIELDS, plainName } from "./columns.ts";
import { joinDocuments } from "./documents.ts";
import { LIMITS } from "./limits.ts";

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

/** A record with a source, and perhaps a summary of it. */
export type Sourced = { source: Texts; summary?: Texts };

/** A path, "-" for stdin, or the records themselves. */
export type Input = string | Iterable<object> | AsyncIterable<object>;

const isText = (value: unknown): boolean => typeof value === "string";
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A data frame pads a short list with nulls. */
export const isTextList = (value: unknown): value is (string | null)[] =>
  Array.isArray(value) && value.every((item) => item === null || isText(item));

const KINDS: [fields: string[], expected: string, accepts: (value: unknown) => boolean][] = [
  [LABEL_FIELDS, "a string or a number", (value) => isText(value) || typeof value === "number"],
  [["source", "summary", "reference"], "a string", isText],
  [["references", "priorReferences"], "a list of strings", isTextList],
  [["human"], 'an object of numbers, such as {"relevance": 4}', isObject],
];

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
  for (const [fields, expected, accepts] of KINDS) {
    for (const field of fields) {
      if (record[field] === null) delete record[field];
      if (record[field] === undefined || accepts(record[field])) continue;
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
    const advice = `with ${option("fields", { source: "COLUMN" })}, or its file with ${option("join")}.`;
    throw missing(record, '"source" field', `Name the article's column ${advice}`);
  }
  if (!record.source.trim()) throw new SumscopeError("The source is empty. Give the text of an article.");
  return record.source;
}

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

export function referencesOf(record: InputRecord): string[] {
  const references = findReferences(record);
  if (references) return references;
  const advice = `${option("fields", { reference: "COLUMN" })}, or its file with ${option("with", { reference: "FILE" })}.`;
  throw missing(record, "reference", `Name its column with ${advice}`);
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

/** The texts that a cell lists, or else the cell. "[]" is an empty list, but "[None]" is what someone wrote. */
export function listedTexts(cell: string): string | (string | null)[] {
  const list = structuredCell(cell);
  return isTextList(list) && (list.length === 0 || list.some((text) => text !== null)) ? list : cell;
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

/** Ids are often those of the sources, which all systems share. */
export function withSystem(label: string, result: object): string {
  const system = findLabel(result as InputRecord, "system");
  return system === undefined ? label : `${label} (${system})`;
}

const SPEAKER = ["speaker", "speakername", "name", "author", "role", "from"];
const WORDS = ["content", "text", "utterance", "message", "value"];

function partOf(turn: unknown, names: string[]): unknown {
  const fields = typeof turn === "object" && turn !== null ? Object.entries(turn) : [];
  return names.map((name) => fields.find(([key]) => plainName(key) === name)?.[1]).find((part) => part != null);
}

/** A transcript may be given as a list of turns, such as `{ speaker, content }`. */
export const isTurn = (turn: unknown): boolean =>
  /^(string|number)$/.test(typeof partOf(turn, SPEAKER)) && typeof partOf(turn, WORDS) === "string";

export const isTurnList = (value: unknown): value is object[] =>
  Array.isArray(value) && value.length > 0 && value.every(isTurn);

/** A line for each turn, which opens with its speaker as in any transcript. */
function joinTurns(turns: readonly object[]): string {
  const lineOf = (turn: object): string => {
    const speaker = partOf(turn, SPEAKER);
    const name = typeof speaker === "number" ? `Speaker ${speaker}` : speaker;
    return `${name}: ${partOf(turn, WORDS)}`.replace(/\s+/g, " ").trim();
  };
  return turns.map(lineOf).join("\n");
}
