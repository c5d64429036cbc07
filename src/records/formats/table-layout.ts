// Finds a table's delimiter and header in the start of its text.
import { type Options, parse } from "csv-parse/sync";
import { isAmbiguous, type Notation, notationsOf, parseNumber } from "../cells.ts";
import { isUsualName, isUsualScore, plainName } from "../columns.ts";
import { HEAD_CHARACTERS, LIMITS } from "../limits.ts";

const DELIMITERS = [",", "\t", ";", "|"];
/** The header is looked for in this many rows. */
const ROWS_SEARCHED = 30;

export interface Layout {
  options: Options;
  /** How many rows come before the header, blank ones included. */
  skipped: number;
  header: string[];
  /** How many of its names are known ones. */
  known: number;
  /** One for each column. */
  notations: Notation[];
}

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
    parse(text, { ...options, on_record: (cells) => void rows.push(cells) });
  } catch {
    // The rows before the fault are all that is needed here.
  }
  return rows;
}
