// The environment variables of huggingface_hub, with its defaults, so that both share one cache and one login.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const HUB = "https://huggingface.co";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** With the variable or file that it came from. */
export type Token = { value: string; origin: string };

export class HubSettings {
  private readonly home = expand(process.env.HF_HOME || join(cacheHome(), "huggingface"));
  readonly endpoint = (process.env.HF_ENDPOINT || HUB).replace(/\/+$/, "");
  readonly cache = expand(process.env.HF_HUB_CACHE || process.env.HUGGINGFACE_HUB_CACHE || join(this.home, "hub"));
  /** Whether the user has asked that no token be sent. */
  readonly anonymous = isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN");
  token = this.anonymous ? undefined : findToken(expand(process.env.HF_TOKEN_PATH || join(this.home, "token")));
  /** The variable that turns offline mode on, if the first that is set does. */
  readonly offline = [firstSet("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE") ?? ""].find(isOn);
  readonly symlinks = !isOn("HF_HUB_DISABLE_SYMLINKS");
  /** The address of the proxy for each scheme, or "" for none. */
  readonly proxies = { httpProxy: proxyFor("http"), httpsProxy: proxyFor("https") };
  /** How long to wait for a file's metadata, and for each piece of its content. */
  readonly timeoutMs = {
    metadata: timeout(process.env.HF_HUB_ETAG_TIMEOUT, 10),
    content: timeout(process.env.HF_HUB_DOWNLOAD_TIMEOUT, 30),
  };
}

/** Where Sumscope keeps files of its own, in order of preference, since HF_HOME may be read-only. */
export function ownCaches(): string[] {
  const { SUMSCOPE_CACHE, HF_HOME } = process.env;
  if (SUMSCOPE_CACHE) return [expand(SUMSCOPE_CACHE)];
  return [HF_HOME || [], cacheHome()].flat().map((folder) => expand(join(folder, "sumscope")));
}

function findToken(file: string): Token | undefined {
  const variable = firstSet("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN");
  try {
    const value = (variable ? (process.env[variable] as string) : readFileSync(file, "utf8")).replace(/\s/g, "");
    return value ? { value, origin: variable ?? file } : undefined;
  } catch {
    // There is no login, or in a shared HF_HOME it is another user's.
    return undefined;
  }
}

/** As in Python and curl, the lower-case name comes first, and the address may leave out its scheme. */
function proxyFor(scheme: string): string {
  const names = [`${scheme}_proxy`, "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);
  const address = process.env[firstSet(...names) ?? ""] ?? "";
  return !address || address.includes("://") ? address : `http://${address}`;
}

function firstSet(...variables: string[]): string | undefined {
  return variables.find((variable) => process.env[variable]);
}

function isOn(variable: string): boolean {
  return /^(1|on|yes|true)$/i.test(process.env[variable] ?? "");
}

function cacheHome(): string {
  return process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
}

/** A path from a .env file or a Dockerfile may still hold `~` or `$NAME`. */
function expand(path: string): string {
  const filled = path.replace(/\$(?:(\w+)|\{(\w+)\})/g, (whole, bare, braced) => process.env[bare ?? braced] ?? whole);
  return resolve(filled.replace(/^~(?=$|[/\\])/, homedir));
}

function timeout(seconds: string | undefined, fallback: number): number {
  return Math.min(LONGEST_TIMER_MS, Math.ceil(1000 * (Number(seconds) > 0 ? Number(seconds) : fallback)));
}
