// The files that an input stands for.

import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join, relative, resolve, sep } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { SumscopeError } from "../errors.ts";
import { type Beside, siblingsOf } from "./aligned.ts";
import { kindOfPath } from "./bytes.ts";
import { EXTENSIONS, extensionOf, SUBTITLE_EXTENSIONS } from "./formats/formats.ts";

const TEXT_EXTENSIONS = ["", ".txt", ".text", ".md", ".story", ...SUBTITLE_EXTENSIONS];

/** A folder such as `system=A`, as Spark, pandas and DuckDB split a table by a column's values. */
const PARTITION = /^([^=]+)=(.*)$/;
/** What those leave beside the parts. */
const BOOKKEEPING = /^_(SUCCESS|(common_)?metadata|(started|committed)_\d+)$/;
const ABOUT_DATA = /^(README|LICEN[CS]E)\b/i;

/** The other files that an input's records take fields from. */
export interface OtherFiles {
  /** For a field, a file with its text for each record on a line, or a folder with a file named as each record's id. */
  with?: Readonly<Record<string, string | readonly string[]>>;
  /** A file of records, or several. Each record gains the columns of the row there that has its `id`. */
  join?: string | readonly string[];
  /** @internal The run folder, which is no part of an input that it lies in. */
  out?: string;
}

export interface InputFiles {
  /** Read one after another. */
  files: string[];
  /** In a folder, but of no kind that is read, or a folder itself. */
  ignored: string[];
  beside: Beside;
}

export function inputFiles(path: string, others: OtherFiles = {}): InputFiles {
  const { with: given = {} } = others;
  const named = Object.entries(given).flatMap(([field, paths]) => [paths].flat().map((each) => [field, each] as const));
  if (kindOfPath(path) !== "folder") {
    return { files: [path], ignored: [], beside: [...siblingsOf(path, Object.keys(given)), ...named] };
  }
  // A run folder stands for its results.
  if (["manifest.json", "results.jsonl"].every((name) => existsSync(join(path, name)))) {
    return { files: [join(path, "results.jsonl")], ignored: [], beside: named };
  }
  const apart = [...named.map(([, each]) => each), others.join ?? [], others.out ?? []]
    .flat()
    .map((each) => resolve(each));
  const parts = partsIn(path).filter((part) => !apart.includes(resolve(part)));
  const all = parts.filter(isFile);
  const data = all.filter((file) => Object.hasOwn(EXTENSIONS, extensionOf(file)));
  const texts = all.filter((file) => TEXT_EXTENSIONS.includes(extensionOf(file)) || /\.\d+$/.test(file));
  const files = data.length >= texts.length ? data : texts;
  if (files.length === 0) {
    throw new SumscopeError(`The folder ${path} holds no text files (.txt) or files of records. Name a file in it.`);
  }
  const chosen = new Set(files);
  return {
    files,
    ignored: parts.filter((part) => !chosen.has(part) && !ABOUT_DATA.test(basename(part))),
    beside: named,
  };
}

function partsIn(folder: string): string[] {
  return pathsIn(folder).flatMap((path) => {
    if (isFile(path)) return BOOKKEEPING.test(basename(path)) ? [] : path;
    return PARTITION.test(basename(path)) && statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? partsIn(path)
      : path;
  });
}

/** The columns that the folders between an input and one of its files stand for. */
export function partitionOf(input: string, file: string): [column: string, value: string | number | null][] {
  return relative(input, file)
    .split(sep)
    .slice(0, -1)
    .map((folder) => {
      const [column, value] = (PARTITION.exec(folder) as RegExpExecArray).slice(1).map((part) => unescapeUrl(part));
      if (value === "__HIVE_DEFAULT_PARTITION__") return [column, null];
      return [column, String(Number(value)) === value && Number.isFinite(Number(value)) ? Number(value) : value];
    });
}

export const filesIn = (folder: string): string[] => pathsIn(folder).filter(isFile);

const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** Those that are not hidden, with 2.txt before 10.txt. */
function pathsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !name.startsWith("."))
    .sort()
    .sort(new Intl.Collator("en", { numeric: true }).compare)
    .map((name) => join(folder, name));
}

/** Whether any part of an input can be read only once. */
export function isStream(path: string, others: OtherFiles): boolean {
  return [path, ...Object.values(others.with ?? {}), others.join ?? []]
    .flat()
    .some((each) => kindOfPath(each) === "stream");
}
