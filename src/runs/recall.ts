// Takes up a run folder record by record: what an earlier try left for each, and where a new outcome belongs.
import { createHash } from "node:crypto";
import { type Observer, warn } from "../observer.ts";
import type { Line } from "../records/lines.ts";
import type { Entry } from "../records/read.ts";
import { type InputRecord, isObject } from "../records/record.ts";
import { fingerprintOf, NONE, resembles, resultFingerprint } from "./fingerprints.ts";
import type { Ledger } from "./ledger.ts";
import type { RunDescription, RunIdentity } from "./manifest.ts";
import type { Counts, Outcome, Settled } from "./outcome.ts";
import { checkRunFolder, lineOf, openRunWriter, type RunWriter, rulesOf, writing } from "./run-folder.ts";

export interface RecallSettings extends Pick<RunIdentity, "input" | "inputDigest" | "shard">, Observer {
  limit?: number;
  retryFailed?: boolean;
  /** Each result depends on the whole input, so that no record of it can be mended. */
  readsTwice?: boolean;
}

export interface Slot {
  /** Absent if the record is to be worked on. */
  earlier?: Settled<object>;
  /** Call it for every slot, in the records' order, with the earlier outcome or the new one. */
  save(outcome: Outcome): void;
}

export class Recall {
  readonly rules: number;
  private readonly folder: string;
  private readonly settings: RecallSettings;
  /** Of a stream, which cannot be hashed beforehand. */
  private readonly digest = createHash("sha256");
  private writer: RunWriter | undefined;
  /** Whether the last record is known to be the one that the earlier try read. */
  private verified = true;
  private toldOfGap = false;

  constructor(folder: string, settings: RecallSettings) {
    checkRunFolder(folder);
    this.rules = rulesOf(folder);
    this.folder = folder;
    this.settings = settings;
  }

  /** Call it for every entry of the input, other shards' too. Returns its fingerprint. */
  see(entry: Entry): string {
    const fingerprint = fingerprintOf(entry);
    this.digest.update(fingerprint);
    return fingerprint;
  }

  async open(description: RunDescription): Promise<void> {
    const { input, inputDigest, shard, retryFailed, readsTwice } = this.settings;
    const identity = { input, inputDigest, shard, rules: this.rules, ...description };
    this.writer = await openRunWriter(this.folder, identity, retryFailed && !readsTwice);
  }

  /** Call it for each record in turn, once the folder is open. `record` is absent if it cannot be used. */
  async slotFor(place: number, record: InputRecord | undefined, fingerprint: string): Promise<Slot> {
    const writer = this.writer as RunWriter;
    const { results, errors, fingerprints } = writer;
    const printOf = (result?: object): string =>
      `${fingerprint} ${record && result ? resultFingerprint(record, result as InputRecord) : NONE}`;

    const print = fingerprints.next && (await fingerprints.pass());
    const [ofRecord, ofResult] = print?.text.split(" ") ?? [];
    const passed = await passWhile(errors, (error) => !(Number(error?.record) > place));
    const failure = passed.lines.find(({ value }) => value?.record === place);
    const { lines: damaged, next } = await passWhile(results, (result) => !result);
    const isOwn = !failure && record && next && (ofResult ? print?.text === printOf(next) : resembles(record, next));
    const isGap = !failure && next && !isOwn;

    this.verified = writer.sameInput || ofRecord === fingerprint;
    // A record that failed may have been mended since.
    if (!this.verified && !failure && (print || isGap))
      throw writer.refusal(`in which record ${place} of the input was different`);
    if (isGap && !this.toldOfGap) {
      this.toldOfGap = true;
      warn(this.settings, `${this.folder} has lost what became of record ${place}. Whatever it lacks is done again.`);
    }
    if (isOwn) await results.pass();
    const kept = this.settings.retryFailed ? undefined : failure;
    const earlier = isOwn ? { result: next } : kept && { error: String(kept.value?.error) };
    const before = { result: results.next, error: errors.next, print: fingerprints.next };

    // In this order, a kill between two steps leaves a record that has no outcome, and never one that has two.
    function save(outcome: Outcome): void {
      for (const line of passed.lines) if (line !== kept) errors.remove(line);
      for (const line of damaged) results.remove(line);
      const text = printOf(outcome.result);
      if (print?.text !== text) {
        if (print) fingerprints.remove(print);
        fingerprints.insert(text, before.print);
      }
      if (earlier) return;
      if (outcome.result) results.insert(lineOf(outcome), before.result);
      else errors.insert(lineOf(outcome), before.error);
    }
    return { earlier, save: (outcome) => writing(this.folder, () => save(outcome)) };
  }

  /** Returns whether the folder is now whole. */
  async finish(counts: Counts): Promise<boolean> {
    const { writer, settings } = this;
    // A lower limit than before shows part of the run, and leaves the rest as it is.
    if (!writer || (writer.hasMore() && counts.records === settings.limit)) return false;
    if (writer.hasMore() && !writer.sameInput && (writer.fingerprints.next || !this.verified))
      throw writer.refusal(`of more than these ${counts.records} records`);
    const streamDigest = settings.inputDigest === undefined ? this.digest.digest("hex") : undefined;
    const removed = await writer.finish({ ...counts, streamDigest });
    if (removed > 0)
      warn(settings, `Removed ${removed} result(s) from ${this.folder} that were changed or there twice.`);
    return true;
  }

  async close(): Promise<void> {
    await this.writer?.close();
  }
}

interface Passed {
  lines: (Line & { value?: InputRecord })[];
  /** The value of the line after them. */
  next?: InputRecord;
}

async function passWhile(ledger: Ledger, holds: (value?: InputRecord) => boolean): Promise<Passed> {
  const lines: Passed["lines"] = [];
  while (ledger.next) {
    const value = parsed(ledger.next);
    if (!holds(value)) return { lines, next: value };
    lines.push({ ...(await ledger.pass()), value });
  }
  return { lines };
}

/** Undefined for a line that was damaged. */
function parsed({ text }: Line): InputRecord | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
