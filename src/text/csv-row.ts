export type Cell = string | number | boolean | null | undefined;

/** One row of CSV, for the CLI and the page alike. No spreadsheet runs its texts, and numbers stay numbers. */
export const csvRow = (cells: readonly Cell[]): string => cells.map(field).join(",");

function field(cell: Cell): string {
  if (typeof cell !== "string") return Number.isNaN(cell) ? "" : String(cell ?? "");
  // A spreadsheet would run such text as a formula, quoted or not. An apostrophe keeps it text. Where a spreadsheet
  // splits at semicolons, it sees no quotes after the first column, and so starts a cell after each of those too.
  const text = cell.replace(/^(?=[\t\r\n]|\s*[=+\-@＝＋－＠])|(?<=;)(?=[ "]{0,9}[=＝]|[+\-@＋－＠])/g, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
