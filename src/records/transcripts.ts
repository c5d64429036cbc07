// A file that is one transcript: subtitles, or a list of turns.
import { basename } from "node:path";
import { SumscopeError } from "../errors.ts";
import type { Chunks } from "./bytes.ts";
import { plainName, usualField } from "./column-names.ts";
import type { Row } from "./formats/format.ts";
import { extensionOf } from "./formats/formats.ts";
import { isObject } from "./record.ts";
import { isTurn } from "./turns.ts";

export const SUBTITLE_EXTENSIONS = [".vtt", ".srt"];

export const isSubtitleFile = (path: string): boolean => SUBTITLE_EXTENSIONS.includes(extensionOf(path));

/** A row with a speaker and a summary is a record about a speech, and no turn. */
function isLoneTurn(value: unknown): boolean {
  const columns = isObject(value) ? Object.keys(value) : [];
  const isOfRecord = (column: string): boolean => /^(summary|references?)$/.test(usualField(column));
  return columns.some((column) => plainName(column) === "speaker") && !columns.some(isOfRecord) && isTurn(value);
}

/** The rows of a file, or its one record if those are turns. A bad turn fails it, since any claim may rest on that one. */
export async function* gatherTurns(rows: Chunks<Row[]>, path: string): Chunks<Row[]> {
  let turns: Row[] | false | undefined;
  for await (const some of rows) {
    if (some.length > 0) turns ??= isLoneTurn(some[0].value) && [];
    if (!turns) yield some;
    else for (const row of some) turns.push(row);
  }
  if (!turns) return;
  const bad = turns.find(({ value, error }) => error || !isTurn(value));
  const error = bad && (bad.error ?? new SumscopeError("This turn of the transcript lacks its speaker or its words."));
  const value = { id: basename(path), source: turns.map((turn) => turn.value) };
  yield [{ where: bad?.where ?? path, value, error, isTranscript: true }];
}
