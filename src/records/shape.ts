// Turns a row, with whatever columns it has, into a record.

import { option, SumscopeError } from "../errors.ts";
import { type Observer, warn, warnerOf } from "../observer.ts";
import { groupBy, mean } from "../stats/describe.ts";
import { findSentenceMarkers } from "../text/markers.ts";
import { splitSentences } from "../text/sentences.ts";
import { isAmbiguous, type Notation, numberAdvice, parseNumber, plainCell, structuredCell } from "./cells.ts";
import {
  type ColumnOptions,
  type ColumnPlan,
  LABEL_FIELDS,
  type Move,
  namedColumns,
  plainName,
  planColumns,
} from "./columns.ts";
import { valueAt } from "./fields.ts";
import type { Row } from "./formats/format.ts";
import { checkNesting } from "./limits.ts";
import { checkIsRecord } from "./misreadings.ts";
import { toolOf } from "./other-tools.ts";
import { findReferences, type InputRecord, isObject, isTextList, isTurnList, listedTexts, toRecord } from "./record.ts";

/** Rows of JSON may each have their own columns. This many sets are remembered, and fewer are spoken of. */
const [PLANS_KEPT, PLANS_TOLD] = [1000, 5];

export function createShape(name: string, options: ColumnOptions & Observer): (row: Row) => InputRecord {
  const plans = new Map<string, ColumnPlan>();
  const told = new Set<string>();
  function tell(message: string, say = options.onNote): void {
    if (told.size >= PLANS_TOLD || told.has(message)) return;
    told.add(message);
    say?.(message);
  }
  let toldOfNumber = false;

  const named = [...Object.keys(options.fields ?? {}), ...namedColumns(options)];
  const tools = new Map<string, ReturnType<typeof toolOf>>();
  function withOwnNames(row: Record<string, unknown>): Record<string, unknown> {
    const key = Object.keys(row).join("\0");
    const tool = tools.has(key) ? tools.get(key) : toolOf(Object.keys(row), named);
    if (tools.size < PLANS_KEPT) tools.set(key, tool);
    if (tool) tell(`${name}: reading it as a file of ${tool.name}.`);
    return tool?.read(row) ?? row;
  }

  return ({ where, value, cells }) => {
    if (!isObject(value)) return toRecord(value);
    checkNesting(value);
    const row = options.asIs ? value : withOwnNames(value);
    const columns = Object.keys(row);
    const key = columns.join("\0");
    const known = plans.get(key);
    const plan = known ?? planColumns(columns, options);
    if (!known && plans.size < PLANS_KEPT) plans.set(key, plan);

    const moves = plan.moves.filter(
      ({ column, to, guessed }) => !guessed || suits(row[column], to, options, cells?.(column)),
    );
    if (!known) {
      for (const doubt of plan.doubts) tell(`${name}: ${doubt}`, warnerOf(options));
      const shown = moves.filter(({ to }) => !/^(scores|features|nouveau|predictions)\./.test(to));
      if (shown.some(({ column, to }) => cells?.(column) || column !== to)) {
        const readings = shown.map(({ column, to }) => `"${column}" as ${to.replace("[]", "")}`);
        tell(`${name}: reading ${readings.join(", ")}.`);
      }
    }
    const asItIs = !cells && moves.every(({ column, to }) => column === to && isPlain(row[column], to));
    const fields = asItIs ? row : moveColumns(row, moves, cells);
    if (!columns.some((column) => cells?.(column))) return toRecord(fields);

    checkIsRecord(Object.values(row), fields);
    const unread = (column: string): boolean =>
      cells?.(column) !== undefined && !moves.some((move) => move.column === column);
    const unclear = toldOfNumber ? undefined : columns.find((column) => isAmbiguous(fields[column]) && unread(column));
    if (unclear !== undefined) warn(options, `${where}: "${unclear}" stays text, as ${numberAdvice(fields[unclear])}`);
    toldOfNumber ||= unclear !== undefined;
    return toRecord(fields);
  };
}

function isPlain(value: unknown, field: string): boolean {
  if (field !== "human") return value !== undefined && (typeof value === "string") !== /eferences$/.test(field);
  return isObject(value) && Object.values(value).every((score) => score === null || typeof score === "number");
}

function suits(value: unknown, to: string, { textField = "source" }: ColumnOptions, notation?: Notation): boolean {
  if (value === null || to.endsWith("Original")) return true;
  if (to.includes(".")) {
    if (typeof value !== "string") return !Number.isNaN(value);
    // A number that could be two is taken, so that it is refused and not passed over.
    const score = scoreOf((notation && to.startsWith("human.") && structuredCell(value)) || value, notation);
    return score === null || typeof score === "number" || (to.startsWith("human.") && isAmbiguous(value));
  }
  if (LABEL_FIELDS.includes(to)) return typeof value === "string" || typeof value === "number";
  // A command that works on the summary passes an "article" that is a list through as it came.
  if (isTextList(value) && value.length > 0 && (to === "summary" || to === textField)) return true;
  if (to === "source" && isTurnList(value)) return true;
  return typeof value === "string" || (/eferences?$/.test(to) && Array.isArray(value));
}

type Fields = Record<string, unknown>;

const STRUCTURED = ["alignment", "focus", "summaryTokens"];

/** Puts each of a row's values in its field, as the type that the field has. */
function moveColumns(row: Fields, moves: readonly Move[], cells: Row["cells"]): Fields {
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
