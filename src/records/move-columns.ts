// Puts each of a row's values in its field, as the type that the field has.

import { option, SumscopeError } from "../errors.ts";
import { groupBy, mean } from "../stats/describe.ts";
import { findSentenceMarkers } from "../text/markers.ts";
import { splitSentences } from "../text/sentences.ts";
import { type Notation, parseNumber, plainCell, structuredCell } from "./cells.ts";
import { LABEL_FIELDS, type Move, plainName } from "./columns.ts";
import { valueAt } from "./fields.ts";
import type { Row } from "./formats/format.ts";
import { findReferences, isObject, isTextList, isTurnList, listedTexts } from "./record.ts";

type Fields = Record<string, unknown>;

const STRUCTURED = ["alignment", "focus", "summaryTokens"];

export function moveColumns(row: Fields, moves: readonly Move[], cells: Row["cells"]): Fields {
  const absent = moves.find(({ column }) => valueAt(row, column) === undefined);
  if (absent) {
    throw new SumscopeError(
      `There is no column "${absent.column}" for ${option("fields")} (there are: ${Object.keys(row).join(", ")}).`,
    );
  }
  // Without a prototype, so that a column named __proto__ is a column like any other.
  const record: Fields = Object.create(null);
  for (const [column, value] of Object.entries(row)) {
    const own = moves.filter((move) => move.column === column);
    const notation = cells?.(column);
    for (const move of own) place(record, move, value, notation);
    if (own.length > 0 || column in record) continue;
    const isCell = notation && typeof value === "string";
    record[column] = isCell
      ? (STRUCTURED.includes(column) && structuredCell(value)) || plainCell(value, notation)
      : value;
  }
  for (const move of moves.filter(({ column }) => !Object.hasOwn(row, column))) {
    place(record, move, valueAt(row, move.column));
  }
  const listed = moves.find(({ to }) => to === "reference");
  if (listed && Array.isArray(record.reference)) settleReferenceList(record, listed);
  // A table's "reference" beside its "reference2" is the first of them.
  if (moves.some(({ to }) => to === "references[]") && record.reference) {
    record.references = [record.reference, ...((record.references as unknown[]) ?? [])];
    delete record.reference;
  }
  return record;
}

/** `notation` is given for a table's cell. */
function place(record: Fields, { column, to }: Move, raw: unknown, notation?: Notation): void {
  const cell = notation && typeof raw === "string" ? raw : undefined;
  const structured = (): unknown => (cell && structuredCell(cell)) || raw;
  const texts = (): unknown => (cell ? listedTexts(cell) : raw);

  if (to.endsWith("[]")) {
    const list = to.slice(0, -2);
    if (raw !== "" && raw !== null) record[list] = [...[record[list] ?? []].flat(), raw];
  } else if (/^human(\.|$)/.test(to)) {
    if (to === "human" && (raw === null || raw === "")) return;
    for (const [name, score] of humanScores(to.slice("human.".length), column, structured(), notation)) {
      setPath(record, ["human", name], scoreOf(score, notation));
    }
  } else if (to.includes(".")) {
    const number = typeof raw === "string" ? parseNumber(raw, notation) : undefined;
    setPath(record, to.split("."), number === undefined ? raw : number);
  } else if (/eferences?$/.test(to)) {
    const given = texts();
    record[to] = to === "reference" || typeof given !== "string" ? given : [given].filter(Boolean);
  } else if (to === "source" && isTurnList(structured())) record[to] = structured();
  else if (["source", "summary", "keyFacts"].includes(to)) record[to] = texts();
  else if (STRUCTURED.includes(to)) record[to] = structured();
  else record[to] = LABEL_FIELDS.includes(to) && cell === "" ? null : raw;
}

/** The scores in a column, by name. Where one score's `name` is asked of a column with several, it picks or heads them. */
function humanScores(name: string, column: string, value: unknown, notation?: Notation): [string, unknown][] {
  const scores = namedScores(value, notation);
  if (!scores) return [[name || (column.toLowerCase() === "human" ? "score" : column), value]];
  if (Object.hasOwn(scores, name)) return [[name, scores[name]]];
  return Object.entries(scores).map(([each, score]) => [name ? `${name}.${each}` : each, score]);
}

function setPath(record: Fields, [key, ...rest]: string[], value: unknown): void {
  if (rest.length === 0) {
    record[key] = value;
    return;
  }
  const inner = Object.assign(Object.create(null), isObject(record[key]) ? record[key] : {});
  setPath(inner, rest, value);
  record[key] = { ...inner };
}

/** Numbers in an annotator's entry that say who it was or how long it took. */
const NO_SCORE =
  /^((annotator|annotation|worker|rater|judge|user|assignment|hit)?id|annotator|worker|rater|judge|user|timestamp)$/;

/** By name, the scores of an object, or of a list with one for each annotator. Undefined for one unnamed score. */
function namedScores(value: unknown, notation?: Notation): Record<string, unknown> | undefined {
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

/**
 * A column for one reference may hold a list: of its sentences, as in PubMed, which are joined, or of several references,
 * as in SciTLDR, which move to `references`.
 */
function settleReferenceList(record: Record<string, unknown>, { column, stated }: Move): void {
  const list = record.reference;
  const texts = (isTextList(list) && findReferences({ references: list.map((text) => text ?? "") })) || [];
  const longer = texts.filter((text) => splitSentences(text.replace(/<\/?\w>/g, "").trim()).length > 1);
  if (texts.length < 2 || 2 * longer.length >= texts.length || record.references) {
    record.references ??= list;
    delete record.reference;
    return;
  }
  const isMarked = texts.every((text) => findSentenceMarkers(text.trim())[0]?.start === 0);
  if (!stated && !isMarked && !Array.isArray(record.summary)) {
    throw new SumscopeError(
      `The list in "${column}" may be one reference's sentences, or several references. For the first add ` +
        `${option("fields", { reference: column })}, and for the second ${option("fields", { references: column })}.`,
    );
  }
  record.reference = texts.join("\n");
}
