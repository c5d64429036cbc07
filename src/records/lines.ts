import { SumscopeError } from "../errors.ts";
import { type Chunks, inputName } from "./bytes.ts";
import { NOT_TEXT, NOT_TEXT_MESSAGE, readText, type TextOptions } from "./decode.ts";
import { LIMITS, tooLong } from "./limits.ts";

export interface Line {
  /** Counted from 1. */
  number: number;
  /** Without its line break. */
  text: string;
  /** Why `text` is not to be used, if it is not. */
  error?: SumscopeError;
}

/** A line this many times too long is taken to have no end. */
const ENDLESS = 16;

/** Streams the lines of a file, or of stdin for "-". What follows the last line break is a line too, even if empty. */
export async function* readLines(path: string, options: TextOptions & { longest?: number } = {}): AsyncGenerator<Line> {
  for await (const lines of splitLines(readText(path, options), inputName(path), options)) yield* lines;
}

/** The lines that end in each chunk. A carriage return alone ends a line until the first line feed is seen. */
export async function* splitLines(
  chunks: Chunks<string>,
  name: string,
  { longest = LIMITS.recordCharacters, skipBlank = false } = {},
): AsyncGenerator<Line[]> {
  let [number, open, length] = [0, "", 0];
  let lineBreak = "\r";
  let lines: Line[] = [];
  function close(): void {
    number++;
    if (skipBlank && !open.trim()) return;
    const line = { number, text: open.endsWith("\r") ? open.slice(0, -1) : open };
    lines.push(open.includes(NOT_TEXT) ? { ...line, error: new SumscopeError(NOT_TEXT_MESSAGE) } : line);
  }

  for await (const chunk of chunks) {
    if (chunk.includes("\n")) lineBreak = "\n";
    // A carriage return at the very end may yet be followed by its line feed.
    const [first, ...others] = chunk.split(lineBreak === "\n" ? "\n" : /\r(?!$)/);
    const skipping = length > longest;
    length += first.length;
    if (length > ENDLESS * longest) throw new SumscopeError(`${name}, line ${number} does not end.`);

    if (length <= longest) open += first;
    else if (!skipping) lines.push({ number: ++number, text: "", error: tooLong("Put each record on its own line.") });
    for (const next of others) {
      if (length <= longest) close();
      open = next;
      length = next.length;
    }
    yield lines;
    lines = [];
  }
  if (length <= longest) close();
  yield lines;
}
