// Writes a run folder, or takes up one that was stopped. Each file holds its lines in the input's order.
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf, option, SumscopeError } from "../errors.ts";
import { VERSION } from "../version.ts";
import { Ledger } from "./ledger.ts";
import { checkUnlocked, isLockFile, lockFolder } from "./lock.ts";
import { differenceBetween, FORMAT_VERSION, type Manifest, RULES, type RunIdentity } from "./manifest.ts";
import { openRun } from "./open-run.ts";
import type { Outcome } from "./outcome.ts";
import { writeWhole } from "./write-whole.ts";

export interface RunWriter {
  folder: string;
  results: Ledger;
  errors: Ledger;
  fingerprints: Ledger;
  /** Whether the input is known, before it is read, to be the one that the earlier try had. */
  sameInput: boolean;
  /** For a command that works out every outcome anew. One that the folder has already is left as it is. */
  put(outcome: Outcome, fingerprints?: string): Promise<void>;
  /** Whether there are earlier outcomes that have not been passed. */
  hasMore(): boolean;
  /** Drops the edits that are waiting, and gives the error for a folder that holds another run. */
  refusal(difference: string): SumscopeError;
  /** Removes the earlier lines that no record claimed, and returns how many of them were results. */
  finish(finished: Manifest["finished"]): Promise<number>;
  close(): Promise<void>;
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

/** With `mended`, a file may differ from the earlier try's, and the caller compares them record by record. */
export async function openRunWriter(folder: string, identity: RunIdentity, mended = false): Promise<RunWriter> {
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  const unlock = await lockFolder(folder).catch(unwritable(folder));
  return writerOf(folder, identity, mended, unlock).catch((error: unknown) => {
    unlock();
    return unwritable(folder)(error);
  });
}

function adopt(folder: string, identity: RunIdentity, mended: boolean): Manifest {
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
  const inputDigest =
    mended && manifest.inputDigest && identity.inputDigest ? manifest.inputDigest : identity.inputDigest;
  const difference = sameShard
    ? differenceBetween(manifest, { ...identity, inputDigest })
    : `the shard was ${shard ? `${shard.index}/${shard.count}` : "not given"}`;
  if (difference) throw anotherRun(folder, `in which ${difference}`);
  return manifest;
}

const anotherRun = (folder: string, difference: string): SumscopeError =>
  new SumscopeError(`${folder} holds another run, ${difference}. ${ANOTHER}`);

function saveManifest(folder: string, manifest: Manifest): Manifest {
  writeWhole(join(folder, "manifest.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  return manifest;
}

async function writerOf(
  folder: string,
  identity: RunIdentity,
  mended: boolean,
  unlock: () => void,
): Promise<RunWriter> {
  const { inputDigest } = identity;
  let manifest = adopt(folder, identity, mended);
  function reopen(): void {
    if (manifest.finished) manifest = saveManifest(folder, { ...manifest, finished: undefined });
  }
  const results = await Ledger.open(join(folder, "results.jsonl"), reopen);
  const errors = await Ledger.open(join(folder, "errors.jsonl"), reopen);
  const fingerprints = await Ledger.open(join(folder, "fingerprints.txt"));
  const open = [results, errors, fingerprints];

  async function closeFiles(): Promise<void> {
    const closed = await Promise.allSettled(open.splice(0).map((ledger) => ledger.close()));
    for (const each of closed) if (each.status === "rejected") unwritable(folder)(each.reason);
  }

  async function put(outcome: Outcome, print?: string): Promise<void> {
    if (print !== undefined) await fingerprints.put(print);
    await (outcome.result ? results : errors).put(lineOf(outcome));
  }

  async function finish(finished: Manifest["finished"]): Promise<number> {
    const [removed] = await Promise.all(open.map((ledger) => ledger.removeRest()));
    await closeFiles();
    manifest = saveManifest(folder, { ...manifest, inputDigest, finished });
    return removed;
  }

  return {
    ...{ folder, results, errors, fingerprints },
    sameInput: inputDigest !== undefined && inputDigest === manifest.inputDigest,
    put: (outcome, print) => put(outcome, print).catch(unwritable(folder)),
    hasMore: () => (results.next ?? errors.next) !== undefined,
    refusal(difference) {
      for (const ledger of open) ledger.discardEdits();
      return anotherRun(folder, difference);
    },
    finish: (finished) => finish(finished).catch(unwritable(folder)),
    close: () => closeFiles().finally(unlock),
  };
}

export function lineOf({ record, where, id, result, error }: Outcome): string {
  return JSON.stringify(result ?? { record, where, id, error });
}

export function writing<T>(folder: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    return unwritable(folder)(error);
  }
}

function unwritable(folder: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof SumscopeError) throw error;
    throw new SumscopeError(
      `Cannot write the run folder ${folder} (${messageOf(error)}). Mend that, and repeat the command to go on from here.`,
    );
  };
}
