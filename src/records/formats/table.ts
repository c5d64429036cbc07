import { type CsvError, parse } from "csv-parse";
import { parse as parseWhole } from "csv-parse/sync";
import { attempt, messageOf, SumscopeError } from "../../errors.ts";
import { warn } from "../../observer.ts";
import type { Chunks } from "../bytes.ts";
import type { Notation } from "../cells.ts";
import { LIMITS, tooLong } from "../limits.ts";
import { NOT_TEXT, NOT_TEXT_MESSAGE } from "../text.ts";
import type { Row, TextInput } from "./format.ts";
import { findLayout, type Layout } from "./table-layout.ts";

const QUOTING =
  'Put quotes around a cell that holds the delimiter, a quote or a line break, and write its own quotes as "".';

export async function* table(input: TextInput): Chunks<Row[]> {
  const { name, text, head, columns } = input;
  const layout = findLayout(head, columns);
  if (!layout) throw new SumscopeError(`${name} has no row of column names at its start. ${QUOTING}`);
  const header = columnNames(layout, name);
  const notations = new Map(header.map((column, i) => [column, layout.notations[i]]));
  const notationOf = (column: string): Notation => notations.get(column) ?? { decimal: "." };
  if (layout.options.quote === false)
    warn(input, `${name} has a whole row on each line, so its quotes are read as text.`);

  let [rows, seen, line] = [[] as Row[], 0, 1];
  const take = ({ record: cells, raw }: { record: string[]; raw: string }): void => {
    const where = `${name}, line ${line}`;
    line += 1 + cells.reduce((breaks, cell) => breaks + (cell.match(/\r\n?|\n/g)?.length ?? 0), 0);
    const isHeader = cells.every((cell, i) => cell.trim() === layout.header[i]);
    if (seen++ <= layout.skipped || isHeader || cells.every((cell) => !cell.trim())) return;
    const row: Row = { where, ...attempt(() => rowOf(cells, raw, header, layout)) };
    if (!row.error && joinsRows(raw, layout)) {
      const message = `A quote opens here, and the lines up to its end look like rows of their own. ${QUOTING}`;
      // Text seldom holds tabs, but commas may fall this way by chance.
      if (layout.options.delimiter === "\t") row.error = new SumscopeError(message);
      else warn(input, `${where}: ${message}`);
    }
    rows.push({ ...row, cells: notationOf });
  };

  const parser = parse({
    ...layout.options,
    raw: true,
    max_record_size: LIMITS.recordCharacters,
    // With `raw`, a row comes in another form than the parser's types say.
    on_record: (row) => void take(row as never),
  });
  const failure = new Promise<unknown>((resolve) => parser.on("error", resolve).on("finish", () => resolve(undefined)));
  for await (const chunk of text) {
    const failed = await new Promise((resolve) => parser.write(chunk, resolve));
    yield rows;
    rows = [];
    if (failed) break;
  }
  if (!parser.destroyed) parser.end();
  const error = await failure;
  yield rows;
  if (error) throw new SumscopeError(`${name}, line ${line}: ${explain(error)}`);
}

function explain(error: unknown): string {
  const { code } = error as CsvError;
  if (code === "CSV_MAX_RECORD_SIZE") return tooLong("A quote may have been left open.").message;
  return code === "CSV_QUOTE_NOT_CLOSED" ? `A quote opens here and never closes. ${QUOTING}` : messageOf(error);
}

/** A column without a name, such as a data frame's index, is named by its place. */
function columnNames({ header }: Layout, name: string): string[] {
  if (header.length > LIMITS.columns) throw new SumscopeError(`${name} has more than ${LIMITS.columns} columns.`);
  if (header.join().includes(NOT_TEXT)) throw new SumscopeError(`${name}: ${NOT_TEXT_MESSAGE}`);
  const names = header.map((cell, i) => cell || `column${i + 1}`);
  const repeated = names.find((each, i) => names.indexOf(each) !== i);
  if (repeated === undefined) return names;
  throw new SumscopeError(`${name} has two columns named "${repeated}". Rename one, or add a row of column names.`);
}

function rowOf(cells: string[], raw: string, names: string[], { header, options }: Layout): Record<string, string> {
  if (raw.includes(NOT_TEXT)) throw new SumscopeError(NOT_TEXT_MESSAGE);
  // Stray quotes are let pass within a line, but one that is left open would swallow the rows after it.
  if (cells.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell)) && !isWellQuoted(raw, options)) {
    throw new SumscopeError(`A quote opens here and runs on into the next rows. ${QUOTING}`);
  }
  const width = header.findLastIndex(Boolean) + 1;
  if (cells.length < width || cells.slice(names.length).some((cell) => cell.trim())) {
    throw new SumscopeError(`This row has ${cells.length} cells, but the header has ${width}. ${QUOTING}`);
  }
  return Object.fromEntries(names.map((name, i) => [name, cells[i] ?? ""]).filter(([, cell], i) => header[i] || cell));
}

/** Whether a row of several lines starts and ends with a line that is a whole row, with none of prose's commas. */
function joinsRows(raw: string, { header, options }: Layout): boolean {
  const lines = raw.split(/[\r\n]+/).filter(Boolean);
  const isRow = (line: string): boolean =>
    line.split(options.delimiter as string).length === header.length &&
    (options.delimiter === "\t" || options.ltrim || !line.includes(`${options.delimiter} `));
  return header.length > 1 && lines.length > 1 && isRow(lines[0]) && isRow(lines[lines.length - 1]);
}

function isWellQuoted(raw: string, options: Layout["options"]): boolean {
  try {
    parseWhole(raw, { ...options, relax_quotes: false });
    return true;
  } catch {
    return false;
  }
}
