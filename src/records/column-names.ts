// The names under which other tools write a record's fields. Letter case, spaces and punctuation do not count.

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
