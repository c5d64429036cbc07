// HTTP against the Hub's /resolve/ addresses, which every mirror serves.
import { createHash } from "node:crypto";
import { createReadStream, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { SumscopeError } from "../errors.ts";
import type { Progress } from "../observer.ts";
import { type HubConnection, headersFor, retrying } from "./hub-connection.ts";
import { HubRefusal } from "./hub-failures.ts";
import { claimPartialFile, finishCachedFile } from "./partial-file.ts";

const MOST_REDIRECTS = 10;

export interface RemoteFile {
  url: string;
  commit: string;
  etag: string;
  size: number | undefined;
}

export function describeFile(address: string, hub: HubConnection): Promise<RemoteFile> {
  return retrying(hub, async () => {
    const { headers, ok, url } = await head(address, hub);
    const commit = headers.get("x-repo-commit") ?? "";
    const etag = (headers.get("x-linked-etag") ?? headers.get("etag") ?? "").replace(/^W\/|"/g, "");
    // Both become file names in the cache.
    if (![commit, etag].every((name) => /^[\w-]+$/.test(name))) {
      throw new SumscopeError(
        `${address} did not answer as the Hub does, with a commit and an ETag. Check HF_ENDPOINT.`,
      );
    }
    const size = headers.get("x-linked-size") ?? (ok ? headers.get("content-length") : null);
    return { url, commit, etag, size: size === null ? undefined : Number(size) };
  });
}

/** Follows redirects within the Hub, or from a mirror to it. One that leads to storage itself carries the metadata. */
async function head(url: string, hub: HubConnection, redirects = 0): Promise<Response> {
  const signal = AbortSignal.timeout(hub.settings.timeoutMs.metadata);
  const headers = headersFor(url, hub.settings);
  const response = await hub.fetch(url, { method: "HEAD", redirect: "manual", headers, signal });
  if (response.status >= 400) throw new HubRefusal(response);
  const location = response.headers.get("location");
  if (location === null || response.ok || redirects === MOST_REDIRECTS) return response;
  const next = new URL(location, url);
  const leaves = next.origin !== new URL(url).origin;
  const toStorage = response.headers.has("x-linked-size") || (leaves && response.headers.has("x-repo-commit"));
  return toStorage ? response : head(next.href, hub, redirects + 1);
}

/** Fetches a file, resuming after breaks. It appears at `destination` only once it is whole. */
export async function download(
  file: RemoteFile,
  destination: string,
  hub: HubConnection,
  progress: Progress,
): Promise<void> {
  const partial = claimPartialFile(destination);
  const received = (): number => statSync(partial, { throwIfNoEntry: false })?.size ?? 0;
  async function attempt(): Promise<void> {
    if (received() !== file.size || file.size === 0) await receive(file, partial, received(), hub, progress);
    if (received() < (file.size ?? 0)) throw new Error("the connection closed early");
    if (received() > (file.size ?? Infinity) || !(await matchesChecksum(partial, file.etag))) {
      rmSync(partial);
      throw new Error("the content does not match its checksum");
    }
  }
  await retrying(hub, attempt, received);
  finishCachedFile(partial, destination);
}

async function receive(
  { url, size }: RemoteFile,
  partial: string,
  from: number,
  hub: HubConnection,
  progress: Progress,
): Promise<void> {
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(new Error("the download stalled")), hub.settings.timeoutMs.content);
  try {
    // fetch drops the token when a redirect leaves the Hub's origin.
    const headers = {
      ...headersFor(url, hub.settings),
      ...(from > 0 && size !== undefined && { range: `bytes=${from}-` }),
    };
    const response = await hub.fetch(url, { headers, signal: stall.signal });
    if (!response.ok) throw new HubRefusal(response);
    let done = response.status === 206 ? from : 0;
    const output = await open(partial, done > 0 ? "a" : "w");
    try {
      for await (const chunk of response.body ?? []) {
        await output.appendFile(chunk);
        timer.refresh();
        done += chunk.length;
        if (size) progress(done / size);
      }
      await output.sync();
    } finally {
      await output.close();
    }
  } finally {
    clearTimeout(timer);
  }
}

/** A large file's ETag is its SHA-256. Small files are checked by size alone. */
async function matchesChecksum(path: string, etag: string): Promise<boolean> {
  if (!/^[0-9a-f]{64}$/.test(etag)) return true;
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest("hex") === etag;
}
