// The bytes of a file or of stdin, with gzip undone.
import { accessSync, constants, createReadStream, statSync } from "node:fs";
import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { codeOf, messageOf, SumscopeError } from "../errors.ts";
import type { Progress } from "../observer.ts";
import { LIMITS } from "./limits.ts";

export type Chunks<Chunk = Buffer> = AsyncIterable<Chunk>;

const HINTS: Record<string, string> = {
  ENOENT: "there is no such file. Check the path.",
  EISDIR: "it is a folder. Name a file.",
  EACCES: "permission is denied.",
  Z_BUF_ERROR: "the gzip data is cut off. Copy the file again.",
  Z_DATA_ERROR: "the gzip data is damaged. Copy the file again.",
};

/** By their first bytes in hexadecimal. */
const OTHER_KINDS: Record<string, string> = {
  "504b0304": "it is a zip archive, as Excel and Word files are. Unpack it, or save it as CSV or text.",
  d0cf11e0: "it is an old Excel or Word file. Save it as CSV or text.",
  "25504446": "it is a PDF. Save its text in a text file.",
  "50415231": "Parquet cannot be piped or gzipped. Name the .parquet file itself.",
  "28b52ffd": "it is compressed with Zstandard. Pipe it through zstdcat.",
  fd377a58: "it is compressed with xz. Pipe it through xzcat.",
  "425a6839": "it is compressed with bzip2. Pipe it through bzcat.",
  ffffffff: "it is an Arrow file. Save it as Parquet or JSON Lines.",
  fffe0000: "it is UTF-32. Save it as UTF-8.",
  "0000feff": "it is UTF-32. Save it as UTF-8.",
  "1f8b08": "it is gzipped twice. Unpack it once.",
};

const BLANK_LINES = /(?:[\r\n][ \t]*){100,}/g;

/** How messages refer to an input. */
export function inputName(path: string): string {
  return path === "-" ? "stdin" : path;
}

export function unreadable(path: string, error: unknown): SumscopeError {
  return new SumscopeError(`Cannot read ${inputName(path)}: ${HINTS[codeOf(error) ?? ""] ?? messageOf(error)}`);
}

/** It fails now for a file that could not be read later. */
export function kindOfPath(path: string): "file" | "folder" | "stream" {
  if (path === "-") return "stream";
  try {
    accessSync(path, constants.R_OK);
  } catch (error) {
    throw unreadable(path, error);
  }
  const stats = statSync(path);
  if (stats.isDirectory()) return "folder";
  return stats.isFile() && !path.startsWith("/dev/") ? "file" : "stream";
}

/** `onRead` receives the share of the file that has been read. */
export async function* readBytes(path: string, onRead?: Progress): Chunks {
  const size = path === "-" ? 0 : statSync(path).size;
  let read = 0;
  async function* counted(): Chunks {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path)) {
      read += chunk.length;
      if (size > 0) onRead?.(read / size);
      yield chunk;
    }
  }
  let [head, chunks] = await peekBytes(counted());
  if (head.toString("hex", 0, 2) === "1f8b") {
    // A failure in the pipeline reaches the reader of its last stream, so the callback has nothing to do.
    const source = Readable.from(chunks, { objectMode: false });
    const unpacked = pipeline(source, createGunzip({ chunkSize: 1 << 16 }), () => {});
    const limited = withinLimits(unpacked, () => read);
    [head, chunks] = await peekBytes(limited);
  }
  const other = Object.keys(OTHER_KINDS).find((signature) => head.toString("hex", 0, 4).startsWith(signature));
  for await (const chunk of chunks) {
    if (other) throw new Error(OTHER_KINDS[other]);
    yield chunk;
  }
}

async function* withinLimits(unpacked: Chunks, packedBytes: () => number): Chunks {
  const { ratio, afterBytes } = LIMITS.expansion;
  const advice = "If it really is text, pipe it through zcat.";
  let [bytes, blank] = [0, 0];
  for await (const chunk of unpacked) {
    bytes += chunk.length;
    for (const [run] of chunk.toString("latin1").matchAll(BLANK_LINES)) blank += run.length;
    if (blank > LIMITS.packedBlankBytes && 2 * blank > bytes) {
      throw new Error(`it unpacks to little but blank lines. ${advice}`);
    }
    if (bytes > afterBytes && bytes > ratio * packedBytes()) {
      throw new Error(`it unpacks to over ${ratio} times its size. ${advice}`);
    }
    yield chunk;
  }
}

/** Four bytes tell the kind of a file and its encoding. */
export async function peekBytes(chunks: Chunks): Promise<[Buffer, Chunks]> {
  const [head, whole] = await peek(chunks, (some) => Buffer.concat(some).length >= 4);
  return [Buffer.concat(head), whole];
}

/** The first chunks of a stream, and the stream with those chunks still in it. */
export async function peek<Chunk>(
  chunks: Chunks<Chunk>,
  enough: (head: Chunk[]) => boolean,
): Promise<[Chunk[], Chunks<Chunk>]> {
  const iterator = chunks[Symbol.asyncIterator]();
  const head: Chunk[] = [];
  while (!enough(head)) {
    const next = await iterator.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* whole(): Chunks<Chunk> {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => iterator };
    } finally {
      await iterator.return?.();
    }
  }
  return [head, whole()];
}
