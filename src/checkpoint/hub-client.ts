// HTTP against the Hub's /resolve/ addresses, which every mirror serves.
import { createHash } from "node:crypto";
import { createReadStream, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, SumscopeError } from "../errors.ts";
import { type Observer, type Progress, warn } from "../observer.ts";
import { HubRefusal, isRefusal, renewalOf } from "./hub-failures.ts";
import { HUB, type HubSettings } from "./hub-settings.ts";
import { claimPartialFile, finishCachedFile } from "./partial-file.ts";

const MOST_REDIRECTS = 10;
const RETRY_DELAYS_MS = [250, 1000, 3000];
/** The Hub counts requests in windows of five minutes. */
const LONGEST_WAIT_SECONDS = 300;

export interface RemoteFile {
  url: string;
  commit: string;
  etag: string;
  size: number | undefined;
}

export class HubClient {
  private fetcher: Promise<typeof fetch> | undefined;

  constructor(
    private readonly settings: HubSettings,
    private readonly observer: Observer,
  ) {}

  /** If a busy server asks for a wait of more than `longestWait` seconds, this fails at once. */
  async describe(id: string, revision: string, file: string, longestWait?: number): Promise<RemoteFile> {
    const path = [revision, ...file.split("/")].map(encodeURIComponent).join("/");
    const address = `${this.settings.endpoint}/${id}/resolve/${path}`;
    const { headers, ok, url } = await this.retrying(() => this.head(address), { longestWait });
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
  }

  /** Fetches a file, resuming after breaks. It appears at `destination` only once it is whole. */
  async download(file: RemoteFile, destination: string, progress: Progress): Promise<void> {
    const partial = claimPartialFile(destination);
    const received = (): number => statSync(partial, { throwIfNoEntry: false })?.size ?? 0;
    const attempt = async (): Promise<void> => {
      if (received() !== file.size || file.size === 0) await this.receive(file, partial, received(), progress);
      if (received() < (file.size ?? 0)) throw new Error("the connection closed early");
      if (received() > (file.size ?? Infinity) || !(await matchesChecksum(partial, file.etag))) {
        rmSync(partial);
        throw new Error("the content does not match its checksum");
      }
    };
    await this.retrying(attempt, { reached: received });
    finishCachedFile(partial, destination);
  }

  /** Follows redirects within the Hub, or from a mirror to it. One that leads to storage itself carries the metadata. */
  private async head(url: string, redirects = 0): Promise<Response> {
    const signal = AbortSignal.timeout(this.settings.timeoutMs.metadata);
    const response = await this.request(url, { method: "HEAD", redirect: "manual", signal });
    const location = response.headers.get("location");
    if (location === null || response.ok || redirects === MOST_REDIRECTS) return response;
    const next = new URL(location, url);
    const leaves = next.origin !== new URL(url).origin;
    const toStorage = response.headers.has("x-linked-size") || (leaves && response.headers.has("x-repo-commit"));
    return toStorage ? response : this.head(next.href, redirects + 1);
  }

  private async receive({ url, size }: RemoteFile, partial: string, from: number, progress: Progress): Promise<void> {
    const stall = new AbortController();
    const timer = setTimeout(() => stall.abort(new Error("the download stalled")), this.settings.timeoutMs.content);
    try {
      const headers = from > 0 && size !== undefined ? { range: `bytes=${from}-` } : undefined;
      const response = await this.request(url, { headers, signal: stall.signal });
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

  private async request(url: string, init: RequestInit): Promise<Response> {
    this.fetcher ??= fetchThrough(this.settings.proxies);
    // fetch drops the token when a redirect leaves the Hub's origin.
    const headers = { ...headersFor(url, this.settings), ...init.headers };
    const response = await (await this.fetcher)(url, { ...init, headers });
    const isToFollow = init.redirect === "manual" && response.status < 400;
    if (!response.ok && !isToFollow) throw new HubRefusal(response);
    return response;
  }

  /** An attempt that gets further than any before it does not count against the retries. */
  private async retrying<T>(
    attempt: () => Promise<T>,
    { longestWait = LONGEST_WAIT_SECONDS, reached = (): number => 0 },
  ): Promise<T> {
    const { settings, observer } = this;
    let furthest = reached();
    for (let failures = 0; ; failures++) {
      try {
        return await this.orWithoutToken(attempt);
      } catch (error) {
        if (reached() > furthest) [furthest, failures] = [reached(), 0];
        const wait = error instanceof HubRefusal ? error.waitSeconds : 0;
        if (isFinal(error) || wait > longestWait || failures === RETRY_DELAYS_MS.length) throw error;
        if (wait > 0) observer.onNote?.(`${settings.endpoint} is busy, and asks for a wait of ${wait} s.`);
        await sleep(Math.max(1000 * wait, RETRY_DELAYS_MS[failures]), undefined, { signal: observer.signal });
      }
    }
  }

  /** The Hub refuses an expired login even for a public model. Once that is known, the token is not sent again. */
  private async orWithoutToken<T>(attempt: () => Promise<T>): Promise<T> {
    const { token, endpoint } = this.settings;
    return attempt().catch(async (refusal: unknown) => {
      if (!token || !isRefusal(refusal, 401)) throw refusal;
      this.settings.token = undefined;
      const result = await attempt().catch((error: unknown) => {
        this.settings.token = token;
        throw isRefusal(error, 401, 403) ? refusal : error;
      });
      warn(this.observer, `${endpoint} rejected the token in ${token.origin}, so none is sent. ${renewalOf(token)}`);
      return result;
    });
  }
}

/** Node's own fetch reads no proxy variables. The agent reads NO_PROXY itself. */
async function fetchThrough(proxies: HubSettings["proxies"]): Promise<typeof fetch> {
  if (!proxies.httpProxy && !proxies.httpsProxy) return fetch;
  const undici = await import("undici");
  try {
    const dispatcher = new undici.EnvHttpProxyAgent(proxies);
    return ((url: string, init: object) => undici.fetch(url, { ...init, dispatcher })) as unknown as typeof fetch;
  } catch {
    // The address is not repeated, since it may hold a password.
    const advice = "HTTPS_PROXY, HTTP_PROXY and ALL_PROXY must each be unset or such as http://host:3128.";
    return () => Promise.reject(new SumscopeError(advice));
  }
}

/** The token goes only to the endpoint, and to the Hub if a mirror leads there. */
export function headersFor(url: string, { endpoint, token }: HubSettings): Record<string, string> {
  const trusted = [endpoint, HUB].some((each) => new URL(each).origin === new URL(url).origin);
  return {
    "accept-encoding": "identity",
    "user-agent": "sumscope",
    ...(token && trusted && { authorization: `Bearer ${token.value}` }),
  };
}

function isFinal(error: unknown): boolean {
  const isLocal = codeOf(error) !== undefined && "syscall" in (error as object);
  return isLocal || error instanceof SumscopeError || (error instanceof HubRefusal && !error.mayPass);
}

/** A large file's ETag is its SHA-256. Small files are checked by size alone. */
async function matchesChecksum(path: string, etag: string): Promise<boolean> {
  if (!/^[0-9a-f]{64}$/.test(etag)) return true;
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest("hex") === etag;
}
