import { basename } from "node:path";
import { SumscopeError, UsageError } from "../errors.ts";
import { type Observer, type Progress, warn } from "../observer.ts";
import { everyLine, fieldOfExtension, fieldsOf, withBeside } from "./aligned.ts";
import { type Chunks, inputName, kindOfPath } from "./bytes.ts";
import { type ColumnOptions, checkFieldNames } from "./columns.ts";
import type { Row } from "./formats/format.ts";
import { EXTENSIONS, extensionOf, FORMAT_NAMES, type FormatName, openRows } from "./formats/formats.ts";
import { textLines } from "./formats/text.ts";
import { type InputFiles, inputFiles, isStream } from "./input-files.ts";
import type { InputRecord } from "./record.ts";
import { createShape, type Shape } from "./shape.ts";

/** A path, "-" for stdin, or the records themselves. */
export type Input = string | Iterable<object> | AsyncIterable<object>;

/** A record, or why there is none, with its place in the input. One bad row never hides the rows after it. */
export type Entry = { where: string } & (
  | { record: InputRecord; error?: undefined }
  | { record?: undefined; error: SumscopeError }
);

export interface ReadOptions extends ColumnOptions, Observer {
  /** By default, as the extension or the content says. */
  inputFormat?: FormatName;
  /** For a field, a file with its text for each record on a line, or a folder with a file named as each record's id. */
  with?: Readonly<Record<string, string | readonly string[]>>;
  /** @internal Takes each line of plain text as a record, in place of the whole file. */
  textByLine?: boolean;
  /** @internal Receives the share of the input that has been read. */
  onRead?: Progress;
}

/** Streams the records of a file or folder in any of the formats that the commands read. */
export async function* readRecords(input: Input, options: ReadOptions = {}): AsyncGenerator<Entry> {
  checkFieldNames(options.fields);
  checkFieldNames(Object.fromEntries(Object.keys(options.with ?? {}).map((field) => [field, ""])));
  if (options.inputFormat !== undefined && !FORMAT_NAMES.includes(options.inputFormat)) {
    throw new UsageError(`There is no format "${options.inputFormat}". Choose from: ${FORMAT_NAMES.join(", ")}.`);
  }
  const found = typeof input === "string" ? inputFiles(input, options.with) : { files: [], ignored: [], beside: [] };
  const shape = createShape(nameOf(input), { ...options, fields: { ...options.fields, ...fieldsOf(found.beside) } });
  for await (const rows of typeof input === "string" ? rowsOfPath(input, found, options) : rowsOfRecords(input)) {
    options.signal?.throwIfAborted();
    for (const row of rows) yield entryOf(row, shape);
  }
}

export function nameOf(input: Input): string {
  return typeof input === "string" ? inputName(input) : "records";
}

function entryOf({ where, value, error, decimal }: Row, shape: Shape): Entry {
  try {
    return error ? { where, error } : { where, record: shape(value, decimal) };
  } catch (thrown) {
    if (thrown instanceof SumscopeError) return { where, error: thrown };
    throw thrown;
  }
}

async function* rowsOfRecords(records: Exclude<Input, string>): Chunks<Row[]> {
  let count = 0;
  for await (const value of records) yield [{ where: `record ${++count}`, value }];
}

async function* rowsOfPath(path: string, found: InputFiles, options: ReadOptions): Chunks<Row[]> {
  const { beside, ignored } = found;
  if (ignored.length > 0) {
    warn(options, `${ignored.length} file(s) of other kinds in ${path} are not read, such as ${basename(ignored[0])}.`);
  }
  const rowsWith = (chosen: ReadOptions): Chunks<Row[]> => {
    const rows = rowsOfFiles(found, kindOfPath(path) === "folder", chosen);
    return beside.length > 0 ? withBeside(rows, beside, inputName(path), chosen) : rows;
  };
  // One missing line would shift every record after it, so files are read through once before any is used.
  if (beside.length > 0 && !isStream(path, options.with)) {
    for await (const _ of rowsWith({ ...options, onRead: undefined, onWarning() {} }));
  }
  yield* rowsWith(options);
}

async function* rowsOfFiles({ files, beside }: InputFiles, inFolder: boolean, options: ReadOptions): Chunks<Row[]> {
  const { inputFormat, textField = "source", textByLine, fields = {} } = options;
  const columns = Object.values(fields).flatMap((value) => [value, ...value.split(",")]);
  const lineFiles = beside.filter(([, path]) => kindOfPath(path) !== "folder");

  for (const [i, path] of files.entries()) {
    const onRead = (share: number): void => options.onRead?.((i + share) / files.length);
    const field = fieldOfExtension(path);
    const isText = !Object.hasOwn(EXTENSIONS, extensionOf(path));
    const aligned = !inFolder && (lineFiles.length > 0 || (field !== undefined && !textByLine));
    const unfilled = [textField, "source", "summary"].find((name) => !beside.some(([other]) => other === name));
    const reading = {
      ...options,
      columns,
      onRead,
      format: inputFormat ?? (field || (inFolder && isText) ? "text" : undefined),
      textField: field ?? unfilled ?? textField,
      readAsText: aligned ? everyLine(path, lineFiles) : textByLine ? textLines : undefined,
    };
    try {
      yield* await openRows(path, reading);
    } catch (error) {
      // In a folder of texts, a file is one record, and fails alone.
      if (!(inFolder && isText && error instanceof SumscopeError)) throw error;
      yield [{ where: path, error }];
    }
  }
}
