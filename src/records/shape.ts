// Turns a row, with whatever columns it has, into a record.
import { option, SumscopeError } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import { listedTexts, plainCell, structuredCell } from "./cells.ts";
import { type ColumnOptions, type ColumnPlan, type Move, planColumns } from "./columns.ts";
import { valueAt } from "./fields.ts";
import { checkNesting } from "./limits.ts";
import { type DecimalMark, parseNumber } from "./numbers.ts";
import { type InputRecord, isObject, isTextList, toRecord } from "./record.ts";

type Fields = Record<string, unknown>;

/** Rows of JSON may each have their own columns. This many sets are remembered, and fewer are spoken of. */
const [PLANS_KEPT, PLANS_TOLD] = [1000, 5];
const LABELS = ["id", "system", "topic"];
const STRUCTURED = ["alignment", "focus", "summaryTokens"];

/** `decimal` is given for a table's row, whose values are all text. */
export type Shape = (row: unknown, decimal?: DecimalMark) => InputRecord;

export function createShape(name: string, options: ColumnOptions & Observer): Shape {
  const plans = new Map<string, ColumnPlan>();
  const told = new Set<string>();
  function tell(message: string, say: (message: string) => void): void {
    if (told.size >= PLANS_TOLD || told.has(message)) return;
    told.add(message);
    say(message);
  }

  return (row, decimal) => {
    if (!isObject(row)) return toRecord(row);
    checkNesting(row);
    const columns = Object.keys(row);
    const key = columns.join("\0");
    const known = plans.get(key);
    const plan = known ?? planColumns(columns, options);
    if (!known && plans.size < PLANS_KEPT) plans.set(key, plan);

    const moves = plan.moves.filter((move) => !move.guessed || suits(row[move.column], move.to, options, decimal));
    if (!known) {
      for (const doubt of plan.doubts) tell(`${name}: ${doubt}`, (message) => warn(options, message));
      const shown = moves.filter(({ to }) => !/^(scores|features|nouveau|predictions)\./.test(to));
      if (shown.some(({ column, to }) => decimal || column !== to)) {
        const readings = shown.map(({ column, to }) => `"${column}" as ${to.replace("[]", "")}`);
        tell(`${name}: reading ${readings.join(", ")}.`, (message) => options.onNote?.(message));
      }
    }
    const asItIs = !decimal && moves.every(({ column, to }) => column === to && isPlain(row[column], to));
    const fields = asItIs ? row : moved(row, moves, decimal);
    if (decimal && isSummaryRow(fields)) {
      throw new SumscopeError("This row has no text, and looks like a row of totals or units. Remove it.");
    }
    return toRecord(fields);
  };
}

/** Such a row would pass for a record with empty texts, and score 0. */
function isSummaryRow(fields: Fields): boolean {
  const valuesOf = (names: string[]): unknown[] => names.filter((name) => name in fields).map((name) => fields[name]);
  const [texts, labels] = [valuesOf(["source", "summary", "reference", "references"]), valuesOf(LABELS)];
  if (texts.length === 0 || texts.flat().some(Boolean)) return false;
  const isTotal = (cell: unknown): boolean => /^\s*((grand )?totals?|sum|mean|average)\s*$/i.test(String(cell));
  return Object.values(fields).some(isTotal) || (labels.length > 0 && !labels.some(Boolean));
}

function isPlain(value: unknown, field: string): boolean {
  if (field === "human") return isObject(value) && !Object.values(value).some((score) => typeof score === "string");
  return value !== undefined && (typeof value === "string") !== /eferences$/.test(field);
}

function suits(value: unknown, to: string, { textField = "source" }: ColumnOptions, decimal?: DecimalMark): boolean {
  if (value === null || to.endsWith("Original")) return true;
  if (to.includes("."))
    return typeof value === "string" ? parseNumber(value, decimal) !== undefined : !Number.isNaN(value);
  if (LABELS.includes(to)) return typeof value === "string" || typeof value === "number";
  // A command that works on the summary passes an "article" that is a list through as it came.
  if (isTextList(value) && value.length > 0 && (to === "summary" || to === textField)) return true;
  return typeof value === "string" || (/eferences?$/.test(to) && Array.isArray(value));
}

function moved(row: Fields, moves: readonly Move[], decimal?: DecimalMark): Fields {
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
    for (const { to } of own) place(record, to, value, column, decimal);
    if (own.length > 0 || column in record) continue;
    const cell = decimal && typeof value === "string";
    record[column] = cell ? (STRUCTURED.includes(column) && structuredCell(value)) || plainCell(value, decimal) : value;
  }
  for (const { column, to } of moves.filter((move) => !Object.hasOwn(row, move.column))) {
    place(record, to, valueAt(row, column), column, decimal);
  }
  // A table's "reference" beside its "reference2" is the first of them.
  if (moves.some(({ to }) => to === "references[]") && record.reference) {
    record.references = [record.reference, ...((record.references as unknown[]) ?? [])];
    delete record.reference;
  }
  return record;
}

function place(record: Fields, to: string, raw: unknown, column: string, decimal?: DecimalMark): void {
  const cell = decimal && typeof raw === "string" ? raw : undefined;
  const structured = (): unknown => (cell && structuredCell(cell)) || raw;
  const texts = (): unknown => (cell ? listedTexts(cell) : raw);
  const number = (value: unknown): unknown => {
    const parsed = typeof value === "string" ? parseNumber(value, decimal) : undefined;
    return parsed === undefined ? value : parsed;
  };

  if (to.endsWith("[]")) {
    const list = to.slice(0, -2);
    if (raw !== "" && raw !== null) record[list] = [...[record[list] ?? []].flat(), raw];
  } else if (to === "human") {
    const scores = structured();
    const entries = isObject(scores) ? Object.entries(scores) : [[plainScoreName(column), scores] as const];
    if (raw !== null && raw !== "")
      for (const [name, score] of entries) setPath(record, ["human", name], number(score));
  } else if (to.includes(".")) {
    setPath(record, to.startsWith("human.") ? ["human", to.slice("human.".length)] : to.split("."), number(raw));
  } else if (/eferences?$/.test(to)) {
    const given = texts();
    if (Array.isArray(given)) record[to === "reference" ? "references" : to] ??= given;
    else record[to] = to === "reference" || typeof given !== "string" ? given : [given].filter(Boolean);
  } else if (["source", "summary", "keyFacts"].includes(to)) record[to] = texts();
  else if (STRUCTURED.includes(to)) record[to] = structured();
  else record[to] = LABELS.includes(to) && cell === "" ? null : raw;
}

function plainScoreName(column: string): string {
  return column.toLowerCase() === "human" ? "score" : column;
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
