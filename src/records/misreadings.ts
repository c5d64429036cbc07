// Looks across an input's records for what would pass as data, and give a wrong figure: two spellings of one name, and
// the rows of totals or means that spreadsheets and data frames put under a table.
import { SumscopeError } from "../errors.ts";
import { firstOfEach, type Warn } from "../observer.ts";
import { parseNumber, structuredCell, withoutPointZero } from "./cells.ts";
import { LABEL_FIELDS, TEXT_FIELDS } from "./columns.ts";
import { findLabel, type InputRecord, isObject, type Texts } from "./record.ts";

const NAMES_KEPT = 10_000;

/** Returns whether a record is one to keep. Each kind of doubt is told once. */
export function watchForMisreadings(warn: Warn): (record: InputRecord, where: string) => boolean {
  const judge = watchForTotals();
  const spellings = { system: new Map<string, string>(), topic: new Map<string, string>() };
  const once = firstOfEach(warn);

  return (record, where) => {
    const verdict = judge(record);
    if (verdict === "total") {
      warn(`${where}: This row holds totals or averages of the others, and is left out.`);
      return false;
    }
    if (verdict === "doubt")
      once(`${where}: This row is read as data. If it is a total or average, remove it.`, verdict);
    for (const field of ["system", "topic"] as const) {
      const name = findLabel(record, field);
      if (name === undefined) continue;
      const folded = withoutPointZero(name.toLowerCase());
      const first = spellings[field].get(folded) ?? name;
      if (spellings[field].size < NAMES_KEPT) spellings[field].set(folded, first);
      if (first === name) continue;
      once(`${where}: "${name}" and "${first}" differ only in spelling, and count as two ${field}s.`, field);
    }
    return true;
  };
}

const TOTAL = /^\W*((grand |sub-?)?totals?|sum|mean|average|avg|median|std|overall|all)\W*(\(.*\))?$/i;
/** As a spreadsheet names the row under each group. */
const SUBTOTAL = /\S (Total|Average)$/;
/** Fewer rows than this add up by chance. */
const FEWEST_ROWS = 3;

const namesTotal = (cell: unknown): boolean => typeof cell === "string" && cell.length < 60 && TOTAL.test(cell.trim());

const isUnit = (cell: unknown): boolean =>
  typeof cell === "string" &&
  (parseNumber(cell) === null || (/^[([].{1,20}[)\]]$/.test(cell) && !structuredCell(cell)));

const noRecord = (): SumscopeError =>
  new SumscopeError("This row has no text, and looks like a row of totals or units. Remove it.");

/** Refuses a table's row that is plainly no record, before it passes for one with empty texts and scores 0. */
export function checkIsRecord(cells: readonly unknown[], fields: Record<string, unknown>): void {
  if (TEXT_FIELDS.some((field) => field in fields) ? isTotalAmongTexts(fields) : cells.every(isUnit)) throw noRecord();
}

function isTotalAmongTexts(fields: Record<string, unknown>): boolean {
  const valuesOf = (names: string[]): unknown[] => names.filter((name) => name in fields).map((name) => fields[name]);
  const [texts, labels] = [valuesOf(TEXT_FIELDS), valuesOf(LABEL_FIELDS)];
  const filled = texts.flat().filter(Boolean);
  if (filled.length >= texts.length || !filled.every(namesTotal)) return false;
  return Object.values(fields).some(namesTotal) || (labels.length > 0 && !labels.some(Boolean));
}

interface Column {
  sum: number;
  count: number;
  largest: number;
}

/**
 * Judges each row that has no text by the rows above it. A row of totals shows two of three signs: a name such as
 * "Total", a gap where all the others have a name, and numbers that are the sums or means of theirs. Several sums need
 * no second sign. A name alone may be a system's, so that row is only in doubt. Among records with texts, a total is
 * refused and not left out, since it could be a record that has lost them.
 */
function watchForTotals(): (record: InputRecord) => "total" | "doubt" | undefined {
  const columns = new Map<string, Column>();
  /** Columns in which a word such as "all" has stood in a row of data. */
  const innocent = new Set<string>();
  let [rows, amongTexts] = [0, false];
  let alwaysFilled: string[] | undefined;

  function addsUp(numbers: [string, number][], as: (value: number, column: Column) => boolean): boolean {
    const matches = numbers.filter(([path, value]) => columns.has(path) && as(value, columns.get(path) as Column));
    // Not all need to, since a column may number the rows.
    return rows >= FEWEST_ROWS && 2 * matches.length > numbers.length;
  }

  function remember(numbers: [string, number][]): void {
    rows++;
    for (const [path, value] of numbers) {
      const { sum, count, largest } = columns.get(path) ?? { sum: 0, count: 0, largest: 0 };
      columns.set(path, { sum: sum + value, count: count + 1, largest: Math.max(largest, Math.abs(value)) });
    }
  }

  return (record) => {
    amongTexts ||= TEXT_FIELDS.some((field) => field in record);
    const cells = cellsOf(record);
    const isLabel = ([path, cell]: Cell): boolean => typeof cell === "string" || LABEL_FIELDS.includes(path);
    const numbers = cells.filter((cell): cell is [string, number] => !isLabel(cell) && typeof cell[1] === "number");
    if (numbers.length === 0) return undefined;
    if (TEXT_FIELDS.some((field) => (record[field] as Texts | undefined)?.length)) {
      remember(numbers);
      return undefined;
    }

    const labels = new Map(cells.filter((cell) => isLabel(cell) && String(cell[1]).trim()));
    const named = [...labels]
      .filter(([path, label]) => !innocent.has(path) && (namesTotal(label) || SUBTOTAL.test(String(label))))
      .map(([path]) => path);
    const gap = alwaysFilled?.some((path) => !labels.has(path));
    const summed = addsUp(numbers, isSum);
    const signs = [named.length > 0, gap, summed || addsUp(numbers, isMean)].filter(Boolean).length;
    if (signs >= 2 || (summed && numbers.length > 1)) {
      if (amongTexts) throw noRecord();
      return "total";
    }

    for (const path of named) innocent.add(path);
    alwaysFilled = (alwaysFilled ?? [...labels.keys()]).filter((path) => labels.has(path));
    remember(numbers);
    // A column such as "subset" may say "all" from its first row on.
    return named.some((path) => rows > 1 || LABEL_FIELDS.includes(path)) ? "doubt" : undefined;
  };
}

const isSum = (value: number, { sum, largest }: Column): boolean =>
  Math.abs(sum) > 2 * largest && isRounded(sum, value);

/** Every value of a constant column is its mean. */
const isMean = (value: number, { sum, count, largest }: Column): boolean =>
  Math.abs(value) < largest && isRounded(sum / count, value);

type Cell = [path: string, value: unknown];

function cellsOf(fields: Record<string, unknown>, prefix = "", cells: Cell[] = []): Cell[] {
  for (const name of Object.keys(fields)) {
    const value = fields[name];
    if (isObject(value)) cellsOf(value, `${prefix}${name}.`, cells);
    else cells.push([prefix + name, value]);
  }
  return cells;
}

/** Whether `shown` is `exact` to as many decimals as it has. A whole number has lost its zeros, so it counts as 3.0. */
function isRounded(exact: number, shown: number): boolean {
  const decimals = Math.min(9, String(shown).split(".")[1]?.length ?? 1);
  return Math.abs(exact - shown) <= 0.51 * 10 ** -decimals;
}
