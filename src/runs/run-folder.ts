// Writes a run folder, or takes up one that has results. Each file holds its lines in the input's order.
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { messageOf, option, SumscopeError } from "../errors.ts";
import { isObject } from "../records/record.ts";
import { VERSION } from "../version.ts";
import {
  FILES,
  fingerprintOf,
  hashOf,
  queuesOf,
  resultIn,
  type StoredLine,
  setAsideLine,
  storedLines,
} from "./fingerprints.ts";
import { LineFile, linesOf, parsed } from "./line-file.ts";
import { checkUnlocked, isLockFile, lockFolder } from "./lock.ts";
import { differenceBetween, FORMAT_VERSION, type Manifest, type RunIdentity } from "./manifest.ts";
import { openRun, type Run } from "./open-run.ts";
import type { Numbered, Outcome, Settled } from "./task.ts";
import { saveStored, writeWhole } from "./write-whole.ts";

export interface RunWriter {
  /** What the folder has for the record with this hash, and the line that holds it. */
  recall(record: string): { settled: Settled<object>; line: string } | undefined;
  /** Call it for every outcome in the input's order, with its record's hash and the line that it repeats or revises. */
  put(outcome: Outcome, known?: { record?: string; line?: string; revises?: string; fingerprint?: string }): void;
  /** How many outcomes the folder listed when it was opened. */
  listed: number;
  /** Returns how many results it has set aside. */
  finish(finished: Manifest["finished"]): number;
  close(): void;
}

/** For a run whose results each depend on one record, so that its input may change. */
export interface ChangingInput {
  /** The hashes of the records, from the first. Only as many are read as it takes to find one of the folder's. */
  hashes(): AsyncIterable<string>;
  /** The same records, if results are to be recalled for them. */
  records?(): AsyncIterable<Numbered>;
}

const another = (): string => `Name a new folder for ${option("out")}, or remove this one.`;

export const anotherRun = (folder: string, difference: string): SumscopeError =>
  new SumscopeError(`${folder} holds another run, ${difference}. ${another()}`);

/** Refuses what can be refused before a model is loaded: a folder of other files, or one that is being written. */
export function checkRunFolder(folder: string): void {
  if (!existsSync(folder)) return;
  const names = writing(folder, () => readdirSync(folder));
  checkUnlocked(folder);
  if (names.includes("manifest.json")) return;
  if (names.some((name) => !isLockFile(name) && !/^manifest\.json\.\d+\.part$/.test(name))) {
    throw new SumscopeError(`${folder} is not empty, and is not a run folder. ${another()}`);
  }
}

/** A folder that is refused is left as it was. */
export async function openRunWriter(folder: string, identity: RunIdentity, input?: ChangingInput): Promise<RunWriter> {
  writing(folder, () => mkdirSync(folder, { recursive: true }));
  const unlock = await lockFolder(folder).catch((error) => failToWrite(folder, error));
  try {
    const earlier = existsSync(join(folder, "manifest.json")) ? openRun(folder) : undefined;
    const stored = earlier ? await takeUp(earlier, identity, input) : [];
    const created = earlier?.manifest.created ?? new Date().toISOString();
    const manifest = { formatVersion: FORMAT_VERSION, sumscope: VERSION, created, ...identity };
    // Until they are put in order, the lines are those of the earlier input.
    const { inputDigest, finished } = earlier?.manifest ?? (manifest as Manifest);
    if (earlier?.manifest.formatVersion !== manifest.formatVersion)
      saveManifest(folder, { ...manifest, inputDigest, finished });
    return writerOf(folder, manifest, { inputDigest, finished }, stored, unlock);
  } catch (error) {
    unlock();
    failToWrite(folder, error);
  }
}

async function takeUp(earlier: Run, identity: RunIdentity, input?: ChangingInput): Promise<StoredLine[]> {
  const { folder, manifest } = earlier;
  const { checkSameKind, upgradeFingerprints } = await import("./upgrade.ts");
  if (input?.records && manifest.command === identity.command) checkSameKind(earlier);
  const { shard } = manifest;
  const mayChange = input && !identity.readsTwice;
  const difference =
    JSON.stringify(shard) === JSON.stringify(identity.shard)
      ? differenceBetween(manifest, mayChange ? { ...identity, inputDigest: manifest.inputDigest } : identity)
      : `the shard was ${shard ? `${shard.index}/${shard.count}` : "not given"}`;
  if (difference) throw anotherRun(folder, `in which ${difference}`);

  const path = join(folder, FILES.fingerprints);
  const own = Array.from(linesOf(path), ({ text }) => text);
  const isCurrent = own.some((line) => line.split(" ").length === 3);
  const upgraded =
    !isCurrent && input?.records && (await upgradeFingerprints(earlier, input.records(), identity.inputDigest));
  const stored = storedLines(folder, upgraded || own);
  const isSameInput = identity.inputDigest !== undefined && identity.inputDigest === manifest.inputDigest;
  if (input && !isSameInput && stored.some(({ file }) => file !== "errors") && !(await sharesRecord(input, stored))) {
    const difference = `whose input (${manifest.input}) has no record in common with this, or was read differently`;
    throw anotherRun(folder, difference);
  }
  if (upgraded) writeWhole(path, upgraded.map((line) => `${line}\n`).join(""));
  return stored;
}

