// One request to the Hub: through which proxy, with which token, and when to make it again.
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, SumscopeError } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import { HubRefusal, renewalOf } from "./hub-failures.ts";
import { HUB, type HubSettings } from "./hub-settings.ts";

const RETRY_DELAYS_MS = [250, 1000, 3000];
/** The Hub counts requests in windows of five minutes. */
const LONGEST_WAIT_SECONDS = 300;

export interface HubConnection {
  settings: HubSettings;
  observer: Observer;
  fetch: typeof fetch;
  /** The longest that a busy server may ask us to wait, in seconds. Past that, the request fails at once. */
  longestWait: number;
}

export async function connect(settings: HubSettings, observer: Observer): Promise<HubConnection> {
  return { settings, observer, fetch: await fetchThrough(settings.proxies), longestWait: LONGEST_WAIT_SECONDS };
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

/** An attempt that gets further than any before it does not count against the retries. */
export async function retrying<T>(
  { settings, observer, longestWait }: HubConnection,
  attempt: () => Promise<T>,
  reached: () => number = () => 0,
): Promise<T> {
  let furthest = reached();
  for (let failures = 0; ; failures++) {
    try {
      return await orWithoutToken(attempt, settings, observer);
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
async function orWithoutToken<T>(attempt: () => Promise<T>, settings: HubSettings, observer: Observer): Promise<T> {
  const { token, endpoint } = settings;
  const isRefusal = (error: unknown, ...statuses: number[]): boolean =>
    error instanceof HubRefusal && statuses.includes(error.status);
  return attempt().catch(async (refusal: unknown) => {
    if (!token || !isRefusal(refusal, 401)) throw refusal;
    settings.token = undefined;
    const result = await attempt().catch((error: unknown) => {
      settings.token = token;
      throw isRefusal(error, 401, 403) ? refusal : error;
    });
    warn(observer, `${endpoint} rejected the token in ${token.origin}, so none is sent. ${renewalOf(token)}`);
    return result;
  });
}

function isFinal(error: unknown): boolean {
  const isLocal = codeOf(error) !== undefined && "syscall" in (error as object);
  return isLocal || error instanceof SumscopeError || (error instanceof HubRefusal && !error.mayPass);
}
