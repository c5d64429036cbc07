// One model's folder in the cache, in the layout of huggingface_hub.
import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { type HubSettings, ownCaches } from "./hub-settings.ts";
import { claimPartialFile, finishCachedFile, isWritable, replaceFile } from "./partial-file.ts";

/** Settings, cards and templates are smaller than this, and weights are larger. */
const SMALL_FILE_BYTES = 1e6;

export class ModelCache {
  private readonly root: string;
  /** These take the few files that a model in a read-only cache lacks. */
  private readonly spares: string[];
  private readonly symlinks: boolean;

  constructor(id: string, { cache, symlinks }: HubSettings) {
    const name = `models--${id.replace("/", "--")}`;
    this.root = join(cache, name);
    this.spares = ownCaches().map((folder) => join(folder, "hub", name));
    this.symlinks = symlinks;
  }

  isReadOnly(): boolean {
    return existsSync(this.root) && !isWritable(this.root);
  }

  /** The commit that a revision last stood for, if that is here. */
  commitOf(revision: string): string | undefined {
    const ref = join(this.root, "refs", revision);
    const commit = existsSync(ref) ? readFileSync(ref, "utf8").trim() : revision;
    return this.configOf(commit) && commit;
  }

  setCommit(revision: string, commit: string): void {
    if (revision !== commit) writeNote(join(this.root, "refs", revision), commit);
  }

  find(commit: string, file: string): string | undefined {
    return [this.root, ...this.spares].map((root) => join(root, "snapshots", commit, file)).find(existsSync);
  }

  smallFiles(commit: string): string[] {
    const folder = dirname(this.configOf(commit) as string);
    return readdirSync(folder).filter((file) => {
      const stats = statSync(join(folder, file), { throwIfNoEntry: false });
      return stats?.isFile() && stats.size < SMALL_FILE_BYTES;
    });
  }

  /** Whether the Hub has said that a commit has no such file. */
  isAbsent(commit: string, file: string): boolean {
    return [this.root, ...this.spares].some((root) => existsSync(join(root, ".no_exist", commit, file)));
  }

  markAbsent(commit: string, file: string): void {
    writeNote(join(this.writableRoot(), ".no_exist", commit, file), "");
  }

  /** `download` is called unless the same content is here already, under another commit. Returns the file's path. */
  async add(commit: string, file: string, etag: string, download: (to: string) => Promise<void>): Promise<string> {
    const root = this.writableRoot();
    const [blob, path] = [join(root, "blobs", etag), join(root, "snapshots", commit, file)];
    const linked = this.symlinks && allowsLinks(root);
    // Without links a file goes straight to its place, so that it is not kept twice.
    if (!existsSync(blob)) await download(linked ? blob : path);
    if (existsSync(path)) return path;
    const partial = claimPartialFile(path);
    rmSync(partial, { force: true });
    if (linked) symlinkSync(relative(dirname(path), blob), partial, "file");
    else copyFileSync(blob, partial);
    finishCachedFile(partial, path);
    return path;
  }

  private configOf(commit: string): string | undefined {
    return this.find(commit, "config.json") ?? this.find(commit, "adapter_config.json");
  }

  private writableRoot(): string {
    return (this.isReadOnly() && this.spares.find(isWritable)) || this.root;
  }
}

/** Windows allows them only in developer mode, and some network drives never do. */
function allowsLinks(folder: string): boolean {
  const trial = join(folder, `.trial-${randomUUID()}`);
  mkdirSync(folder, { recursive: true });
  try {
    symlinkSync("nothing", trial, "file");
  } catch {
    return false;
  }
  rmSync(trial, { force: true });
  return true;
}

function writeNote(path: string, text: string): void {
  try {
    replaceFile(path, [text]);
  } catch {
    // A note only saves asking the Hub again, so a cache that is full or read-only does without.
  }
}
