// What the Hub's failures mean, and how each is put to the user.
import { codeOf, messageOf, SumscopeError } from "../errors.ts";
import type { HubSettings, Token } from "./hub-settings.ts";

/**
 * The model cannot be had, and asking again would not change that: the Hub refuses it, or offline mode is on. Only
 * then may another model stand in for it, or else one command would give two results.
 */
export class UnavailableModel extends SumscopeError {}

/** The Hub answered, and the answer was no. */
export class HubRefusal extends Error {
  readonly status: number;
  /** The Hub's own name for the reason, such as `GatedRepo`. */
  readonly reason: string | null;
  /** How long it asks to be left alone, if it says. */
  readonly waitSeconds: number;

  constructor({ status, headers }: Response) {
    const said = headers.get("x-error-message");
    super(`HTTP ${status}${said ? `: ${said.replace(/\.$/, "")}` : ""}`);
    this.status = status;
    this.reason = headers.get("x-error-code");
    this.waitSeconds = waitIn(headers);
  }

  get mayPass(): boolean {
    return this.status >= 500 || this.status === 408 || this.status === 429;
  }
}

export function isRefusal(error: unknown, ...statuses: number[]): error is HubRefusal {
  return error instanceof HubRefusal && statuses.includes(error.status);
}

/** Retry-After holds seconds or a date. The Hub's own RateLimit holds the requests left and the seconds until more. */
function waitIn(headers: Headers): number {
  const wait = /;\s*r=0;\s*t=(\d+)/.exec(headers.get("ratelimit") ?? "")?.[1] ?? headers.get("retry-after") ?? "";
  const seconds = /^[\d.]+$/.test(wait) ? Number(wait) : (Date.parse(wait) - Date.now()) / 1000;
  return seconds > 0 ? Math.ceil(seconds) : 0;
}

/** A variable comes before the stored login, so a new login alone would not help. */
export function renewalOf({ origin }: Token): string {
  return `It may have expired: ${/^\w+_TOKEN$/.test(origin) ? "replace it, or unset it and " : ""}run \`hf auth login\`.`;
}

/** For a failure to look up a file of the model `id`. */
export function lookupFailure(error: unknown, id: string, settings: HubSettings): SumscopeError {
  if (!isRefusal(error, 401, 403, 404, 410, 451)) return downloadFailure(error, id, settings);
  const { endpoint, token, anonymous } = settings;
  const { status, reason, message } = error;
  const noToken = anonymous ? "unset HF_HUB_DISABLE_IMPLICIT_TOKEN" : "run `hf auth login` or set HF_TOKEN";
  const login = token ? `check that the token in ${token.origin} has access` : noToken;
  if (reason === "GatedRepo") {
    return new UnavailableModel(`${id} is gated. Accept its terms at ${endpoint}/${id}, then ${login}.`);
  }
  // The Hub also answers 401 for a model that it does not know, and then says nothing of credentials.
  if (token && status === 401 && (reason === null || /credentials|token|password/i.test(message))) {
    return new SumscopeError(`${endpoint} rejected the token in ${token.origin} (${message}). ${renewalOf(token)}`);
  }
  if (reason === "RevisionNotFound") return new UnavailableModel(`${id} has no such revision.`);
  if (reason === "EntryNotFound") {
    return new UnavailableModel(`${id} has no config.json, so it is not a checkpoint that Transformers saved.`);
  }
  // A mirror may answer 403, and give no reason, for any model that it does not carry.
  if (status === 401 || status === 404 || message === "HTTP 403") {
    return new UnavailableModel(
      `Model ${id} was not found as a folder, nor at ${endpoint} (${message}). Check the name; if it is private or gated, ${login}.`,
    );
  }
  return new UnavailableModel(`${endpoint} refused access to ${id} (${message}). If it is private, ${login}.`);
}

/** For a failure that says nothing of whether the model can be had. */
export function downloadFailure(error: unknown, id: string, { endpoint, cache, proxies }: HubSettings): SumscopeError {
  if (error instanceof SumscopeError) return error;
  if (error instanceof Error && "syscall" in error) {
    return new SumscopeError(
      `Cannot save ${id} in ${cache}: ${error.message}. Set HF_HUB_CACHE to a folder that can be written and has room.`,
    );
  }
  const failed = `Cannot download ${id} from ${endpoint} (${causeOf(error)}).`;
  if (error instanceof HubRefusal && error.mayPass) {
    const when = error.waitSeconds > 0 ? `in ${error.waitSeconds} s` : "later";
    return new SumscopeError(
      `${failed} It is ${error.status === 429 ? "limiting requests" : "down"}: try again ${when}.`,
    );
  }
  const proxy = proxies.httpProxy || proxies.httpsProxy ? " and the proxy (HTTPS_PROXY, NO_PROXY)" : "";
  return new SumscopeError(`${failed} Check the network${proxy}, or name a local folder.`);
}

/** fetch hides what went wrong behind "fetch failed". */
export function causeOf(error: unknown): string {
  const { cause } = error as Error;
  return cause instanceof Error ? causeOf(cause) : messageOf(error) || (codeOf(error) ?? "no answer");
}
