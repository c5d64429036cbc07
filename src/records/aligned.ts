// Files whose lines are the fields of records: test.source beside test.target.

import { existsSync, readdirSync } from "node:fs";
import { basename, join, parse } from "node:path";
import { option, SumscopeError, UsageError } from "../errors.ts";
import type { Warn } from "../observer.ts";
import { groupBy } from "../stats/describe.ts";
import { type Chunks, kindOfPath } from "./bytes.ts";
import { LIST_FIELDS } from "./columns.ts";
import type { Format, Row } from "./formats/format.ts";
import { extensionOf } from "./formats/formats.ts";
import { isObject } from "./record.ts";
import { type Line, readText, readTextFile, splitLines, type TextOptions } from "./text.ts";

/** A field and the file that holds it. `reference` may have several, as may any field that is a list. */
export type Beside = readonly (readonly [field: string, path: string])[];

const USUAL_EXTENSIONS: Record<string, string[]> = {
  source: [".source", ".src"],
  reference: [".target", ".tgt", ".ref", ".gold"],
  summary: [".hypo", ".hyp", ".pred", ".candidate"],
};

export function fieldOfExtension(path: string): string | undefined {
  return Object.keys(USUAL_EXTENSIONS).find((field) => USUAL_EXTENSIONS[field].includes(extensionOf(path)));
}

/** The files of the same name that hold the other fields. */
export function siblingsOf(path: string, given: readonly string[]): Beside {
  const own = fieldOfExtension(path);
  const stem = path.replace(/\.gz$/i, "").replace(/\.\w+$/, "");
  return Object.keys(USUAL_EXTENSIONS)
    .filter((field) => own && field !== own && !given.includes(field))
    .flatMap((field) => {
      const found = USUAL_EXTENSIONS[field].flatMap((end) => [stem + end, `${stem}${end}.gz`]).find(existsSync);
      return found ? [[field, found] as const] : [];
    });
}

/** Every line is a record, blank ones too, up to the last line on which any of the files has text. */
export function everyLine(path: string, beside: Beside): Format {
  return async function* ({ name, text, textField }) {
    const longest = await commonLength([path, ...beside.map(([, other]) => other)]);
    const count = kindOfPath(path) === "stream" ? Infinity : longest;
    for await (const { number, text: line, error } of wholeLines(text, name)) {
      if (number <= count) yield [{ where: `${name}, line ${number}`, value: { [textField]: line }, error }];
    }
  };
}

/** The lines without the empty one after the last line break. */
async function* wholeLines(text: Chunks<string>, name: string): AsyncGenerator<Line> {
  let previous: Line | undefined;
  for await (const lines of splitLines(text, name)) {
    for (const line of lines) {
      if (previous) yield previous;
      previous = line;
    }
  }
  if (previous?.text || previous?.error) yield previous;
}

async function commonLength(paths: readonly string[]): Promise<number> {
  const sizes: { path: string; lines: number; lastText: number }[] = [];
  for (const path of paths.filter((each) => kindOfPath(each) === "file")) {
    const size = { path, lines: 0, lastText: 0 };
    for await (const { number, text, error } of wholeLines(readText(path, { onWarning() {} }), path)) {
      size.lines = number;
      if (text.trim() || error) size.lastText = number;
    }
    sizes.push(size);
  }
  const count = Math.max(0, ...sizes.map(({ lastText }) => lastText));
  if (sizes.every(({ lines }) => lines >= count)) return count;
  const counts = sizes.map(({ path, lines }) => `${path} has ${lines} lines`).join(", and ");
  throw new SumscopeError(`${counts}. Each must have one line for each record.`);
}

/** The column in which `withBeside` puts a file's text. */
const columnOf = (path: string): string => `file ${path.replaceAll(",", " ")}`;

/** Which of those columns is which field, as the option `fields` would say it. */
export function fieldsOf(beside: Beside): Record<string, string> {
  return Object.fromEntries(
    [...groupBy(beside, ([field]) => field)].map(([field, files]) => {
      const to = files.length > 1 && field === "reference" ? "references" : field;
      if (files.length > 1 && !LIST_FIELDS.includes(to)) throw new UsageError(`Name one file for ${field}.`);
      return [to, files.map(([, path]) => columnOf(path)).join()];
    }),
  );
}

/** Adds to each row the next line of each file, or from each folder the file that the row's id names. */
export async function* withBeside(
  rows: Chunks<Row[]>,
  beside: Beside,
  name: string,
  options: TextOptions,
  unread: Warn,
): Chunks<Row[]> {
  if (beside.some(([, path]) => path === "-")) throw new UsageError(`${option("with")} needs a file, not stdin.`);
  const others = beside.map(([, path]) =>
    kindOfPath(path) === "folder"
      ? { path, folder: filesById(path) }
      : { path, lines: wholeLines(readText(path, { ...options, onRead: undefined }), path) },
  );
  const uneven = (path: string, than: string): SumscopeError =>
    new SumscopeError(`${path} has ${than} lines than ${name} has records. Each must have one line for each record.`);

  async function complete(row: Row): Promise<Row> {
    const value: Record<string, unknown> = isObject(row.value) ? { ...row.value } : {};
    let { error } = row;
    for (const { path, lines, folder } of others) {
      const line = folder
        ? await folder.read(value.id)
        : row.isTranscript
          ? await joined(lines)
          : (await lines.next()).value;
      if (!line) throw uneven(path, "fewer");
      error ??= line.error && new SumscopeError(`In ${path}: ${line.error.message}`);
      value[columnOf(path)] = line.text;
    }
    return { ...row, value: isObject(row.value) ? value : row.value, error };
  }

  try {
    for await (const some of rows) for (const row of some) yield [await complete(row)];
    for (const { path, lines, folder } of others) {
      for await (const { text } of lines ?? []) if (text.trim()) throw uneven(path, "more");
      const [first, ...rest] = folder?.unused ?? [];
      if (first) unread(`${1 + rest.length} file(s) in ${path} match no record of ${name}, such as ${first}.`);
    }
  } finally {
    for (const { lines } of others) await lines?.return(undefined);
  }
}

type Text = Pick<Line, "text" | "error">;

async function joined(lines: AsyncIterable<Line>): Promise<Text> {
  const all: Line[] = [];
  for await (const line of lines) all.push(line);
  const text = all.map((line) => line.text).join("\n");
  return { text: text.trim(), error: all.find(({ error }) => error)?.error };
}

/** An id finds the file of that name, or else the only one that differs in its extension, as call.txt for call.vtt. */
function filesById(folder: string): { read(id: unknown): Promise<Text>; unused: Set<string> } {
  const names = readdirSync(folder).filter((name) => !name.startsWith("."));
  const [all, unused, byStem] = [new Set(names), new Set(names), groupBy(names, (name) => parse(name).name)];
  async function read(id: unknown): Promise<Text> {
    const own = basename(String(id));
    const alike = byStem.get(own.replace(/\.(vtt|srt|txt|md|json|jsonl|csv)$/i, "")) ?? [];
    const name = !all.has(own) && alike.length === 1 ? alike[0] : own;
    unused.delete(name);
    try {
      return { text: (await readTextFile(join(folder, name))).trim() };
    } catch (error) {
      if (error instanceof SumscopeError) return { text: "", error };
      throw error;
    }
  }
  return { read, unused };
}
