// People's marks on the words of a summary.
import { option, SumscopeError } from "../errors.ts";
import { structuredCell } from "../records/cells.ts";
import { summaryOf } from "../records/fields.ts";
import { type InputRecord, isObject } from "../records/record.ts";
import { splitWords } from "../text/words.ts";

const LABEL_FIELDS = ["unsupported", "word_votes"];

const FORMS = 'Give a 0 or 1 for each word, or a list of spans such as [{"start": 4, "end": 9}].';
const TRUTH = new Map([
  ["true", 1],
  ["false", 0],
]);

/** For each run of characters between white space, whether it is unsupported. */
export function labelsOf(record: InputRecord, minVotes: number): boolean[] {
  const summary = summaryOf(record);
  const words = splitWords(summary);
  const fields = Object.keys(record);
  const field = LABEL_FIELDS.flatMap((name) => fields.filter((own) => own.toLowerCase() === name)).find(
    (name) => record[name] !== null && record[name] !== undefined,
  );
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
