// A run folder as a run over records uses it: with the input at hand, to see what of it the folder knows.
import { createHash } from "node:crypto";
import type { Observer } from "../observer.ts";
import type { Entry } from "../records/read.ts";
import { FILES, recordHash } from "./fingerprints.ts";
import type { Manifest, RunDescription, RunIdentity } from "./manifest.ts";
import type { Numbered } from "./outcome.ts";
import { readAhead } from "./read-ahead.ts";
import { checkRunFolder, openRunWriter, type RunWriter } from "./run-folder.ts";

export interface FolderSettings extends Pick<RunIdentity, "input" | "inputDigest" | "shard" | "readsTwice">, Observer {
  limit?: number;
  retryFailed?: boolean;
  /** Whoever writes the input may wait for one result before writing the next record. */
  live?: boolean;
  /** What of the input was missing or not read, by the time that it has ended. */
  unread?: Set<string>;
}

interface Resumed extends Pick<RunWriter, "put" | "close"> {
  /** To be read in place of the input. */
  entries: AsyncGenerator<Entry>;
  /** Call it for every entry, other shards' too. Returns its hash. */
  see(entry: Entry): string;
  /** `read` are the entries so far. */
  open(description: RunDescription, read: Numbered[]): Promise<void>;
  /** A record that cannot be used gets no result. */
  recall(record: string, usable: boolean): ReturnType<RunWriter["recall"]>;
  /** Call it at the limit. A stream is not waited for, and is taken to have more. */
  hasMoreRecords(): Promise<boolean>;
  /** Returns whether the folder now holds this run. */
  finish(finished: NonNullable<Manifest["finished"]>): boolean;
}

export function resume(folder: string, given: AsyncIterable<Entry>, settings: FolderSettings): Resumed {
  checkRunFolder(folder);
  const { input, inputDigest, shard, readsTwice, retryFailed, live, unread, limit = Infinity } = settings;
  const reader = readAhead(given);
  const entries = reader.entries();
  // Of a stream, which cannot be hashed beforehand, so that `merge` can tell whether its shards belong together.
  const digest = createHash("sha256");
  let writer: RunWriter | undefined;

  async function open(description: RunDescription, read: Numbered[]): Promise<void> {
    async function* records(): AsyncGenerator<Numbered> {
      yield* read;
      let { place } = read[read.length - 1];
      if (live && place >= limit) return;
      for await (const entry of reader.upcoming()) {
        yield { entry, place: ++place, hash: recordHash(entry) };
        if (live && place >= limit) return;
      }
    }
    async function* hashes(): AsyncGenerator<string> {
      for await (const { entry, hash } of records()) if (entry.record) yield hash;
    }
    const identity = { input, inputDigest, shard, ...(readsTwice && { readsTwice }), ...description };
    writer = await openRunWriter(folder, identity, { records, hashes });
  }

  return {
    entries,
    open,
    see(entry) {
      const hash = recordHash(entry);
      digest.update(hash);
      return hash;
    },
    recall(record, usable) {
      const earlier = writer?.recall(record);
      return (earlier?.settled.result ? usable : !retryFailed) ? earlier : undefined;
    },
    put: (outcome, known) => writer?.put(outcome, known),
    hasMoreRecords: async () => live || !(await entries.next().catch(() => undefined))?.done,
    finish(finished) {
      // A lower limit than before shows part of the run, and leaves the rest as it is.
      if (!writer || (finished.limited && finished.results + finished.errors < writer.listed)) return false;
      const streamDigest = inputDigest === undefined ? digest.digest("hex") : undefined;
      const count = writer.finish({ ...finished, streamDigest, ...(unread?.size && { unread: [...unread] }) });
      if (count > 0)
        settings.onNote?.(`Moved ${count} result(s) that fit no record of the input to ${FILES.setAside}.`);
      return true;
    },
    close: () => writer?.close(),
  };
}
