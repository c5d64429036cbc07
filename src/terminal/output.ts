import { once } from "node:events";
import { fstatSync, writeFileSync } from "node:fs";
import type { Observer } from "../observer.ts";

const BAR_WIDTH = 24;
const REDRAW_MS = 100;
/** In a log file, progress gets a line of its own now and then. */
const LOG_MS = 30_000;

/** The controls that JSON leaves unescaped, the separators of lines, and what turns the direction of all that follows. */
const OBEYED_IN_JSON = /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

const STDOUT = 1;

let stdoutIsFile: boolean | undefined;
let barIsShown = false;
let lastDrawn = Date.now();

/** Writes a line to stdout, waiting if its reader is slow. */
export async function print(text: string): Promise<void> {
  clearProgress();
  const line = `${process.stdout.isTTY ? text.replace(OBEYED_IN_JSON, escaped) : text}\n`;
  stdoutIsFile ??= fstatSync(STDOUT).isFile();
  if (stdoutIsFile) writeToFile(line);
  else if (!process.stdout.write(line)) await once(process.stdout, "drain");
}

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Node's own stream says nothing when a full disk takes only part of a write. */
function writeToFile(text: string): void {
  try {
    writeFileSync(STDOUT, text);
  } catch (error) {
    process.stdout.emit("error", error);
  }
}

/** Writes a line to stderr. */
export function note(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

export function warn(message: string): void {
  note(`warning: ${message}`);
}

/** Shows how far some work has come, from 0 to 1, on stderr. */
function showProgress(label: string, share: number): void {
  const { isTTY, columns } = process.stderr;
  if (Date.now() - lastDrawn < (isTTY ? REDRAW_MS : LOG_MS)) return;
  lastDrawn = Date.now();
  const done = Math.min(1, Math.max(0, share));
  const text = `${String(Math.floor(100 * done)).padStart(3)}% ${printable(label)}`;
  if (!isTTY) {
    note(text);
    return;
  }
  const bar = "█".repeat(Math.round(BAR_WIDTH * done)).padEnd(BAR_WIDTH, "░");
  process.stderr.write(`\r\x1b[K${`${bar} ${text}`.slice(0, (columns || 80) - 1)}`);
  barIsShown = true;
}

function clearProgress(): void {
  if (barIsShown) process.stderr.write("\r\x1b[K");
  barIsShown = false;
}

/** Users' text without the characters that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, " ").replace(OBEYED_IN_JSON, " ");
}

/** Reports on stderr. */
export function observer(): Observer {
  return { onNote: note, onWarning: warn, onProgress: showProgress };
}
