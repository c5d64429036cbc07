import { randomUUID } from "node:crypto";
import { appendFileSync, closeSync, openSync, unlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, SumscopeError } from "../errors.ts";
import { bytesAt, type Extent } from "./line-file.ts";

/** Texts that wait on disk, to be read back in any order. */
export class Spool {
  private readonly file: number;
  private size = 0;

  constructor() {
    this.file = writing(() => {
      const path = join(tmpdir(), `sumscope-${randomUUID()}`);
      const file = openSync(path, "ax+", 0o600);
      // An open file outlives its name, so even a killed process leaves nothing behind.
      unlinkSync(path);
      return file;
    });
  }

  add(text: string): Extent {
    const bytes = Buffer.from(text);
    writing(() => appendFileSync(this.file, bytes));
    this.size += bytes.length;
    return { offset: this.size - bytes.length, length: bytes.length };
  }

  read({ offset, length }: Extent): string {
    return bytesAt(this.file, offset, length).toString();
  }

  close(): void {
    closeSync(this.file);
  }
}

function writing<T>(write: () => T): T {
  try {
    return write();
  } catch (error) {
    const variable = process.platform === "win32" ? "TEMP" : "TMPDIR";
    throw new SumscopeError(
      `Cannot write in the temporary folder ${tmpdir()} (${messageOf(error)}). Set ${variable} to one that has room and may be written.`,
    );
  }
}
