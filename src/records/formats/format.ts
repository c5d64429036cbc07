import type { SumscopeError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import type { Chunks } from "../bytes.ts";
import type { Notation } from "../cells.ts";

/** One item of a file, before its columns are read as fields, or why there is none. */
export interface Row {
  /** The file, and the line or row. */
  where: string;
  value?: unknown;
  error?: SumscopeError;
  /** It is a whole file, and so is a file that gives it a field. */
  isTranscript?: boolean;
  /** For a column that comes from a table, whose values are all text, how it writes numbers. */
  cells?(column: string): Notation | undefined;
}

export interface TextInput extends Observer {
  name: string;
  text: Chunks<string>;
  /** The start of the text. */
  head: string;
  /** The field that plain text fills. */
  textField: string;
  /** Columns that the user has named. */
  columns: readonly string[];
  /** Whether the user or the extension says so, and not only the content. */
  isJsonLines: boolean;
}

/** Rows come a few at a time, which keeps the cost of waiting for each one low. */
export type Format = (input: TextInput) => Chunks<Row[]>;
