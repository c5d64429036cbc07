// Writes a run folder, or takes up one that was stopped. Outcomes are written in the input's order, and an error
// names its record, so the two files alone say which records are done.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, option, SumscopeError } from "../errors.ts";
import { readLines } from "../records/lines.ts";
import { VERSION } from "../version.ts";
import { Journal } from "./journal.ts";
import { checkUnlocked, isLockFile, lockFolder } from "./lock.ts";
import { differenceBetween, FORMAT_VERSION, type Manifest, RULES, type RunIdentity } from "./manifest.ts";
import { openRun, type Recaller, recallFrom } from "./open-run.ts";
import type { Outcome } from "./outcome.ts";
import { writeWhole } from "./write-whole.ts";

export interface RunWriter {
  /** Call it for each record in turn, until it gives nothing. `fingerprint` is that of a record from a stream. */
  recall(record: number, fingerprint?: string): ReturnType<Recaller["recall"]>;
  hasMore(): Promise<boolean>;
  add(outcome: Outcome, fingerprint?: string): void;
  finish(finished: Manifest["finished"]): void;
  close(): void;
}

const ANOTHER = `Name a new folder for ${option("out")}, or remove this one.`;

/** Refuses what can be refused before a model is loaded: a folder of other files, or one that is being written. */
export function checkRunFolder(folder: string): void {
  if (!existsSync(folder)) return;
  const names = writing(folder, () => readdirSync(folder));
  checkUnlocked(folder);
  if (names.includes("manifest.json")) return;
  if (names.some((name) => !isLockFile(name) && !/^manifest\.json\.\d+\.part$/.test(name))) {
    throw new SumscopeError(`${folder} is not empty, and is not a run folder. ${ANOTHER}`);
  }
}

/** Those of the run that a folder holds, or else today's. */
export function rulesOf(folder: string): number {
  return existsSync(join(folder, "manifest.json")) ? (openRun(folder).manifest.rules ?? 1) : RULES;
}

export async function openRunWriter(folder: string, identity: RunIdentity): Promise<RunWriter> {
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  const unlock = await lockFolder(folder).catch((error: unknown) => Promise.reject(unwritable(folder, error)));
  try {
    return writerOf(folder, adopt(folder, identity), unlock);
  } catch (error) {
    unlock();
    throw error;
  }
}

function adopt(folder: string, identity: RunIdentity): Manifest {
  if (!existsSync(join(folder, "manifest.json"))) {
    return saveManifest(folder, {
      formatVersion: FORMAT_VERSION,
      sumscope: VERSION,
      created: new Date().toISOString(),
      ...identity,
    });
  }
  const { manifest } = openRun(folder);
  const { shard } = manifest;
  const sameShard = JSON.stringify(shard) === JSON.stringify(identity.shard);
  const difference = sameShard
    ? differenceBetween(manifest, identity)
    : `the shard was ${shard ? `${shard.index}/${shard.count}` : "not given"}`;
  if (difference) throw new SumscopeError(`${folder} holds another run, in which ${difference}. ${ANOTHER}`);
  return manifest;
}

function saveManifest(folder: string, manifest: Manifest): Manifest {
  writeWhole(join(folder, "manifest.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  return manifest;
}

function writerOf(folder: string, adopted: Manifest, unlock: () => void): RunWriter {
  let manifest = adopted;
  const open = (name: string): Journal => writing(folder, () => new Journal(join(folder, name)));
  const [results, errors] = [open("results.jsonl"), open("errors.jsonl")];
  // A stream cannot be hashed beforehand, so each of its records leaves a fingerprint.
  const prints = manifest.inputDigest === undefined ? open("fingerprints.txt") : undefined;
  const earlierPrints = prints && readLines(join(folder, "fingerprints.txt"));
  const earlier = recallFrom(openRun(folder));
  let lastPrinted = 0;

  return {
    async recall(record, fingerprint) {
      const print = (await earlierPrints?.next())?.value?.text;
      if (print) lastPrinted = record;
      if (print && print !== fingerprint) {
        throw new SumscopeError(
          `${folder} holds another run, in which record ${record} of the input was different. ${ANOTHER}`,
        );
      }
      return earlier.recall(record);
    },
    hasMore: earlier.hasMore,
    add({ record, where, id, result, error }, fingerprint) {
      if (manifest.finished) manifest = saveManifest(folder, { ...manifest, finished: undefined });
      writing(folder, () => {
        if (record > lastPrinted) prints?.add(fingerprint ?? "");
        if (error !== undefined) return errors.add(JSON.stringify({ record, where, id, error }));
        // If a result outlived the error before it, it would be taken for that record's.
        errors.sync();
        return results.add(JSON.stringify(result));
      });
    },
    finish(finished) {
      writing(folder, () => [results, errors].map((journal) => journal.sync()));
      manifest = saveManifest(folder, { ...manifest, finished });
    },
    close() {
      for (const journal of [results, errors, prints]) journal?.close();
      earlier.close();
      void earlierPrints?.return(undefined);
      unlock();
    },
  };
}

function writing<T>(folder: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw unwritable(folder, error);
  }
}

function unwritable(folder: string, error: unknown): SumscopeError {
  if (error instanceof SumscopeError) return error;
  return new SumscopeError(
    `Cannot write the run folder ${folder} (${messageOf(error)}). Mend that, and repeat the command to go on from here.`,
  );
}
