// Far above any real summary. A checker reads each sentence by itself, so a wrong column could otherwise take hours.
import { SumscopeError } from "../../errors.ts";
import type { InputRecord } from "../../records/record.ts";
import { splitSentences } from "../../text/sentences.ts";

const MOST = { summaryCharacters: 100_000, summarySentences: 2500, sourceCharacters: 10_000_000 };

export function refuseOver(most: number, count: number, what: string): void {
  if (count <= most) return;
  const [has, limit] = [count, most].map((each) => each.toLocaleString("en"));
  throw new SumscopeError(`There are ${has} ${what}, and the most is ${limit}. Check the column, or split the record.`);
}

export function checkSize({ summary = "", source = "" }: InputRecord): void {
  refuseOver(MOST.sourceCharacters, source.length, "characters in the source");
  refuseOver(MOST.summaryCharacters, summary.length, "characters in the summary");
  refuseOver(MOST.summarySentences, splitSentences(summary).length, "sentences in the summary");
}
