// Decides which of a row's columns is which field of a record.
import { option, UsageError } from "../errors.ts";
import { FIELDS, type Field, LIST_FIELDS, listOf, plainName, USUAL_HUMAN_SCORES, USUAL_NAMES } from "./column-names.ts";

export interface ColumnOptions {
  /** The column, or the path, to read as each field: `{ source: "body", "human.fluency": "q2" }`. */
  fields?: Readonly<Record<string, string>>;
  /** @internal For commands that need human scores: columns of these names, or of the usual ones, hold them. */
  humanColumns?: readonly string[];
  /** @internal The text that the command works on, which plain text fills. By default the source. */
  textField?: string;
  /** @internal Leaves every column its own name. */
  asIs?: boolean;
}

export interface Move {
  column: string;
  /** A field, a path such as `human.fluency`, or a list's name and `[]` to add to that list. */
  to: string;
  /** A guess is dropped for a value that does not suit the field. */
  guessed: boolean;
  /** Whether the user named the column for this field. */
  stated?: true;
}

export interface ColumnPlan {
  moves: Move[];
  /** Fields that several columns could be, of which none is taken. */
  doubts: string[];
}

/** The objects of a record that a table spreads over columns such as `scores.rouge1.f1`. */
const SPREAD = /^(human|scores|features|nouveau|predictions)\.(?=.)/i;

export function checkFieldNames(fields: ColumnOptions["fields"] = {}): void {
  const known: string[] = [...FIELDS, "human", "alignment", "focus"];
  const unknown = Object.keys(fields).find((field) => !known.includes(field) && !/^human\../.test(field));
  if (unknown === undefined) return;
  throw new UsageError(
    `There is no field "${unknown}". Write FIELD=COLUMN, with one of: ${known.join(", ")}, human.NAME.`,
  );
}

/** The columns and paths that the user has named. */
export function namedColumns({ fields = {} }: ColumnOptions): string[] {
  return Object.values(fields).flatMap((value) => [value, ...value.split(",")]);
}

export function planColumns(columns: readonly string[], options: ColumnOptions): ColumnPlan {
  const { fields = {}, humanColumns, asIs } = options;
  const plan: ColumnPlan = { moves: [], doubts: [] };
  if (asIs) return plan;
  const taken = new Set<string>();
  const free = (): string[] => columns.filter((column) => !taken.has(column));
  const named = (names: readonly string[]): string[] => free().filter((column) => names.includes(plainName(column)));
  const filled = (field: string): boolean => plan.moves.some(({ to }) => to === field || to === `${field}[]`);
  function move(column: string, to: string, guessed: boolean, stated?: true): void {
    plan.moves.push({ column, to, guessed, stated });
    taken.add(column);
  }
  const find = (name: string): string =>
    columns.includes(name) ? name : (columns.find((column) => plainName(column) === plainName(name)) ?? name);

  for (const [field, value] of Object.entries(fields)) {
    const several = columns.includes(value) ? [] : value.split(",").map((name) => find(name.trim()));
    if (several.length > 1 && LIST_FIELDS.includes(field))
      for (const column of several) move(column, `${field}[]`, false);
    else if (several.length > 1 && field === "human")
      for (const column of several) move(column, `human.${column}`, false);
    else move(find(value), field, false, true);
  }
  // Beside a column of predictions, "summary" is the human one, as in XSum.
  const hasReference = named([...USUAL_NAMES.reference, ...USUAL_NAMES.references].flat()).length > 0;
  const [summary] = named(["summary"]);
  const isReference = !hasReference && !filled("reference") && !filled("references") && !columns.some(listOf);
  if (summary && isReference && (filled("summary") || named(USUAL_NAMES.summary[1]).length === 1))
    move(summary, "reference", true);
  // A column that loses its name to another keeps its content.
  for (const field of Object.keys(fields).filter((name) => free().includes(name)))
    move(field, `${field}Original`, true);

  const open = (field: Field): boolean => !filled(field) && !(field === "references" && "reference" in fields);
  for (const field of FIELDS.filter(open)) {
    const exact = free().filter((column) => column === field);
    const candidates = [exact, ...USUAL_NAMES[field].map(named)].find(({ length }) => length > 0) ?? [];
    if (candidates.length === 1) move(candidates[0], field, candidates[0] !== field);
    else if (candidates.length > 1) {
      plan.doubts.push(
        `Any of ${candidates.join(", ")} could be the ${field}. ` +
          `Name one: ${option("fields", { [field]: candidates[0] })}`,
      );
    }
  }

  const lists = { references: open("references"), priorReferences: open("priorReferences") };
  const scoresAreNamed =
    free().some((column) => /^human(\.|$)/i.test(column)) || plan.moves.some(({ to }) => /^human/.test(to));
  for (const column of free()) {
    const list = listOf(column);
    const matches = (name: string): boolean => plainName(name) === plainName(column);
    const [asked, usual] = [humanColumns?.find(matches), USUAL_HUMAN_SCORES.find(matches)];
    if (list && lists[list]) move(column, `${list}[]`, true);
    else if (SPREAD.test(column))
      move(
        column,
        column.replace(SPREAD, (prefix) => prefix.toLowerCase()),
        !/^human/i.test(column),
      );
    else if (plainName(column) === "human") move(column, "human", false);
    else if (!humanColumns || scoresAreNamed) continue;
    else if (/^human[_ -]./i.test(column)) move(column, `human.${asked ?? column.slice("human_".length)}`, !asked);
    else if (asked ?? usual) move(column, `human.${asked ?? usual}`, !asked);
  }
  return plan;
}
