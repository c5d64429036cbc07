import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stringify } from "csv-stringify/sync";
import { messageOf, SumscopeError } from "../../errors.ts";
import { readLines } from "../../records/lines.ts";
import { Journal } from "../../runs/journal.ts";
import { flatRows, type RowKind } from "./flat-rows.ts";

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers are left as they are. */
const CELLS = { escape_formulas: true, quoted_match: /[\r\n]/, eof: false, cast: { boolean: String } };

/** The lines of a CSV file. Rows wait in a temporary file until every column is known. */
export async function* csvLines(
  results: AsyncIterable<object> | Iterable<object>,
  kind?: RowKind,
): AsyncGenerator<string> {
  const folder = mkdtempSync(join(tmpdir(), "sumscope-"));
  const path = join(folder, "rows.jsonl");
  const spool = new Journal(path);
  try {
    const columns = new Set<string>();
    let place = 0;
    for await (const result of results) {
      for (const row of flatRows(result, ++place, kind)) {
        for (const column of Object.keys(row)) columns.add(column);
        save(spool, row, path);
      }
    }
    if (columns.size > 0) yield stringify([[...columns]], CELLS);
    for await (const { text } of readLines(path)) {
      const row = text && new Map(Object.entries(JSON.parse(text)));
      if (row) yield stringify([[...columns].map((column) => row.get(column))], CELLS);
    }
  } finally {
    spool.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

function save(spool: Journal, row: object, path: string): void {
  try {
    spool.add(JSON.stringify(row));
  } catch (error) {
    throw new SumscopeError(`Cannot write ${path} (${messageOf(error)}). Set TMPDIR to a folder with more room.`);
  }
}
