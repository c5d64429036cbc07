// Adds to each row the columns of another file's row with the same id.
import { isDeepStrictEqual } from "node:util";
import { attempt, failAt, option, SumscopeError } from "../errors.ts";
import type { Warn } from "../observer.ts";
import type { Chunks } from "./bytes.ts";
import { withoutPointZero } from "./cells.ts";
import { type ColumnOptions, namedColumns, planColumns, TEXT_FIELDS, usualField } from "./columns.ts";
import { valueAt } from "./fields.ts";
import type { Row } from "./formats/format.ts";
import { isObject, plainLabel } from "./record.ts";

type Fields = Record<string, unknown>;
type Match = Row & { value: Fields; idColumn: string };

const IDS_NAMED = 10;

/** Joins the rows of an input, and at their end tells of all that did not fit. */
export type Join = (rows: Chunks<Row[]>, warn: Warn, unread: Warn) => Chunks<Row[]>;

/** Holds the other file in memory. A bad row in it stops everything, since it could be any record's match. */
export async function openJoin(name: string, others: Chunks<Row[]>, options: ColumnOptions): Promise<Join> {
  const byId = new Map<string, Match[]>();
  for await (const rows of others) {
    for (const row of rows) {
      const { value, error } = attempt(() => identify(row.value, options));
      if (row.error || error) failAt(row.where, row.error ?? error);
      const matches = byId.get(value.id) ?? [];
      matches.push({ ...row, value: row.value as Fields, idColumn: value.column });
      byId.set(value.id, matches);
    }
  }

  return async function* (input, warn, unread) {
    const [unmatched, doubled, renamed] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const unused = new Set(byId.keys());
    function matchOf(row: Row): Match {
      const { id } = identify(row.value, options);
      const [match, second] = byId.get(id) ?? [];
      unused.delete(id);
      if (match && !second) return match;
      (match ? doubled : unmatched).add(id);
      throw new SumscopeError(
        match
          ? `The id "${id}" has more than one match (${match.where}, and ${second.where}). Keep one of them.`
          : `The id "${id}" has no match in ${name}. Add its row there, or remove this record.`,
      );
    }
    function joined(row: Row): Row {
      if (row.error) return row;
      const { value, error } = attempt(() => merged(row, matchOf(row), options, renamed));
      return error ? { ...row, error } : value;
    }

    for await (const rows of input) yield rows.map(joined);
    if (unmatched.size > 0) warn(`${unmatched.size} id(s) have no match in ${name}: ${some(unmatched)}.`);
    if (doubled.size > 0) warn(`${doubled.size} id(s) have more than one match in ${name}: ${some(doubled)}.`);
    if (unused.size > 0) unread(`${unused.size} id(s) of ${name} match no record: ${some(unused)}.`);
    if (renamed.size > 0)
      warn(`Where a column of ${name} differs from the record's own, it is kept as: ${some(renamed)}.`);
  };
}

const some = (names: Set<string>): string =>
  [...names].slice(0, IDS_NAMED).join(", ") + (names.size > IDS_NAMED ? `, and ${names.size - IDS_NAMED} more` : "");

/** The column that is named as the id need be in only one of the files, if the other has a plain `id`. */
function identify(value: unknown, { fields: { id: named } = {} }: ColumnOptions): { id: string; column: string } {
  const columns = isObject(value) ? Object.keys(value) : [];
  const choices: ColumnOptions[] = named === undefined ? [{}] : [{ fields: { id: named } }, {}];
  const moves = choices.flatMap((choice) => planColumns(columns, choice).moves);
  for (const { column } of moves.filter(({ to }) => to === "id")) {
    const id = valueAt(value, column);
    if (typeof id === "number" || (typeof id === "string" && id.trim())) {
      return { id: withoutPointZero(plainLabel(id)), column };
    }
  }
  throw new SumscopeError(
    `There is no id to join by (the columns are: ${columns.join(", ") || "none"}). ` +
      `Fill it in, or name its column with ${option("fields", { id: "COLUMN" })}.`,
  );
}

/** A column that both rows fill differently keeps the first's value, and the other's becomes, say, `joinedSummary`. */
function merged(row: Row, match: Match, options: ColumnOptions, renamed: Set<string>): Row {
  const own = row.value as Fields;
  const named = namedColumns(options);
  const added = new Map<string, string>();
  const combined: [string, unknown][] = [];
  for (const [column, theirs] of Object.entries(match.value)) {
    const ours = Object.hasOwn(own, column) ? own[column] : undefined;
    const other = joinedName(column, own);
    if (named.includes(other)) added.set(other, column);
    else if (ours === undefined || (isBlank(ours) && !isBlank(theirs))) {
      const repeatsId = column === match.idColumn && !named.includes(column);
      if (!repeatsId) added.set(column, column);
    } else if (column === match.idColumn || isBlank(theirs) || isSame(ours, theirs)) continue;
    else if (isObject(ours) && isObject(theirs) && agree(ours, theirs)) combined.push([column, { ...ours, ...theirs }]);
    else {
      const field = usualField(column);
      if (TEXT_FIELDS.includes(field) && !named.includes(column)) {
        throw new SumscopeError(
          `"${column}" differs from that in ${match.where}. Choose with ${option("fields", { [field]: other })} ` +
            `for the joined file's, or ${option("fields", { [field]: column })} for the record's own.`,
        );
      }
      added.set(other, column);
      renamed.add(other);
    }
  }
  const taken = [...added].map(([name, column]) => [name, match.value[column]]);
  return {
    where: row.where,
    value: { ...own, ...Object.fromEntries([...taken, ...combined]) },
    cells(name) {
      const column = added.get(name);
      return column === undefined ? row.cells?.(name) : match.cells?.(column);
    },
  };
}

/** An earlier join may have taken `joinedScore`, and then it is `joinedScore2`. */
function joinedName(column: string, own: Fields): string {
  const stem = `joined${column.charAt(0).toUpperCase()}${column.slice(1)}`;
  let name = stem;
  for (let count = 2; Object.hasOwn(own, name); count++) name = `${stem}${count}`;
  return name;
}

const isBlank = (value: unknown): boolean => value === null || value === "";

/** A table's "4" is JSON's 4. */
const isSame = (a: unknown, b: unknown): boolean =>
  typeof a === "object" || typeof b === "object" ? isDeepStrictEqual(a, b) : String(a) === String(b);

const agree = (a: Fields, b: Fields): boolean =>
  Object.keys(b).every((key) => !Object.hasOwn(a, key) || isSame(a[key], b[key]));
