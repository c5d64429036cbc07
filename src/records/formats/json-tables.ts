// One JSON object that holds a whole table, as pandas and `Dataset.to_dict` write them.

import { option } from "../../errors.ts";
import { isUsualName, isUsualScore, TEXT_FIELDS, usualField } from "../columns.ts";
import { valueAt } from "../fields.ts";
import { casesIn, toolOf } from "../other-tools.ts";
import { isObject } from "../record.ts";
import type { Row, TextInput } from "./format.ts";

type Fields = Record<string, unknown>;

const STRING = /"([^"\\]*(?:\\.[^"\\]*)*)"(\s*:)?/gs;

/**
 * Takes a file's outermost values in turn, each with its text, and gives its rows. A value that could be a table is held
 * back until it is known to be the file's only one. Where others follow it is a record, unless `several` tables may
 * stand one after another and it cannot be read as a record.
 */
export function findTables(
  { name, columns, isJsonLines, onNote }: TextInput,
  several: boolean,
): { add(row: Row, text: string): Row[]; end(): Row[] } {
  let held: { alone(): Row[]; amongOthers: Row[] } | undefined;
  let count = 0;
  return {
    add(row, text) {
      const earlier = held?.amongOthers ?? [];
      held = undefined;
      const isFirst = ++count === 1;
      const { value, where } = row;
      const records = (isFirst || several) && isObject(value) ? recordsIn(value, text, columns) : undefined;
      const byLists =
        records && isObject(value) && Object.values(value).every(Array.isArray) && hasKnown(value, columns);
      if (!records || (byLists && isJsonLines)) return [...earlier, row];

      const rows = records.map((each, i) => ({ where: `${where}, item ${i + 1}`, value: each }));
      const amongOthers = several && !byLists ? rows : [row];
      if (!isFirst) return [...earlier, ...amongOthers];
      const advice = `If it is one record, add ${option("inputFormat", "jsonl")}.`;
      const alone = (): Row[] => {
        if (byLists) onNote?.(`${name}: reading its lists as the columns of ${rows.length} records. ${advice}`);
        return rows;
      };
      held = { alone, amongOthers };
      return [];
    },
    end() {
      const rows = held?.alone() ?? [];
      held = undefined;
      return rows;
    },
  };
}

const isKnown = (column: string, named: readonly string[]): boolean =>
  isUsualName(column) || named.some((name) => name === column || name.startsWith(`${column}.`));

const hasKnown = (fields: object, named: readonly string[]): boolean =>
  Object.keys(fields).some((column) => isKnown(column, named));

/** The records under one key, in pandas' "split" or "index" form, or by column. */
function recordsIn(value: Fields, text: string, named: readonly string[]): unknown[] | undefined {
  const cases = casesIn(value);
  if (cases) return cases;
  const { columns, data } = value;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return data.map((cells) => Object.fromEntries(columns.map((column, i) => [String(column), cells[i] ?? null])));
  }
  // A path that leads to a text or a number is a path within one record.
  if (named.some((path) => ["string", "number"].includes(typeof valueAt(value, path)))) return undefined;

  const inner = Object.values(value);
  const known = (keys: string[]): number => keys.filter((key) => isKnown(key, named) || isUsualScore(key)).length;
  if (inner.length > 0 && inner.every(isObject)) {
    const [first, second = first] = inner.map((each) => Object.keys(each));
    // A system may be named "human" or "reference", but a column of references holds no numbers.
    const mayBeColumn = (key: string): boolean =>
      key !== "human" &&
      !(TEXT_FIELDS.includes(usualField(key)) && Object.values(value[key] as Fields).some(Number.isFinite));
    const isIndex = known(first) > known(Object.keys(value).filter(mayBeColumn));
    if (isIndex && first.some((key) => second.includes(key))) return byIndex(value as Record<string, Fields>, text);
  }
  if (known(Object.keys(value)) > 0 || toolOf(Object.keys(value), [])) {
    const records = byColumn(value);
    if (records || hasKnown(value, named)) return records;
  }
  const lists = inner.filter((each): each is Fields[] => Array.isArray(each) && isObject(each[0]));
  return lists.length === 1 && hasKnown(lists[0][0], named) ? lists[0] : undefined;
}

function byIndex(table: Record<string, Fields>, text: string): Fields[] {
  // JavaScript sorts the keys that are whole numbers, and a shuffled frame's rows must stay in the file's order.
  const written = Array.from(text.matchAll(STRING), ([, key, colon]) => (colon ? key : ""));
  const keys = [...new Set([...written.filter((key) => key && Object.hasOwn(table, key)), ...Object.keys(table)])];
  return withIndex(
    keys,
    keys.map((key) => table[key]),
  );
}

function byColumn(table: Fields): Fields[] | undefined {
  const entries = Object.entries(table);
  const keysOf = (column: unknown): string[] => (typeof column === "object" && column ? Object.keys(column) : []);
  const keys = keysOf(entries[0][1]);
  if (keys.length === 0 || entries.some(([, column]) => `${keysOf(column)}` !== `${keys}`)) return undefined;
  const records = keys.map((key) =>
    Object.fromEntries(entries.map(([name, column]) => [name, (column as Fields)[key]])),
  );
  if (/^\d+$/.test(keys[0])) return records;
  // A record's "human" and "scores" may have the same keys too.
  return "human" in table && !entries.some(([name]) => name !== "human" && isUsualName(name))
    ? undefined
    : withIndex(keys, records);
}

/** An index that does more than count the rows is their `id`, or their `index` where they have an id. */
function withIndex(keys: readonly string[], records: Fields[]): Fields[] {
  if (keys.every((key, i) => key === String(i))) return records;
  return records.map((record, i) => ({ ["id" in record ? "index" : "id"]: keys[i], ...record }));
}
