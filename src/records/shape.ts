// Turns a row, with whatever columns it has, into a record.

import { type Observer, warn, warnerOf } from "../observer.ts";
import { isAmbiguous, type Notation, numberAdvice, structuredCell } from "./cells.ts";
import { type ColumnOptions, type ColumnPlan, LABEL_FIELDS, namedColumns, planColumns } from "./columns.ts";
import type { Row } from "./formats/format.ts";
import { checkNesting } from "./limits.ts";
import { checkIsRecord } from "./misreadings.ts";
import { moveColumns, scoreOf } from "./move-columns.ts";
import { toolOf } from "./other-tools.ts";
import { type InputRecord, isObject, isTextList, isTurnList, toRecord } from "./record.ts";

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
