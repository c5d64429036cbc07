// CSV and its like, as people save them.
import { type CsvError, parse } from "csv-parse";
import { type Options, parse as parseWhole } from "csv-parse/sync";
import { attempt, messageOf, SumscopeError } from "../../errors.ts";
import { warn } from "../../observer.ts";
import type { Chunks } from "../bytes.ts";
import { isAmbiguous, type Notation, notationsOf, parseNumber } from "../cells.ts";
import { isUsualName, isUsualScore, plainName } from "../columns.ts";
import { HEAD_CHARACTERS, LIMITS, tooLong } from "../limits.ts";
import { NOT_TEXT, NOT_TEXT_MESSAGE } from "../text.ts";
import type { Row, TextInput } from "./format.ts";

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

const DELIMITERS = [",", "\t", ";", "|"];
/** The header is looked for in this many rows. */
const ROWS_SEARCHED = 30;

interface Layout {
  options: Options;
  /** How many rows come before the header, blank ones included. */
  skipped: number;
  header: string[];
  /** How many of its names are known ones. */
  known: number;
  /** One for each column. */
  notations: Notation[];
}

/** Finds a table's delimiter and header in the start of its text. */
export function findLayout(head: string, named: readonly string[], delimiters = DELIMITERS): Layout | undefined {
  const names = named.map(plainName);
  // Names are compared without their punctuation, so a whole row such as "Reference,4,5" would pass for one.
  const isKnown = (cell: string): boolean =>
    (isUsualName(cell.trim()) && !delimiters.some((each) => cell.includes(each))) || names.includes(plainName(cell));
  // Prose lists "coherence, fluency" too, but with spaces.
  const knownIn = (cells: string[]): number =>
    cells.filter((cell) => isKnown(cell) || (isUsualScore(cell) && !/\s/.test(cells.join("")))).length;

  const candidates = delimiters.flatMap((delimiter) => {
    const options = { delimiter, record_delimiter: ["\r\n", "\n", "\r"], relax_quotes: true, relax_column_count: true };
    const rows = rowsIn(head, { ...options, to: ROWS_SEARCHED });
    return rows
      .map((header, skipped) => ({ options, skipped, header, known: knownIn(header) }))
      .filter(({ header, skipped }) => filled(header) > 0 && !rows.slice(0, skipped).some((row) => heads(row, header)));
  });
  // A title has fewer cells than the header. A lone known name is a header only if nothing follows it with more.
  const weight = ({ header, known }: (typeof candidates)[number]): number =>
    known > 0 ? 1e6 * known + filled(header) : Math.min(2, header.filter((cell) => /^\s*\D.{0,60}$/.test(cell)).length);
  const [best] = candidates.sort(
    (a, b) => weight(b) - weight(a) || a.skipped - b.skipped || b.header.length - a.header.length,
  );
  if (!best) return undefined;

  // Where the header has a space after each delimiter, that space is no part of the cells.
  const padded = best.header.length > 1 && best.header.slice(1).every((cell) => cell.startsWith(" "));
  const quoted = { ...best.options, ltrim: padded };
  const options = hasNoQuoting(head, quoted, best) ? { ...quoted, quote: false } : quoted;
  const [header = best.header, ...rows] = rowsIn(head, options).slice(best.skipped);
  const usual = options.delimiter === ";" && rows.flat().some((cell) => /^\d+,\d+$/.test(cell)) ? "," : ".";
  const columns = header.slice(0, LIMITS.columns).map((): string[] => []);
  for (const cells of rows) for (const [i, cell] of cells.entries()) columns[i]?.push(cell);
  return { ...best, options, header: header.map((cell) => cell.trim()), notations: notationsOf(columns, usual) };
}

const filled = (cells: string[]): number => cells.filter((cell) => cell.trim()).length;

/** Whether a row is plainly data under an earlier one, even if it names a system "Reference" or "GOLD". */
function heads(earlier: string[], row: string[]): boolean {
  const isNumber = (cell: string): boolean =>
    cell.trim() !== "" && (parseNumber(cell) !== undefined || isAmbiguous(cell));
  const isProse = (cell: string): boolean => /\S \S+ \S+ \S|\S \S+\.$/.test(cell.slice(0, 200));
  const couldHead = filled(earlier) >= Math.max(2, filled(row) - 1) && earlier.length === row.length;
  if (!couldHead || earlier.some(isNumber)) return false;
  return row.some(isNumber) || filled(row) === 1 || (row.some(isProse) && !earlier.some(isProse));
}

/** Tab-separated files are often written with no quoting. Then each line is a whole row, and quotes would join some. */
function hasNoQuoting(
  head: string,
  options: Options,
  { header, skipped }: Pick<Layout, "header" | "skipped">,
): boolean {
  if (options.delimiter !== "\t" || header.length < 2 || !head.includes('"')) return false;
  // The last line may be cut off.
  const whole = head.length < HEAD_CHARACTERS ? head : head.slice(0, head.lastIndexOf("\n"));
  const [lines, rows] = [{ ...options, quote: false }, options].map((each) =>
    rowsIn(whole, each).slice(skipped).filter(filled),
  );
  const areWhole = (some: string[][]): boolean => some.every(({ length }) => length === header.length);
  return areWhole(lines) && (rows.length < lines.length || !areWhole(rows));
}

/** The text may stop within a row, which is then left out. */
function rowsIn(text: string, options: Options): string[][] {
  const rows: string[][] = [];
  try {
    parseWhole(text, { ...options, on_record: (cells) => void rows.push(cells) });
  } catch {
    // The rows before the fault are all that is needed here.
  }
  return rows;
}
