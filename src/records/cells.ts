// A table's cells are all text. These turn them into the values that the same record would hold in JSON, reading
// numbers as spreadsheets and data frames write them.

/** Codes such as 007, +44 or 12e4, and ids too long for a number to hold. */
const CODE = /^\s*(\+|-?0\d|\d+e\d|-?\d{16,}\s*$)|\d\s\d/i;
const PYTHON_STRING = /'[^'\\]*(?:\\.[^'\\]*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?/gs;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** A cell of one of the user's own columns: a number if it plainly is one, null if it is empty, or else its text. */
export function plainCell(cell: string, notation?: Notation): string | number | null {
  if (cell === "") return null;
  return (cell.length > 40 || CODE.test(cell) ? undefined : parseNumber(cell, notation)) ?? cell;
}

/** A list or a dictionary as JSON, pandas or NumPy writes it into a cell, or undefined if the cell is neither. */
export function structuredCell(cell: string): object | undefined {
  if (!/^\s*[[{]/.test(cell)) return undefined;
  return (tryJson(cell) ?? tryJson(fromPython(cell))) as object | undefined;
}

/** Undefined for a text that is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function fromPython(text: string): string {
  const strings = (text.match(PYTHON_STRING) ?? []).map((quoted) =>
    quoted
      .slice(1, -1)
      .replace(/\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4}|.)/gs, (_, code: string) =>
        code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
      ),
  );
  let next = 0;
  return (
    text
      .replace(PYTHON_STRING, '"')
      // NumPy puts no commas between the items of an array.
      .replace(/"\s+(?=")/g, '",')
      .replace(/\b(None|nan)\b/g, "null")
      .replace(/"/g, () => JSON.stringify(strings[next++] ?? ""))
  );
}

type Mark = "." | ",";

/** What the mark in 1.234 or 1,234 is known to mean in a column. Every other number speaks for itself. */
export interface Notation {
  decimal?: Mark;
  thousands?: Mark;
}

const MISSING = /^(|-|–|—|\.|\?|na|n\/a|#n\/a|<na>|nan|null|none)$/i;
const PLAIN = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}([,.\s'’])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?$/;
/** One and a bit, or over a thousand? */
const AMBIGUOUS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;

/** The number, null for a missing one, or undefined if the text is neither or could be two numbers. */
export function parseNumber(cell: string, notation: Notation = { decimal: "." }): number | null | undefined {
  if (cell.length > 40) return undefined;
  let text = cell
    .replace(/[！-～]/g, (wide) => wide.normalize("NFKC"))
    .trim()
    .replace("−", "-");
  if (MISSING.test(text)) return null;
  if (AMBIGUOUS.test(text)) {
    if (text.at(-4) === notation.decimal) return Number(text.replace(",", "."));
    return text.at(-4) === notation.thousands ? Number(text.replace(/[.,]/, "")) : undefined;
  }
  const grouping = GROUPED.exec(text)?.[1];
  text = (grouping ? text.replaceAll(grouping, "") : text).replace(",", ".");
  return PLAIN.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

/** A data frame writes the label 7 as 7.0 once its column has a gap. */
export const withoutPointZero = (label: string): string => label.replace(/^(\d+)\.0$/, "$1");

export const isAmbiguous = (value: unknown): boolean => typeof value === "string" && AMBIGUOUS.test(value.trim());

/** Why `parseNumber` gave nothing, and what to do. */
export function numberAdvice(value: unknown): string {
  if (isAmbiguous(value)) {
    return `${String(value).trim()} could be a decimal or a number of thousands. Write decimals with a point, and no thousands mark.`;
  }
  const shown = typeof value === "object" ? "a list or an object" : JSON.stringify(value).slice(0, 40);
  return `it is ${shown}.`;
}

/**
 * The notation of each of a table's columns: as its own clear cases show, or else as those of the whole table do.
 * `usual` is the decimal mark to assume where there are none.
 */
export function notationsOf(columns: readonly (readonly string[])[], usual: Mark = "."): Notation[] {
  const trimmed = columns.map((cells) => cells.map((cell) => cell.trim()).filter(({ length }) => length <= 40));
  const marks = trimmed.map(decimalMarks);
  const shared = new Set(marks.flat()).size === 1 ? commonest(marks.flat()) : undefined;
  const likely = commonest(marks.flat()) ?? usual;

  return trimmed.map((cells, i) => {
    const grouping = cells.map((cell) => !AMBIGUOUS.test(cell) && GROUPED.exec(cell)?.[1]).find(isMark);
    if (grouping) return { decimal: otherMark(grouping), thousands: grouping };
    if (marks[i].length > 0) return { decimal: commonest(marks[i]) };
    const digits = cells.flatMap((cell) => /^[-+]?(\d+)$/.exec(cell)?.[1].length ?? []);
    const most = digits.reduce((a, b) => Math.max(a, b), 0);
    // Beside ratings such as 3 and 4, 3.667 is not in the thousands.
    if (shared) return { decimal: shared, thousands: most === 1 ? undefined : otherMark(shared) };
    // Whoever writes 40 for 40.000 would write 1.05 for 1.050.
    const keepsZeros = most > 1 && cells.some((cell) => AMBIGUOUS.test(cell) && cell.endsWith("0"));
    return most === 3 || keepsZeros ? {} : { decimal: likely };
  });
}

const isMark = (text: unknown): text is Mark => text === "." || text === ",";
const otherMark = (mark: Mark): Mark => (mark === "." ? "," : ".");

const decimalMarks = (cells: readonly string[]): Mark[] =>
  cells.map((cell) => !AMBIGUOUS.test(cell) && /^[-+−]?\d+([.,])\d+$/.exec(cell)?.[1]).filter(isMark);

function commonest(marks: readonly Mark[]): Mark | undefined {
  if (marks.length === 0) return undefined;
  return marks.filter((mark) => mark === ",").length > marks.length / 2 ? "," : ".";
}
