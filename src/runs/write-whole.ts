import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, SumscopeError } from "../errors.ts";

/** Writes the whole file or nothing, so that a failure leaves an earlier version intact. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  const draft = `${path}.${process.pid}.part`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, content, { flush: true });
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new SumscopeError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

export function saveStored(value: object, path: string): void {
  writeWhole(path, `${JSON.stringify(value, null, 2)}\n`);
}
