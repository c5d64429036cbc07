// People's marks on the words of a summary, or their verdict on the whole.
import { option, SumscopeError } from "../errors.ts";
import { structuredCell } from "../records/cells.ts";
import { humanScore } from "../records/fields.ts";
import { type InputRecord, isObject, summaryOf } from "../records/record.ts";
import { splitWords } from "../text/words.ts";

const LABEL_FIELDS = ["unsupported", "word_votes"];

const FORMS = 'Give a 0 or 1 for each word, or a list of spans such as [{"start": 4, "end": 9}].';
const TRUTH = new Map([
  ["true", 1],
  ["false", 0],
]);

export interface SummaryLabels {
  /** Whether it is unfaithful. */
  positive: boolean;
  /** As `labelsOf` gives them, if the record has any. */
  marks?: boolean[];
}

/** An unfaithful summary may come with no marks, or with an empty list of them. */
export function summaryLabelsOf(record: InputRecord, minVotes: number): SummaryLabels {
  const faithful = humanScore(record, "faithful");
  if (faithful !== undefined && faithful !== 0 && faithful !== 1) {
    throw new SumscopeError(`"human.faithful" must be 1 or 0, but it is ${faithful}.`);
  }
  const field = labelField(record);
  const isUnmarked = field === undefined || record[field] === "";
  if (isUnmarked && faithful !== undefined) return { positive: faithful === 0 };
  if (field === undefined) {
    throw new SumscopeError(
      `The record has no labels (its fields are: ${Object.keys(record).join(", ")}). Give "human.faithful" as 1 or 0, ` +
        `or mark words in "unsupported". Name such a column with ${option("fields", { unsupported: "COLUMN" })}.`,
    );
  }
  const marks = labelsOf(record, minVotes);
  const positive = marks.includes(true);
  if (positive && faithful === 1)
    throw new SumscopeError(`"human.faithful" is 1, but "${field}" marks words. Correct one of them.`);
  return !positive && faithful === 0 ? { positive: true } : { positive, marks };
}

export const hasLabels = (record: InputRecord): boolean =>
  humanScore(record, "faithful") !== undefined || (record[labelField(record) ?? ""] ?? "") !== "";

function labelField(record: InputRecord): string | undefined {
  const named = LABEL_FIELDS.flatMap((name) => Object.keys(record).filter((own) => own.toLowerCase() === name));
  return named.find((name) => record[name] !== null && record[name] !== undefined);
}

/** For each run of characters between white space, whether it is unsupported. */
export function labelsOf(record: InputRecord, minVotes: number): boolean[] {
  const summary = summaryOf(record);
  const words = splitWords(summary);
  const fields = Object.keys(record);
  const field = labelField(record);
  if (field === undefined) {
    throw new SumscopeError(
      `The record has no labels in "unsupported" or "word_votes" (its fields are: ${fields.join(", ")}). ` +
        `${FORMS} Name their column with ${option("fields", { unsupported: "COLUMN" })}.`,
    );
  }
  const isVotes = field.toLowerCase() === "word_votes";
  const items = itemsOf(record[field]);

  if (!isVotes && items.every(isObject)) {
    const spans = items.map(({ start, end }) => ({ start: wholeNumber(start), end: wholeNumber(end) }));
    const stray = spans.findIndex(({ start, end }) => !(start < end && end <= summary.length));
    if (stray >= 0) {
      throw new SumscopeError(
        `Span ${stray + 1} of "${field}" must have a "start" and a later "end" within the summary's ${summary.length} characters.`,
      );
    }
    return words.map((word) => spans.some(({ start, end }) => start < word.end && word.start < end));
  }

  const marks = items.map((item) => TRUTH.get(String(item).toLowerCase()) ?? wholeNumber(item));
  const stray = marks.findIndex((mark) => !(isVotes ? mark >= 0 : mark <= 1));
  if (stray >= 0) {
    const advice = isVotes ? "Give a count for each word." : `${FORMS} Counts of votes go in "word_votes".`;
    throw new SumscopeError(`The field "${field}" holds ${JSON.stringify(items[stray]).slice(0, 40)}. ${advice}`);
  }
  if (marks.length !== words.length) {
    throw new SumscopeError(
      `The field "${field}" has ${marks.length} label(s), but the summary has ${words.length} word(s) between white space.`,
    );
  }
  return marks.map((mark) => mark >= (isVotes ? minVotes : 1));
}

/** A table's cell holds a list as JSON or Python writes it, or just its items. */
function itemsOf(value: unknown): unknown[] {
  if (typeof value !== "string") return Array.isArray(value) ? value : [value];
  return [structuredCell(value) ?? (value.match(/[^\s,;[\]]+/g) as string[] | null) ?? [value]].flat();
}

/** NaN if it is none. */
function wholeNumber(value: unknown): number {
  return ["number", "string", "bigint"].includes(typeof value) && /^\d+(\.0*)?$/.test(String(value))
    ? Number(value)
    : Number.NaN;
}
