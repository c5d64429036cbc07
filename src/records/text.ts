// From bytes to text and its lines: UTF-8, UTF-16, or Windows-1252 where a line is not UTF-8 and reads as a Western
// language.
import { isUtf8 } from "node:buffer";
import { failAt, option, SumscopeError } from "../errors.ts";
import { firstOfEach, type Observer, type Progress, warnerOf } from "../observer.ts";
import { type Chunks, inputName, peekBytes, readBytes, unreadable } from "./bytes.ts";
import { LIMITS, tooLong } from "./limits.ts";

/** Stands for bytes that are not text, so that only the record that holds them fails. No real text has it. */
export const NOT_TEXT = "\0";
export const NOT_TEXT_MESSAGE =
  "This is not text in UTF-8, UTF-16 or Windows-1252, or it holds NUL characters. Save the file as UTF-8.";

/** In a line read as Latin-1: bytes that Windows-1252 lacks, the runs that other alphabets make, and some UTF-8. */
const NOT_WESTERN = /[\x81\x8d\x8f\x90\x9d]|[\xa1-\xff]{4}|[\xc2-\xc5][\x80-\xbf]|\xe2[\x80-\xbf]{2}/;

export interface TextOptions extends Observer {
  /** Receives the share of the file that has been read. */
  onRead?: Progress;
}

/** Streams the text of a file, or of stdin for "-", without its byte-order mark. */
export async function* readText(path: string, options: TextOptions = {}): Chunks<string> {
  const tell = firstOfEach(warnerOf(options));
  const onLegacy = (): void => tell(`${inputName(path)} is not UTF-8, so it is read as Windows-1252.`);
  let first = true;
  try {
    const [head, chunks] = await peekBytes(readBytes(path, options.onRead));
    const order = utf16Order(head);
    for await (const text of order ? decodeUtf16(chunks, order) : decodeUtf8(chunks, onLegacy)) {
      if (!text) continue;
      yield first ? text.replace(/^\uFEFF+/, "") : text;
      first = false;
    }
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** From the byte-order mark, or else from the zero bytes of the first two characters. */
function utf16Order(head: Buffer): "utf-16le" | "utf-16be" | undefined {
  const start = head.toString("hex", 0, 4);
  if (/^fffe|^((?!00)..00){2}/.test(start)) return "utf-16le";
  return /^feff|^(00(?!00)..){2}/.test(start) ? "utf-16be" : undefined;
}

async function* decodeUtf16(chunks: Chunks, order: string): Chunks<string> {
  const decoder = new TextDecoder(order, { fatal: true });
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  yield decoder.decode();
}

async function* decodeUtf8(chunks: Chunks, onLegacy: () => void): Chunks<string> {
  const legacy = new TextDecoder("windows-1252");
  function decodeLine(latin1: string): string {
    const bytes = Buffer.from(latin1, "latin1");
    if (isUtf8(bytes)) return bytes.toString();
    if (latin1.includes(NOT_TEXT) || NOT_WESTERN.test(latin1)) return bytes.toString().replaceAll("\uFFFD", NOT_TEXT);
    onLegacy();
    // Without `stream`, some releases of Node decode this as Latin-1, which lacks curly quotes and the euro.
    return legacy.decode(bytes, { stream: true });
  }
  const decode = (bytes: Buffer): string =>
    isUtf8(bytes) ? bytes.toString() : bytes.toString("latin1").replace(/[^\n]+/g, decodeLine);

  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = held.length > 0 ? Buffer.concat([held, chunk]) : chunk;
    // A chunk ends after a line where it can, and never within a character.
    const end = bytes.lastIndexOf(0x0a) + 1 || lastWholeCharacter(bytes);
    yield decode(bytes.subarray(0, end));
    held = bytes.subarray(end);
  }
  yield decode(held);
}

function lastWholeCharacter(bytes: Buffer): number {
  const tail = bytes.toString("latin1", Math.max(0, bytes.length - 4));
  return bytes.length - (/[\xc0-\xff][\x80-\xbf]*$/.exec(tail)?.[0].length ?? 0);
}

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

/** The whole text of a small file, such as a configuration. */
export function readTextFile(path: string): Promise<string> {
  return wholeText(readText(path, { onWarning() {} }), inputName(path));
}

/** Every line break becomes a line feed. */
export async function wholeText(chunks: Chunks<string>, name: string): Promise<string> {
  const texts: string[] = [];
  let length = 0;
  for await (const lines of splitLines(chunks, name)) {
    for (const { number, text, error } of lines) {
      if (error) failAt(`${name}, line ${number}`, error);
      length += text.length + 1;
    }
    if (length > LIMITS.recordCharacters) {
      failAt(name, tooLong(`If each line is a record, add ${option("inputFormat", "lines")}.`));
    }
    if (lines.length > 0) texts.push(lines.map(({ text }) => text).join("\n"));
  }
  return texts.join("\n");
}
