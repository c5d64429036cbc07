// A Hub repository, seen through the cache.
import { SumscopeError } from "../errors.ts";
import { type Observer, startTask, warn } from "../observer.ts";
import { ModelCache } from "./hub-cache.ts";
import { HubClient } from "./hub-client.ts";
import { causeOf, downloadFailure, isRefusal, lookupFailure, UnavailableModel } from "./hub-failures.ts";
import { HubSettings } from "./hub-settings.ts";

/** A model's files, wherever they are kept. */
export interface Repository {
  name: string;
  /** The commit, for a model on the Hub. */
  commit?: string;
  /** For a model that is not. */
  folder?: string;
  /** The path of a file on this machine, or nothing if the repository has no such file. */
  find(file: string): Promise<string | undefined>;
  /** The error for files that are needed and were not found. */
  lacks(what: string): SumscopeError;
  /** Why the Hub could not be asked for a file that was not found, if it may well have it. */
  obstacleTo?(file: string): SumscopeError | undefined;
  /** Makes this the copy that is used offline. Call it once the model's files are all here. */
  keep?(): Promise<void>;
}

/** With a cached copy at hand, a busy Hub is not worth waiting for. */
const LONGEST_WAIT_IF_CACHED = 3;

export async function openHubRepository(id: string, revision: string, observer: Observer): Promise<Repository> {
  const settings = new HubSettings();
  const cache = new ModelCache(id, settings);
  const cached = cache.commitOf(revision);
  if (settings.offline) {
    const advice = `Unset ${settings.offline} to download it.`;
    if (cached) return cachedRepository(id, cached, cache, new UnavailableModel(advice));
    throw new UnavailableModel(`${id} is not in the cache (${settings.cache}). ${advice}`);
  }

  const hub = new HubClient(settings, observer);
  let commit: string;
  try {
    commit = await findCommit(hub, id, revision, cached ? LONGEST_WAIT_IF_CACHED : undefined);
  } catch (error) {
    observer.signal?.throwIfAborted();
    const failure = lookupFailure(error, id, settings);
    if (!cached) throw failure;
    warn(observer, `Could not check ${id} for updates (${causeOf(error)}), so the cached copy is used.`);
    return cachedRepository(id, cached, cache, failure);
  }
  if (cached && cached !== commit && cache.isReadOnly()) {
    warn(observer, `${id} has an update, but ${settings.cache} is read-only, so the cached copy is used.`);
    commit = cached;
  }

  async function fetchFile(file: string): Promise<string | undefined> {
    const remote = await hub.describe(id, commit, file).catch((error: unknown) => {
      if (!isRefusal(error, 404)) throw lookupFailure(error, id, settings);
      // Only the Hub's own word is remembered: a mirror may merely lack the file.
      if (error.reason === "EntryNotFound") cache.markAbsent(commit, file);
    });
    if (!remote) return undefined;
    return cache.add(commit, file, remote.etag, (destination) => {
      const { size = 0 } = remote;
      if (size > 1e7)
        observer.onNote?.(`Downloading ${id}: ${file}, ${Math.round(size / 1e6).toLocaleString("en")} MB`);
      return hub.download(remote, destination, startTask(observer, `downloading ${file} of ${id}`));
    });
  }

  async function find(file: string): Promise<string | undefined> {
    const path = cache.find(commit, file);
    if (path || cache.isAbsent(commit, file)) return path;
    return fetchFile(file).catch((error: unknown) => {
      observer.signal?.throwIfAborted();
      throw downloadFailure(error, id, settings);
    });
  }

  async function keep(): Promise<void> {
    if (commit === cached) return;
    // Other commands read other files, such as the card, and must go on working offline too.
    for (const file of cached ? cache.smallFiles(cached) : []) await find(file);
    cache.setCommit(revision, commit);
  }
  return { name: id, commit, find, keep, lacks: (what) => new SumscopeError(`${id} has no ${what}.`) };
}

/** An adapter's repository has no config.json. */
async function findCommit(hub: HubClient, id: string, revision: string, longestWait?: number): Promise<string> {
  const { commit } = await hub.describe(id, revision, "config.json", longestWait).catch((error: unknown) => {
    if (!isRefusal(error, 404)) throw error;
    return hub.describe(id, revision, "adapter_config.json", longestWait).catch(() => Promise.reject(error));
  });
  return commit;
}

function cachedRepository(id: string, commit: string, cache: ModelCache, obstacle: SumscopeError): Repository {
  const Failure = obstacle instanceof UnavailableModel ? UnavailableModel : SumscopeError;
  return {
    name: id,
    commit,
    find: async (file) => cache.find(commit, file),
    lacks: (what) => new Failure(`The cached copy of ${id} has no ${what}. ${obstacle.message}`),
    obstacleTo: (file) => (cache.find(commit, file) || cache.isAbsent(commit, file) ? undefined : obstacle),
  };
}
