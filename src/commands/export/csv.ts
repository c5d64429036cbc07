// Results as the rows of a flat table, by what their commands declare.
import { option, SumscopeError, UsageError } from "../../errors.ts";
import { type InputRecord, isObject } from "../../records/record.ts";
import type { Extent } from "../../runs/line-file.ts";
import { Spool } from "../../runs/spool.ts";
import { print, printable } from "../../terminal/output.ts";
import { type Cell, csvRow } from "../../text/csv-row.ts";
import type { FlatRow } from "../command.ts";
import { allCommands } from "../table.ts";

/** Prints the results that `produce` adds. Their rows wait in a temporary file until every column is known. */
export async function printCsv(produce: (add: (result: object) => void) => unknown, kind?: string): Promise<void> {
  const rowsOf = await rowMaker(kind);
  const printLine = (cells: Cell[]): Promise<void> =>
    print(process.stdout.isTTY ? printable(csvRow(cells)) : csvRow(cells));
  const [spool, columns, spooled] = [new Spool(), new Set<string>(), [] as Extent[]];
  try {
    await produce((result) => {
      const rows = rowsOf(result, spooled.length + 1);
      for (const row of rows) for (const column of Object.keys(row)) columns.add(column);
      spooled.push(spool.add(JSON.stringify(rows)));
    });
    if (columns.size > 0) await printLine([...columns]);
    for (const rows of spooled) {
      for (const row of JSON.parse(spool.read(rows))) {
        const cells = new Map(Object.entries<Cell>(row));
        await printLine([...columns].map((column) => cells.get(column)));
      }
    }
  } finally {
    spool.close();
  }
}

/** Not repeated on the row of each decision or word. */
const TEXTS = ["source", "summary", "givenSummary", "reference", "references", "priorReferences"];

/** Gives the rows of a result, which is at `place` in its input. Without a kind, each result gets its usual rows. */
export async function rowMaker(asked?: string): Promise<(result: object, place: number) => FlatRow[]> {
  const commands = await allCommands();
  const kinds = new Set(["summary", ...commands.flatMap(({ writes }) => Object.keys(writes?.rows ?? {}))]);
  if (asked !== undefined && !kinds.has(asked)) {
    throw new UsageError(`There are no rows of the kind "${asked}". Choose from: ${[...kinds].join(", ")}.`);
  }

  return (given, place) => {
    const result = given as InputRecord;
    const writers = commands.flatMap(({ writes }) => (writes?.isResult(result) ? writes : []));
    const lists = writers.flatMap(({ lists = [], fields }) => lists.filter((name) => fields?.[name]?.(result) ?? true));
    const without = (names: string[]): FlatRow =>
      flattened(Object.entries(result).filter(([name, value]) => value !== undefined && !names.includes(name)));
    const kind = asked ?? writers.findLast(({ usualRows }) => usualRows)?.usualRows ?? "summary";
    if (kind === "summary") {
      const totals = writers.flatMap(({ totals }) => Object.entries(totals?.(result as never) ?? {}));
      return [{ ...without(lists), ...flattened(totals) }];
    }

    const rowsOf = writers.findLast(({ rows }) => rows?.[kind])?.rows?.[kind];
    if (!rowsOf) {
      const makers = commands.filter(({ writes }) => writes?.rows?.[kind]).map(({ name }) => name);
      throw new SumscopeError(
        `Only the results of ${makers.join(" and ")} have a row for each ${kind}. Use ${option("rows", "summary")}.`,
      );
    }
    const shared = { result: place, ...without([...lists, ...TEXTS, `${kind}s`]) };
    return rowsOf(result as never).map((cells) => {
      const own = flattened(Object.entries(cells));
      // A field of the record that has a cell's name keeps its value under a longer one.
      const kept = Object.entries(shared).map(([name, value]) => [name in own ? `record.${name}` : name, value]);
      return { ...Object.fromEntries(kept), ...own };
    });
  };
}

/** Objects spread over columns with dotted names, and a list is one cell of JSON. */
function flattened(fields: [string, unknown][], prefix = ""): FlatRow {
  const entries = fields.flatMap(([name, value]) =>
    isObject(value)
      ? Object.entries(flattened(Object.entries(value), `${prefix}${name}.`))
      : [[prefix + name, Array.isArray(value) ? JSON.stringify(value) : value]],
  );
  return Object.fromEntries(entries);
}
