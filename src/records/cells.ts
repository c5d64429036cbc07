// A table's cells are all text. These turn them into the values that the same record would hold in JSON.
import { type Notation, parseNumber } from "./numbers.ts";
import { isTextList } from "./record.ts";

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
  return parsed(cell) ?? parsed(fromPython(cell));
}

/** The texts that a cell lists, or else the cell. "[]" is an empty list, but "[None]" is what someone wrote. */
export function listedTexts(cell: string): string | (string | null)[] {
  const list = structuredCell(cell);
  return isTextList(list) && (list.length === 0 || list.some((text) => text !== null)) ? list : cell;
}

function parsed(text: string): object | undefined {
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
