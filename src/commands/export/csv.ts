import { Spool, type Spooled } from "../../runs/spool.ts";
import { type Cell, csvRow } from "../../text/csv-row.ts";
import { rowMaker } from "./rows.ts";

/** The lines of a CSV file. Rows wait in a temporary file until every column is known. */
export async function* csvLines(
  results: AsyncIterable<object> | Iterable<object>,
  kind?: string,
): AsyncGenerator<string> {
  const rowsOf = await rowMaker(kind);
  const spool = new Spool();
  try {
    const columns = new Set<string>();
    const spooled: Spooled[] = [];
    for await (const result of results) {
      const rows = rowsOf(result, spooled.length + 1);
      for (const row of rows) for (const column of Object.keys(row)) columns.add(column);
      spooled.push(spool.add(JSON.stringify(rows)));
    }
    if (columns.size > 0) yield csvRow([...columns]);
    for (const rows of spooled) {
      for (const row of JSON.parse(spool.read(rows))) {
        const cells = new Map(Object.entries(row));
        yield csvRow([...columns].map((column) => cellOf(cells.get(column))));
      }
    }
  } finally {
    spool.close();
  }
}

const cellOf = (value: unknown): Cell => (typeof value === "object" && value ? JSON.stringify(value) : (value as Cell));
