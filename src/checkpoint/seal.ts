// Each converted file has its checksum beside it, since damage that keeps its size would pass for other weights.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { readBytes } from "./weight-file.ts";

const CHUNK = 1 << 24;

/** Call it once a file is written. */
export function seal(path: string, checksum = checksumOf(path)): void {
  try {
    writeFileSync(`${path}.crc`, `${checksum} ${statSync(path).ctimeMs}`);
  } catch {
    // In a read-only cache, the file is summed again at its next use.
  }
}

/** The file is read only if it has been touched since it was last summed. An earlier release's has no checksum yet. */
export function isIntact(path: string): boolean {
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
