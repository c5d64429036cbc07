import { stringify } from "csv-stringify/sync";
import { Spool, type Spooled } from "../../runs/spool.ts";
import { rowMaker } from "./rows.ts";

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers are left as they are. */
const CELLS = { escape_formulas: true, quoted_match: /[\r\n]/, eof: false, cast: { boolean: String } };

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
    if (columns.size > 0) yield stringify([[...columns]], CELLS);
    for (const rows of spooled) {
      for (const row of JSON.parse(spool.read(rows))) {
        const cells = new Map(Object.entries(row));
        yield stringify([[...columns].map((column) => cells.get(column))], CELLS);
      }
    }
  } finally {
    spool.close();
  }
}
