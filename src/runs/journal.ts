import { appendFileSync, closeSync, fstatSync, fsyncSync, openSync, readSync, truncateSync } from "node:fs";

/** A crash of the whole machine loses at most the lines of this long. */
const SYNC_MS = 1000;

/**
 * A file of lines that only grows, and never keeps half a line. It is cut by its path, since Windows lets a file that
 * was opened for appending only grow.
 */
export class Journal {
  private readonly path: string;
  private readonly file: number;
  private size: number;
  private synced = { at: 0, size: 0 };

  /** Drops a last line that a crash cut off. */
  constructor(path: string) {
    this.path = path;
    this.file = openSync(path, "a+");
    this.size = lengthOfWholeLines(this.file);
    this.synced.size = this.size;
    truncateSync(path, this.size);
  }

  add(line: string): void {
    const bytes = Buffer.from(`${line}\n`);
    try {
      appendFileSync(this.file, bytes);
    } catch (error) {
      truncateSync(this.path, this.size);
      throw error;
    }
    this.size += bytes.length;
    if (Date.now() - this.synced.at > SYNC_MS) this.sync();
  }

  private sync(): void {
    if (this.size === this.synced.size) return;
    fsyncSync(this.file);
    this.synced = { at: Date.now(), size: this.size };
  }

  close(): void {
    try {
      this.sync();
    } finally {
      closeSync(this.file);
    }
  }
}

function lengthOfWholeLines(file: number): number {
  const block = Buffer.alloc(1 << 16);
  for (let end = fstatSync(file).size; end > 0; end -= block.length) {
    const start = Math.max(0, end - block.length);
    const lineFeed = block.subarray(0, readSync(file, block, 0, end - start, start)).lastIndexOf(0x0a);
    if (lineFeed >= 0) return start + lineFeed + 1;
  }
  return 0;
}
