// The files of a run folder, which hold only whole lines at every moment.
import {
  appendFileSync,
  closeSync,
  copyFileSync,
  existsSync,
  fstatSync,
  fsyncSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  truncateSync,
} from "node:fs";
import { tryJson } from "../records/cells.ts";
import { type InputRecord, isObject } from "../records/record.ts";

/** A crash of the whole machine loses at most the lines of this long. */
const SYNC_MS = 1000;
const BLOCK = 1 << 20;
const LINE_FEED = 0x0a;

/** Where a line lies in its file, in bytes. */
export interface Extent {
  offset: number;
  length: number;
}

/** Undefined for a line that was damaged. */
export function parsed(text: string): InputRecord | undefined {
  const value = tryJson(text);
  return isObject(value) ? value : undefined;
}

/** A last line without a line feed was cut off by a crash, unless it parses: then an editor left the line feed out. */
export function* linesOf(path: string): Generator<Extent & { text: string }> {
  if (!existsSync(path)) return;
  const file = openSync(path, "r");
  try {
    let [offset, rest]: [number, Buffer] = [0, Buffer.alloc(0)];
    for (let block = bytesAt(file, 0, BLOCK); block.length > 0; ) {
      rest = Buffer.concat([rest, block]);
      for (let length = rest.indexOf(LINE_FEED); length >= 0; length = rest.indexOf(LINE_FEED)) {
        const text = rest.toString("utf8", 0, length).trim();
        if (text) yield { offset, length, text };
        [offset, rest] = [offset + length + 1, rest.subarray(length + 1)];
      }
      block = bytesAt(file, offset + rest.length, BLOCK + rest.length);
    }
    const text = rest.toString().trim();
    if (parsed(text)) yield { offset, length: rest.length, text };
  } finally {
    closeSync(file);
  }
}

export function bytesAt(file: number, offset: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
}

/**
 * A file that is written anew from its first line. While the lines are those that it has, nothing is written, and past
 * its end they are appended. After `rewrite` they go to a draft. Files are cut by their paths, since Windows lets one
 * that was opened for appending only grow.
 */
export class LineFile {
  private readonly path: string;
  private readonly file: number;
  private size: number;
  private passed = 0;
  private synced = { at: 0, size: 0 };
  private draft: LineFile | undefined;

  constructor(path: string) {
    this.path = path;
    this.file = openSync(path, "a+");
    this.size = lengthOfWholeLines(this.file);
    const last = this.read({ offset: this.size, length: fstatSync(this.file).size - this.size });
    if (parsed(last)) appendFileSync(this.file, "\n");
    else if (last) truncateSync(path, this.size);
    this.size = this.synced.size = fstatSync(this.file).size;
    rmSync(`${path}.part`, { force: true });
  }

  read({ offset, length }: Extent): string {
    return bytesAt(this.file, offset, length).toString().trim();
  }

  /** Whether it has lines that have not been passed. */
  hasMore(): boolean {
    return this.passed < this.size;
  }

  hasNext(text: string): boolean {
    const line = Buffer.from(`${text}\n`);
    return this.hasMore() && line.equals(bytesAt(this.file, this.passed, line.length));
  }

  /** Unless it has this line next, or has no more, call `rewrite` first. */
  put(text: string): void {
    if (this.draft) this.draft.append(text);
    else {
      if (!this.hasMore()) this.append(text);
      this.passed += Buffer.byteLength(text) + 1;
    }
  }

  append(text: string): void {
    const line = Buffer.from(`${text}\n`);
    try {
      appendFileSync(this.file, line);
    } catch (error) {
      truncateSync(this.path, this.size);
      throw error;
    }
    this.size += line.length;
    if (Date.now() - this.synced.at > SYNC_MS) this.sync();
  }

  rewrite(): void {
    if (this.draft) return;
    copyFileSync(this.path, `${this.path}.part`);
    truncateSync(`${this.path}.part`, this.passed);
    this.draft = new LineFile(`${this.path}.part`);
  }

  sync(): void {
    this.draft?.sync();
    if (this.size === this.synced.size) return;
    fsyncSync(this.file);
    this.synced = { at: Date.now(), size: this.size };
  }

  /** Windows replaces no file that is open. */
  close(replace = false): void {
    try {
      this.sync();
    } finally {
      closeSync(this.file);
      this.draft?.close();
    }
    if (this.draft && replace) renameSync(this.draft.path, this.path);
    else rmSync(`${this.path}.part`, { force: true });
  }
}

function lengthOfWholeLines(file: number): number {
  for (let end = fstatSync(file).size; end > 0; end -= BLOCK) {
    const start = Math.max(0, end - BLOCK);
    const lineFeed = bytesAt(file, start, end - start).lastIndexOf(LINE_FEED);
    if (lineFeed >= 0) return start + lineFeed + 1;
  }
  return 0;
}
