// A run folder as a run over records uses it: with the input at hand, to see what of it the folder knows.
import { createHash } from "node:crypto";
import { SumscopeError } from "../errors.ts";
import type { Observer } from "../observer.ts";
import type { Entries, Entry } from "../records/read.ts";
import { toRecord } from "../records/record.ts";
import { asGiven, FILES, recordHash } from "./fingerprints.ts";
import type { Extent } from "./line-file.ts";
import type { Manifest, RunDescription, RunIdentity } from "./manifest.ts";
import { checkRunFolder, openRunWriter, type RunWriter } from "./run-folder.ts";
import { Spool } from "./spool.ts";
import type { Numbered } from "./task.ts";

export interface FolderSettings extends Pick<RunIdentity, "input" | "inputDigest" | "shard" | "readsTwice">, Observer {
  limit?: number;
  retryFailed?: boolean;
  /** Whoever writes the input may wait for one result before writing the next record. */
  live?: boolean;
  /** What of the input was missing or not read, by the time that it has ended. */
  unread?: Set<string>;
}

interface Resumed {
  /** To be read in place of the input. */
  entries: AsyncGenerator<Entry>;
  /** Call it for every entry, other shards' too. Returns its hash. */
  see(entry: Entry): string;
  /** `read` are the entries so far. */
  open(description: RunDescription, read: Numbered[]): Promise<RunWriter>;
  /** Call it at the limit. A stream is not waited for, and is taken to have more. */
  hasMoreRecords(): Promise<boolean>;
  /** Returns whether the folder now holds this run. */
  finish(writer: RunWriter, finished: NonNullable<Manifest["finished"]>): boolean;
}

export function resume(folder: string, given: Entries, settings: FolderSettings): Resumed {
  checkRunFolder(folder);
  const { input, inputDigest, shard, readsTwice, live, unread, limit = Infinity } = settings;
  const reader = readAhead(given);
  const entries = reader.entries();
  // Of a stream, which cannot be hashed beforehand, so that `merge` can tell whether its shards belong together.
  const digest = createHash("sha256");

  function open(description: RunDescription, read: Numbered[]): Promise<RunWriter> {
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
    return openRunWriter(folder, identity, { records, hashes });
  }

  return {
    entries,
    open,
    see(entry) {
      const hash = recordHash(entry);
      digest.update(hash);
      return hash;
    },
    hasMoreRecords: async () => live || !(await entries.next().catch(() => undefined))?.done,
    finish(writer, finished) {
      // A lower limit than before shows part of the run, and leaves the rest as it is.
      if (finished.limited && finished.results + finished.errors < writer.listed) return false;
      const streamDigest = inputDigest === undefined ? digest.digest("hex") : undefined;
      const count = writer.finish({ ...finished, streamDigest, ...(unread?.size && { unread: [...unread] }) });
      if (count > 0)
        settings.onNote?.(`Moved ${count} result(s) that fit no record of the input to ${FILES.setAside}.`);
      return true;
    },
  };
}

/** An input whose `upcoming` entries can be looked at before their turn, even in a stream. They wait on disk. */
function readAhead(input: Entries): Record<"entries" | "upcoming", () => AsyncGenerator<Entry>> {
  const source = (async function* () {
    yield* input;
  })();
  const held: Extent[] = [];
  let spool: Spool | undefined;

  function heldEntry(place: Extent): Entry {
    const { where, record, error } = JSON.parse((spool as Spool).read(place));
    return record ? { where, record: toRecord(record) } : { where, error: new SumscopeError(error) };
  }

  return {
    async *entries() {
      try {
        for (let next = await source.next(); !next.done; next = await source.next()) {
          yield next.value;
          for (const place of held) yield heldEntry(place);
          held.length = 0;
        }
      } finally {
        spool?.close();
        await source.return();
      }
    },
    async *upcoming() {
      for (const place of held) yield heldEntry(place);
      for (let next = await source.next(); !next.done; next = await source.next()) {
        const { where, record, error } = next.value;
        spool ??= new Spool();
        held.push(spool.add(JSON.stringify({ where, record: record && asGiven(record), error: error?.message })));
        yield next.value;
      }
    },
  };
}
