import { basename } from "node:path";
import { attempt, option, SumscopeError, UsageError } from "../errors.ts";
import { type Observer, type Progress, type Warn, warnerOf } from "../observer.ts";
import { everyLine, fieldOfExtension, fieldsOf, withBeside } from "./aligned.ts";
import { type Chunks, inputName, kindOfPath } from "./bytes.ts";
import { type ColumnOptions, checkFieldNames, namedColumns } from "./columns.ts";
import type { Row } from "./formats/format.ts";
import {
  EXTENSIONS,
  extensionOf,
  FORMAT_NAMES,
  type FormatName,
  gatherTurns,
  isSubtitleFile,
  openRows,
  textLines,
} from "./formats/formats.ts";
import { type InputFiles, inputFiles, isStream, type OtherFiles, partitionOf } from "./input-files.ts";
import { type Join, openJoin } from "./join.ts";
import { watchForMisreadings } from "./misreadings.ts";
import { type Input, type InputRecord, isObject } from "./record.ts";
import { createShape } from "./shape.ts";

/** A record, or why there is none, with its place in the input. One bad row never hides the rows after it. */
export type Entry = {
  where: string;
  /** Of a row that cannot be read, if its file is one system's. */
  system?: string;
} & ({ record: InputRecord; error?: undefined } | { record?: undefined; error: SumscopeError });

export type Entries = AsyncIterable<Entry> | Iterable<Entry>;

export interface ReadOptions extends ColumnOptions, OtherFiles, Observer {
  /** By default, as the extension or the content says. */
  inputFormat?: FormatName;
  /** @internal Takes each line of plain text as a record, in place of the whole file. */
  textByLine?: boolean;
  /** @internal Receives the share of the input that has been read. */
  onRead?: Progress;
  /** @internal Hears of a file or row that was handed over and is not read. By default that is a warning. */
  onUnread?: Warn;
}

/** Streams the records of a file or folder in any of the formats that the commands read. */
export async function* readRecords(input: Input, options: ReadOptions = {}): AsyncGenerator<Entry> {
  checkFieldNames(Object.keys({ ...options.fields, ...options.with }));
  if (options.inputFormat !== undefined && !FORMAT_NAMES.includes(options.inputFormat)) {
    throw new UsageError(`There is no format "${options.inputFormat}". Choose from: ${FORMAT_NAMES.join(", ")}.`);
  }
  const found = typeof input === "string" ? inputFiles(input, options) : { files: [], ignored: [], beside: [] };
  const shape = createShape(nameOf(input), { ...options, fields: { ...options.fields, ...fieldsOf(found.beside) } });
  const keeps = options.asIs ? () => true : watchForMisreadings(warnerOf(options));
  function keptOf(row: Row): InputRecord | undefined {
    const record = shape(row);
    return keeps(record, row.where) ? record : undefined;
  }
  for await (const rows of rowsOf(input, found, options)) {
    options.signal?.throwIfAborted();
    for (const row of rows) {
      const { where } = row;
      const { value: record, error } = row.error ? row : attempt(() => keptOf(row));
      if (error) yield { where, error };
      else if (record) yield { where, record: record as InputRecord };
    }
  }
}

/** For a pass over an input besides the one that tells of it. */
export function quietly(options: ReadOptions): ReadOptions {
  return { ...options, onRead: undefined, onNote: undefined, onWarning() {} };
}

export function nameOf(input: Input): string {
  return typeof input === "string" ? inputName(input) : "records";
}

async function* rowsOfRecords(records: Exclude<Input, string>): Chunks<Row[]> {
  let count = 0;
  for await (const value of records) yield [{ where: `record ${++count}`, value }];
}

/** The input's rows, with what other files add to them. */
async function* rowsOf(input: Input, found: InputFiles, options: ReadOptions): Chunks<Row[]> {
  const { beside } = found;
  const joins: Join[] = [];
  for (const path of [options.join ?? []].flat()) {
    if (path === "-" && input === "-") throw new UsageError(`${option("join")} and the input cannot both be stdin.`);
    const { fields, onNote, onWarning, onUnread } = options;
    const rows = rowsOfFiles(path, inputFiles(path), { fields, onNote, onWarning, onUnread });
    joins.push(await openJoin(inputName(path), rows, options));
  }
  function rowsWith(chosen: ReadOptions, warnOfJoin: Warn): Chunks<Row[]> {
    const own = typeof input === "string" ? rowsOfFiles(input, found, chosen) : rowsOfRecords(input);
    const unread = options.onUnread ?? warnOfJoin;
    const rows = beside.length > 0 ? withBeside(own, beside, nameOf(input), chosen, unread) : own;
    return joins.reduce((joined, join) => join(joined, warnOfJoin, unread), rows);
  }

  // One missing line would shift every record after it, and ids that match nothing are best known before slow work.
  const readsAhead =
    beside.length + joins.length > 0 && typeof input === "string" && !isStream(input, { with: options.with });
  if (readsAhead) for await (const _ of rowsWith(quietly(options), warnerOf(options)));
  yield* rowsWith(options, warnerOf(readsAhead ? quietly(options) : options));
}

async function* rowsOfFiles(
  input: string,
  { files, ignored, beside }: InputFiles,
  options: ReadOptions,
): Chunks<Row[]> {
  if (ignored.length > 0) {
    const unread = options.onUnread ?? warnerOf(options);
    unread(
      `${ignored.length} subfolder(s) or file(s) of other kinds in ${input} are not read, such as ${basename(ignored[0])}.`,
    );
  }
  const { inputFormat, textField = "source", textByLine } = options;
  const [inFolder, columns] = [kindOfPath(input) === "folder", namedColumns(options)];
  const lineFiles = beside.filter(([, path]) => kindOfPath(path) !== "folder");

  for (const [i, path] of files.entries()) {
    const onRead = (share: number): void => options.onRead?.((i + share) / files.length);
    const field = fieldOfExtension(path);
    const isText = !Object.hasOwn(EXTENSIONS, extensionOf(path));
    const isSubtitles = isSubtitleFile(path) && inputFormat === undefined;
    const aligned = !inFolder && !isSubtitles && (lineFiles.length > 0 || (field !== undefined && !textByLine));
    const unfilled = [textField, "source", "summary"].find((name) => !beside.some(([other]) => other === name));
    const reading = {
      ...options,
      columns,
      onRead,
      format: inputFormat ?? (field || isSubtitles || (inFolder && isText) ? "text" : undefined),
      textField: isSubtitles ? "source" : (field ?? unfilled ?? textField),
      readAsText: aligned ? everyLine(path, lineFiles) : textByLine ? textLines : undefined,
    };
    const partition = Object.fromEntries(partitionOf(input, path));
    const completed = (row: Row): Row => ({
      ...row,
      value: isObject(row.value) ? { ...partition, ...row.value } : row.value,
      isTranscript: !inFolder,
    });
    try {
      const opened = await openRows(path, reading);
      const mayBeTurns = !options.asIs && !options.fields?.source && textField === "source";
      for await (const rows of mayBeTurns ? gatherTurns(opened, path) : opened) {
        yield inFolder || isSubtitles ? rows.map(completed) : rows;
      }
    } catch (error) {
      // In a folder of texts, a file is one record, and fails alone.
      if (!(inFolder && isText && error instanceof SumscopeError)) throw error;
      yield [{ where: path, error }];
    }
  }
}
