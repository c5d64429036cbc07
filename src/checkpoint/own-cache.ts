// Where converted weights are kept. Each file has its checksum beside it, since damage that keeps its size would pass
// for other weights.
import { hash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, join, sep } from "node:path";
import { crc32 } from "node:zlib";
import { messageOf, SumscopeError } from "../errors.ts";
import type { Observer } from "../observer.ts";
import { ownCaches } from "./hub-settings.ts";
import { claimPartialFile, finishCachedFile, isWritable } from "./partial-file.ts";
import { readBytes } from "./weight-file.ts";

const CHUNK = 1 << 24;

interface Conversion {
  /** Whether a file has the layout of this one. It may throw if not. */
  fits(path: string): boolean;
  parts(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
  failure: string;
}

/** The path of a file in the cache, which is written unless a whole one is there. */
export async function cachedFile(
  name: string,
  { fits, parts, failure }: Conversion,
  observer: Observer,
): Promise<string> {
  const folders = ownCaches();
  const found = folders.map((folder) => join(folder, name)).find((path) => isWhole(path, fits));
  if (found) return found;
  const path = join(folders.find(isWritable) ?? folders[0], name);
  let partial: string | undefined;
  try {
    partial = claimPartialFile(path);
    await writeFile(partial, parts(), { flush: true });
    if (finishCachedFile(partial, path)) seal(path);
    else if (!isWhole(path, fits)) throw new Error(`${path} is damaged, and another program has it open`);
    return path;
  } catch (error) {
    if (partial) rmSync(partial, { force: true });
    observer.signal?.throwIfAborted();
    const advice = "Set SUMSCOPE_CACHE to a folder that can be written and has room.";
    throw new SumscopeError(`${failure}: ${messageOf(error)}. ${advice}`);
  }
}

function isWhole(path: string, fits: Conversion["fits"]): boolean {
  try {
    return fits(path) && isIntact(path);
  } catch {
    return false;
  }
}

/** Our own conversions, and the Hub's files where it has no blobs. Their names say what they hold. */
const NAMED_BY_CONTENT = /\/([0-9a-f]{32}(\.lora-\d+)?\.safetensors|models--[^/]+\/snapshots\/[0-9a-f]{40}\/.+)$/;

/** A cached file goes by its name, which still holds once the cache is copied, mounted or made read-only. */
export function keyOf(path: string): string {
  const file = realpathSync(path);
  if (/^[0-9a-f]{64}$/.test(basename(file))) return basename(file).slice(0, 32);
  const { size, mtimeMs, ctimeMs } = statSync(file);
  const name = NAMED_BY_CONTENT.exec(file.replaceAll(sep, "/"))?.[1];
  return hash("sha256", JSON.stringify(name ? [name, size] : [file, size, mtimeMs, ctimeMs])).slice(0, 32);
}

function seal(path: string, checksum = checksumOf(path)): void {
  try {
    writeFileSync(`${path}.crc`, `${checksum} ${statSync(path).ctimeMs}`);
  } catch {
    // In a read-only cache, the file is summed again at its next use.
  }
}

/** The file is read only if it has been touched since it was last summed. An earlier release's has no checksum yet. */
function isIntact(path: string): boolean {
  const [expected, summedAt] = existsSync(`${path}.crc`) ? readFileSync(`${path}.crc`, "utf8").split(" ") : [];
  if (summedAt === String(statSync(path).ctimeMs)) return true;
  const checksum = checksumOf(path);
  if (expected && expected !== String(checksum)) return false;
  seal(path, checksum);
  return true;
}

function checksumOf(path: string): number {
  const { size } = statSync(path);
  let checksum = 0;
  for (let at = 0; at < size; at += CHUNK) checksum = crc32(readBytes(path, at, Math.min(CHUNK, size - at)), checksum);
  return checksum;
}
