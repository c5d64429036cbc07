// A Hub repository, seen through the cache.
import { SumscopeError } from "../errors.ts";
import { type Observer, startTask, warn } from "../observer.ts";
import { ModelCache } from "./hub-cache.ts";
import { describeFile, download } from "./hub-client.ts";
import { connect, type HubConnection } from "./hub-connection.ts";
import { causeOf, downloadFailure, HubRefusal, lookupFailure, UnavailableModel } from "./hub-failures.ts";
import { hubSettings } from "./hub-settings.ts";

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
  const settings = hubSettings();
  const cache = new ModelCache(id, settings);
  const cached = cache.commitOf(revision);
  if (settings.offline) {
    const advice = `Unset ${settings.offline} to download it.`;
    if (cached) return cachedRepository(id, cached, cache, new UnavailableModel(advice));
    throw new UnavailableModel(`${id} is not in the cache (${settings.cache}). ${advice}`);
  }

  const hub = await connect(settings, observer);
  let commit: string;
  try {
    commit = await findCommit(id, revision, cached ? { ...hub, longestWait: LONGEST_WAIT_IF_CACHED } : hub);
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

  const repository = onlineRepository(id, commit, cache, hub);
  async function keep(): Promise<void> {
    if (commit === cached) return;
    // Other commands read other files, such as the card, and must go on working offline too.
    for (const file of cached ? cache.smallFiles(cached) : []) await repository.find(file);
    cache.setCommit(revision, commit);
  }
  return { ...repository, keep };
}

/** An adapter's repository has no config.json. */
async function findCommit(id: string, revision: string, hub: HubConnection): Promise<string> {
  const commitOf = async (file: string): Promise<string> =>
    (await describeFile(urlOf(id, revision, file, hub), hub)).commit;
  return commitOf("config.json").catch((error: unknown) => {
    if (!isMissing(error)) throw error;
    return commitOf("adapter_config.json").catch(() => Promise.reject(error));
  });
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

function onlineRepository(id: string, commit: string, cache: ModelCache, hub: HubConnection): Repository {
  const { settings, observer } = hub;

  async function fetchFile(file: string): Promise<string | undefined> {
    const remote = await describeFile(urlOf(id, commit, file, hub), hub).catch((error: unknown) => {
      if (!isMissing(error)) throw lookupFailure(error, id, settings);
      // Only the Hub's own word is remembered: a mirror may merely lack the file.
      if (error.reason === "EntryNotFound") cache.markAbsent(commit, file);
    });
    if (!remote) return undefined;
    return cache.add(commit, file, remote, (destination) => {
      if ((remote.size ?? 0) > 1e7) observer.onNote?.(`Downloading ${id}: ${file}, ${megabytes(remote.size ?? 0)}`);
      return download(remote, destination, hub, startTask(observer, `downloading ${file} of ${id}`));
    });
  }

  return {
    name: id,
    commit,
    async find(file) {
      const path = cache.find(commit, file);
      if (path || cache.isAbsent(commit, file)) return path;
      return fetchFile(file).catch((error: unknown) => {
        observer.signal?.throwIfAborted();
        throw downloadFailure(error, id, settings);
      });
    },
    lacks: (what) => new SumscopeError(`${id} has no ${what}.`),
  };
}

function isMissing(error: unknown): error is HubRefusal {
  return error instanceof HubRefusal && error.status === 404;
}

function urlOf(id: string, revision: string, file: string, { settings }: HubConnection): string {
  const path = [revision, ...file.split("/")].map(encodeURIComponent).join("/");
  return `${settings.endpoint}/${id}/resolve/${path}`;
}

function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6).toLocaleString("en")} MB`;
}
