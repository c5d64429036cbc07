// Chooses how to read a file: as the user says, by its extension, or by its content.
import { closeSync, openSync, readSync } from "node:fs";
import { extname } from "node:path";
import { SumscopeError } from "../../errors.ts";
import { type Chunks, inputName, kindOfPath, peek } from "../bytes.ts";
import { readText, type TextOptions } from "../decode.ts";
import { HEAD_CHARACTERS } from "../limits.ts";
import type { Format, Row } from "./format.ts";
import { jsonLines, jsonValues } from "./json.ts";
import { plainText, textLines } from "./text.ts";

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
  const layout = /[,;\t|]/.test(head) && (await import("./table-layout.ts")).findLayout(head.slice(0, 4096), columns);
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
