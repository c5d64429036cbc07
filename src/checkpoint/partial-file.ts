import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join } from "node:path";
import { codeOf, messageOf, SumscopeError } from "../errors.ts";

let claims = 0;

/**
 * A private path at which to build a file before it is renamed into place, so that no reader sees it unfinished.
 * What a dead process left for the same file is taken over, to be resumed or overwritten rather than pile up.
 */
export function claimPartialFile(destination: string): string {
  const folder = dirname(destination);
  mkdirSync(folder, { recursive: true });
  const prefix = `${basename(destination)}.${hostname()}.`;
  const own = join(folder, `${prefix}${process.pid}.${claims++}.incomplete`);
  for (const name of readdirSync(folder)) {
    const owner = name.startsWith(prefix) && /^(\d+)\.\d+\.incomplete$/.exec(name.slice(prefix.length));
    if (!owner || isRunning(Number(owner[1]))) continue;
    try {
      renameSync(join(folder, name), own);
    } catch (error) {
      // Another process took it first.
      if (codeOf(error) !== "ENOENT") throw error;
    }
  }
  return own;
}

/** The earlier file stays whole until the new one is on the disk, so even a power cut loses only the latest work. */
export function replaceFile(path: string, parts: readonly (string | Uint8Array)[]): void {
  let partial: string | undefined;
  try {
    partial = claimPartialFile(path);
    for (const [i, part] of parts.entries()) {
      writeFileSync(partial, part, { flag: i === 0 ? "w" : "a", flush: i === parts.length - 1 });
    }
    renameSync(partial, path);
  } catch (error) {
    if (partial) rmSync(partial, { force: true });
    throw new SumscopeError(`Cannot write ${path}: ${messageOf(error)}`);
  }
}

/** For a file that is the same whoever makes it. False where Windows keeps one that another process is reading. */
export function finishCachedFile(partial: string, destination: string): boolean {
  try {
    renameSync(partial, destination);
    return true;
  } catch (error) {
    if (codeOf(error) !== "EPERM" || !existsSync(destination)) throw error;
    rmSync(partial);
    return false;
  }
}

/** By trying, since `access` ignores Windows' permissions. The folder is made if it is missing. */
export function isWritable(folder: string): boolean {
  try {
    mkdirSync(folder, { recursive: true });
    rmdirSync(mkdtempSync(join(folder, ".trial-")));
    return true;
  } catch {
    return false;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
