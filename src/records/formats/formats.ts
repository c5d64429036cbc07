// Chooses how to read a file: as the user says, by its extension, or by its content.
import { closeSync, openSync, readSync } from "node:fs";
import { basename, extname } from "node:path";
import { SumscopeError } from "../../errors.ts";
import { type Chunks, inputName, kindOfPath, peek } from "../bytes.ts";
import { plainName, usualField } from "../columns.ts";
import { HEAD_CHARACTERS } from "../limits.ts";
import { isObject, isTurn } from "../record.ts";
import { readText, splitLines, type TextOptions, wholeText } from "../text.ts";
import type { Format, Row, TextInput } from "./format.ts";
import { jsonLines, jsonValues } from "./json.ts";

/** The parsers of tables and of Parquet are loaded only for such files, so that commands start quickly. */
const table: Format = async function* (input) {
  yield* (await import("./table.ts")).table(input);
};

const TEXT_FORMATS = { jsonl: jsonLines, json: jsonValues, csv: table, tsv: table, text: plainText, lines: textLines };

export type FormatName = keyof typeof TEXT_FORMATS | "parquet";

export const FORMAT_NAMES = [...Object.keys(TEXT_FORMATS), "parquet"] as FormatName[];

export const EXTENSIONS: Record<string, FormatName> = {
  ".jsonl": "jsonl",
  ".ndjson": "jsonl",
  ".json": "json",
  ".csv": "csv",
  ".tsv": "tsv",
  ".parquet": "parquet",
};

export interface FormatOptions extends TextOptions {
  format?: FormatName;
  /** Reads plain text, and each line of it, in place of the usual way. */
  readAsText?: Format;
  textField: string;
  columns: readonly string[];
}

export const extensionOf = (path: string): string => extname(path.toLowerCase().replace(/\.gz$/, ""));

export async function openRows(path: string, options: FormatOptions): Promise<Chunks<Row[]>> {
  const name = inputName(path);
  const named = options.format ?? EXTENSIONS[extensionOf(path)];
  if (kindOfPath(path) === "file" && (named === "parquet" || startsWith(path, "PAR1"))) {
    return (await import("./parquet.ts")).parquet(path, options.onRead);
  }
  // JSON Lines from a pipe are taken as they come, without waiting for more.
  const [chunks, text] = await peek(readText(path, options), (some) => {
    const start = some.join("");
    return start.length >= HEAD_CHARACTERS || /^\s*\{[^\n]*\}\s*\n/.test(start);
  });
  const head = chunks.join("");
  if (!head.trim() && head.length < HEAD_CHARACTERS) throw new SumscopeError(`${name} is empty.`);
  if (named === "parquet") throw new SumscopeError(`${name} is not a Parquet file.`);

  const format = (options.format as typeof named) ?? (await recognise(head, named, path, options));
  const isText = format === "text" || format === "lines";
  return ((isText && options.readAsText) || TEXT_FORMATS[format])({
    ...options,
    name,
    text,
    head,
    isJsonLines: named === "jsonl",
  });
}

async function recognise(
  head: string,
  named: keyof typeof TEXT_FORMATS | undefined,
  path: string,
  { columns }: FormatOptions,
): Promise<keyof typeof TEXT_FORMATS> {
  const [first] = head.trimStart().split(/[\r\n]/, 1);
  const isJson = named === "json" || named === "jsonl";
  if (isJson || (!named && extensionOf(path) !== ".txt")) {
    if (/^(\{\s*$|\[\s*$|\[\s*[{\]])/.test(first) || (named === "json" && !/^\{.*\}\s*$/s.test(first))) return "json";
    if (isJson || /^\{\s*["'}]/.test(first)) return "jsonl";
  }
  if (named) return named;
  if (/^\{\s*".*\}\s*$/s.test(first)) return "jsonl";
  const layout = /[,;\t|]/.test(head) && (await import("./table.ts")).findLayout(head.slice(0, 4096), columns);
  const opensTable = layout && layout.header.length > 1 && layout.header.every((cell) => /^\S*$/.test(cell));
  return layout && layout.known >= (opensTable ? 1 : 2) && layout.header.every(({ length }) => length < 40)
    ? "csv"
    : "text";
}

function startsWith(path: string, signature: string): boolean {
  const [file, bytes] = [openSync(path, "r"), Buffer.alloc(signature.length)];
  readSync(file, bytes);
  closeSync(file);
  return bytes.toString("latin1") === signature;
}

/** One record. White space around the article is the file's, but a model would read it as tokens. */
async function* plainText({ name, text, textField }: TextInput): Chunks<Row[]> {
  yield [{ where: name, value: { id: basename(name), [textField]: (await wholeText(text, name)).trim() } }];
}

/** A record on each line that is not blank. */
export async function* textLines({ name, text, textField }: TextInput): Chunks<Row[]> {
  for await (const lines of splitLines(text, name, { skipBlank: true })) {
    yield lines.map((line) => ({
      where: `${name}, line ${line.number}`,
      value: { [textField]: line.text },
      error: line.error,
    }));
  }
}

/** Such a file is one transcript, as is a file of turns. */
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