async function sharesRecord(input: ChangingInput, stored: StoredLine[]): Promise<boolean> {
  const known = new Set(stored.map(({ record }) => record));
  for await (const hash of input.hashes()) if (known.has(hash)) return true;
  return false;
}

/**
 * While the outcomes follow the earlier ones, new lines are appended. From the first that does not, all go to drafts,
 * which replace the files at the end. A new result is then also set aside, where a try that follows a kill finds it.
 */
function writerOf(
  folder: string,
  manifest: Manifest,
  earlier: Pick<Manifest, "inputDigest" | "finished">,
  stored: StoredLine[],
  unlock: () => void,
): RunWriter {
  const byRecord = queuesOf(stored, ({ record }) => record);
  const unused = new Map<string, StoredLine>();
  for (const line of stored) if (line.file !== "errors" && !unused.has(line.hash)) unused.set(line.hash, line);
  const files = new Map<keyof typeof FILES, LineFile>();
  function file(name: keyof typeof FILES): LineFile {
    if (!files.has(name)) files.set(name, new LineFile(join(folder, FILES[name])));
    return files.get(name) as LineFile;
  }
  const ordered = [file("fingerprints"), file("results"), file("errors")];
  let [isFinished, inDrafts] = [!!earlier.finished, false];

  function reopen(): void {
    if (isFinished) saveManifest(folder, { ...manifest, inputDigest: earlier.inputDigest });
    isFinished = false;
  }

  function rewrite(): void {
    for (const each of ordered) each.rewrite();
    inDrafts = true;
  }

  function recall(record: string): ReturnType<RunWriter["recall"]> {
    const lines = byRecord.get(record);
    if (!lines) return void reopen();
    // The last one serves any further duplicates.
    const found = lines.length > 1 ? (lines.pop() as StoredLine) : lines[0];
    const line = resultIn(found.file, file(found.file).read(found));
    const value = parsed(line);
    if (found.file === "errors" && isObject(value?.unrevised))
      return { line: JSON.stringify(value.unrevised), settled: { result: value.unrevised } };
    return value && { line, settled: found.file === "errors" ? { error: String(value.error) } : { result: value } };
  }

  function put(outcome: Outcome, known: Parameters<RunWriter["put"]>[1] = {}): void {
    const { record, where, id, system, topic, result, error, unrevised } = outcome;
    const line = known.line ?? JSON.stringify(result ?? { record, where, id, system, topic, error, unrevised });
    const fingerprint = known.record ? fingerprintOf(known.record, line, result) : known.fingerprint;
    const lines: [LineFile, string][] = [[file(result ? "results" : "errors"), line]];
    // In this order, a kill between the two leaves no line whose record is unknown.
    if (fingerprint) lines.unshift([file("fingerprints"), fingerprint]);
    const fresh = inDrafts ? [] : lines.filter(([each, text]) => !each.hasNext(text));
    if (fresh.some(([each]) => each.hasMore())) rewrite();
    const isNew = !outcome.resumed && !!known.record && !!result;
    if (inDrafts ? isNew : fresh.length > 0) reopen();
    if (inDrafts && isNew) file("setAside").append(setAsideLine(known.record, line));
    for (const [each, text] of lines) each.put(text);
    if (unused.size > 0) unused.delete(hashOf(line));
    if (known.revises) unused.delete(hashOf(known.revises));
  }

  /** A result leaves one file only when another has it, so a kill at any step loses none. */
  function finish(finished: Manifest["finished"]): number {
    let setAside = 0;
    if (inDrafts || ordered.some((each) => each.hasMore())) {
      reopen();
      rewrite();
    }
    if (unused.size > 0) file("setAside").rewrite();
    for (const line of unused.values()) {
      const text = file(line.file).read(line);
      const kept = line.file === "setAside" ? text : setAsideLine(line.record, text);
      file("setAside").put(kept);
      if (line.file === "setAside") continue;
      file("setAside").append(kept);
      setAside++;
    }
    for (const each of files.values()) each.sync();
    closeFiles(true);
    if (unused.size === 0) rmSync(join(folder, FILES.setAside), { force: true });
    saveManifest(folder, { ...manifest, finished });
    return setAside;
  }

  function closeFiles(replace: boolean): void {
    for (const [name, each] of files) {
      files.delete(name);
      each.close(replace);
    }
  }

  return {
    listed: stored.filter((line) => line.file !== "setAside").length,
    recall: (record) => writing(folder, () => recall(record)),
    put: (outcome, known) => writing(folder, () => put(outcome, known)),
    finish: (finished) => writing(folder, () => finish(finished)),
    close() {
      try {
        writing(folder, () => closeFiles(false));
      } finally {
        unlock();
      }
    },
  };
}

const saveManifest = (folder: string, manifest: Manifest): void => saveStored(manifest, join(folder, "manifest.json"));

function writing<T>(folder: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    failToWrite(folder, error);
  }
}

function failToWrite(folder: string, error: unknown): never {
  if (error instanceof SumscopeError) throw error;
  const advice = "Mend that, and repeat the command to go on from here.";
  throw new SumscopeError(`Cannot write the run folder ${folder} (${messageOf(error)}). ${advice}`);
}
