// Training text, streamed: the lines of text files, or some fields of records.
import { option, SumscopeError } from "../errors.ts";
import { warn } from "../observer.ts";
import { inputName } from "./bytes.ts";
import { TEXT_FIELDS } from "./columns.ts";
import { readRecords } from "./read.ts";
import type { TextOptions } from "./text.ts";

export interface CorpusText {
  field: string;
  where: string;
  text: string;
}

/** A record that cannot be read is passed over, since a large corpus always has a few. */
export async function* readCorpus(
  path: string,
  columns: readonly string[] | undefined,
  options: TextOptions,
): AsyncGenerator<CorpusText> {
  const fields = columns ?? TEXT_FIELDS;
  let [texts, unreadable, firstProblem, seen] = [0, 0, "", ""];
  for await (const { where, record, error } of readRecords(path, {
    ...options,
    textByLine: true,
    asIs: columns !== undefined,
  })) {
    if (error) {
      if (unreadable++ === 0) firstProblem = `${where}: ${error.message}`;
      continue;
    }
    seen ||= Object.keys(record).join(", ");
    for (const field of fields) {
      for (const text of [record[field]].flat()) {
        if (typeof text !== "string") continue;
        texts++;
        yield { field, where, text };
      }
    }
  }
  if (texts === 0) {
    const advice =
      `has no text in ${fields.join(", ")} (it has: ${seen}). ` + `Name the field with ${option("corpusFields")}.`;
    throw new SumscopeError(seen || !firstProblem ? `${inputName(path)} ${advice}` : firstProblem);
  }
  if (unreadable > 0) warn(options, `${unreadable} record(s) could not be read and were not searched. ${firstProblem}`);
}
