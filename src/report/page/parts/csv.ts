import { type Cell, csvRow } from "../../../text/csv-row.ts";

export type { Cell };

/** The mark at the start makes Excel read the file as UTF-8. */
export function toCsv(rows: readonly (readonly Cell[])[]): string {
  return `\uFEFF${rows.map((row) => `${csvRow(row)}\r\n`).join("")}`;
}
