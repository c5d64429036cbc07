// Bounds on users' files, set above what real ones hold, so that a wrong or damaged file fails fast.
import { SumscopeError } from "../errors.ts";
import { splitSentences } from "../text/sentences.ts";

export const LIMITS = {
  /** A novel takes 3 million, and the largest result of `explain` about 15. */
  recordCharacters: 64e6,
  nesting: 64,
  references: 1000,
  columns: 10_000,
  /** Gzip shrinks text about 3 times, and at most 1,032 times. */
  expansion: { ratio: 500, afterBytes: 16e6 },
  /** Blank lines cost a gzip next to nothing, and a reader as much as any other. Past this, they may be half at most. */
  packedBlankBytes: 100_000,
  /** A Parquet file is decoded one group of rows at a time. */
  rowGroupBytes: 1e9,
  /** A checker reads each sentence by itself, so a wrong column could otherwise take hours. */
  checked: { summaryCharacters: 100_000, summarySentences: 2500, sourceCharacters: 10_000_000 },
  /** The key facts or references whose presence it checks. */
  facts: { count: 1000, characters: 200_000 },
};

/** How much of a file is looked at to find its format and layout. */
export const HEAD_CHARACTERS = 1 << 18;

export function tooLong(advice: string): SumscopeError {
  return new SumscopeError(`This record is longer than ${LIMITS.recordCharacters / 1e6} million characters. ${advice}`);
}

export function checkNesting(value: unknown, depth = 0): void {
  if (typeof value !== "object" || value === null) return;
  if (depth >= LIMITS.nesting) {
    throw new SumscopeError(`This record nests lists or objects more than ${LIMITS.nesting} deep. Flatten it.`);
  }
  for (const child of Array.isArray(value) ? value : Object.values(value)) checkNesting(child, depth + 1);
}

export function refuseOver(most: number, count: number, what: string): void {
  if (count <= most) return;
  const [has, limit] = [count, most].map((each) => each.toLocaleString("en"));
  throw new SumscopeError(`There are ${has} ${what}, and the most is ${limit}. Check the column, or split the record.`);
}

export function checkSize({ summary = "", source = "" }: { summary?: string; source?: string }): void {
  refuseOver(LIMITS.checked.sourceCharacters, source.length, "characters in the source");
  refuseOver(LIMITS.checked.summaryCharacters, summary.length, "characters in the summary");
  refuseOver(LIMITS.checked.summarySentences, splitSentences(summary).length, "sentences in the summary");
}
