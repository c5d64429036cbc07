// Decides which of a row's columns is which field of a record, by the names under which other tools write them. Letter
// case, spaces and punctuation do not count.
import { option, UsageError } from "../errors.ts";

/** For each field, its names from the surest to the least sure. */
export const USUAL_NAMES = {
  id: [["id"]],
  source: [
    ["source"],
    ["article", "document", "sourcetext", "dialogue", "src", "doc"],
    ["text", "input"],
    ["transcript", "meetingtranscripts", "turns"],
  ],
  summary: [
    ["summary"],
    ["prediction", "hypothesis", "candidate", "decoded", "generatedsummary", "systemsummary", "pred", "hyp"],
    ["output"],
  ],
  reference: [
    ["reference"],
    ["highlights", "target", "referencesummary", "goldsummary", "humansummary", "gold", "ref", "tgt"],
  ],
  references: [["references"], ["refs"]],
  priorReferences: [["priorreferences"]],
  // Found under other names by `findKeyFacts`, so that commands with no use for them pass those columns through.
  keyFacts: [],
  system: [["system"], ["systemid", "modelid"], ["model"]],
  topic: [["topic"], ["topicid", "docid", "documentid", "articleid"]],
};

export type Field = keyof typeof USUAL_NAMES;

export const FIELDS = Object.keys(USUAL_NAMES) as Field[];

export const LABEL_FIELDS = ["id", "system", "topic"];
export const TEXT_FIELDS = ["source", "summary", "reference", "references"];
/** The fields that several columns or files may fill, each with one text. */
export const LIST_FIELDS = ["source", "references", "priorReferences", "keyFacts"];

export const USUAL_HUMAN_SCORES = [
  ...["coherence", "consistency", "fluency", "relevance", "informativeness", "factuality"],
  ...["responsiveness", "pyramid", "litePyramid", "linguisticQuality"],
];

const ALL_NAMES = new Set(Object.values(USUAL_NAMES).flat(2));

const lowerCase = (text: string): string => text.toLowerCase();

export const plainName = (column: string): string => column.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The field that a column of this name would be on its own, or "" if none. */
export const usualField = (column: string): string =>
  FIELDS.find((field) => USUAL_NAMES[field].flat().includes(plainName(column))) ?? "";

export const isUsualScore = (column: string): boolean =>
  USUAL_HUMAN_SCORES.some((name) => plainName(name) === plainName(column));

/** The list that a numbered column such as `ref_2` belongs to. */
export function listOf(column: string): "references" | "priorReferences" | undefined {
  const name = plainName(column);
  if (/^(references?|ref|target)\d+$/.test(name)) return "references";
  return /^priorreferences?\d+$/.test(name) ? "priorReferences" : undefined;
}

/** The columns that hold key facts: those of the surest name that any has, alone or numbered as in `key_fact_2`. */
export function keyFactColumns(columns: readonly string[]): string[] {
  if (columns.includes("keyFacts")) return ["keyFacts"];
  const named = (name: RegExp): string[] => columns.filter((column) => name.test(plainName(column)));
  return [/^keyfacts?\d*$/, /^(keypoint|scu|acu)s?\d*$/].map(named).find(({ length }) => length > 0) ?? [];
}

export function isUsualName(column: string): boolean {
  if (column.length >= 40) return false;
  const isList = listOf(column) !== undefined || keyFactColumns([column]).length > 0;
  return isList || ALL_NAMES.has(plainName(column)) || /^human([._]|$)/i.test(column);
}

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

export function checkFieldNames(fields: readonly string[]): void {
  const known: string[] = [...FIELDS, "human", "alignment", "focus"];
  const unknown = fields.find((field) => !known.includes(field) && !/^human\../.test(field));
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
      const naming = option("fields", { [field]: candidates[0] });
      plan.doubts.push(`Any of ${candidates.join(", ")} could be the ${field}. Name one: ${naming}`);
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
    else if (SPREAD.test(column)) move(column, column.replace(SPREAD, lowerCase), !/^human/i.test(column));
    else if (plainName(column) === "human") move(column, "human", false);
    else if (!humanColumns || scoresAreNamed) continue;
    else if (/^human[_ -]./i.test(column)) move(column, `human.${asked ?? column.slice("human_".length)}`, !asked);
    else if (asked ?? usual) move(column, `human.${asked ?? usual}`, !asked);
  }
  return plan;
}
