// results.jsonl holds just the results, so a line does not say which record it is of. fingerprints.txt has
// three hashes for each record: of the record, of its line, and of the fields by which that line is known once edited.
import { hash } from "node:crypto";
import { join } from "node:path";
import type { Entry } from "../records/read.ts";
import { type InputRecord, summaryWasNull } from "../records/record.ts";
import { groupBy } from "../stats/describe.ts";
import { type Extent, linesOf, parsed } from "./line-file.ts";

export const FILES = {
  fingerprints: "fingerprints.txt",
  results: "results.jsonl",
  errors: "errors.jsonl",
  setAside: "set-aside.jsonl",
};

/** A line that an earlier try left. */
export interface StoredLine extends Extent {
  file: "results" | "setAside" | "errors";
  /** Of its text. */
  hash: string;
  /** The hash of its record, if that is known. */
  record: string | undefined;
}

export const hashOf = (text: string, bytes = 9): string =>
  hash("sha256", text, "buffer").toString("base64url", 0, bytes);

/** The record as it was given: a summary that was null fails, and one that is absent may be generated. */
export const asGiven = (record: InputRecord): object =>
  summaryWasNull(record) ? { ...record, summary: null } : record;

export const recordHash = (entry: Entry): string =>
  hashOf(entry.error ? entry.error.message : JSON.stringify(asGiven(entry.record)));

/** Of the fields that tell one summary from another. */
export function textsHash({ id, system, topic, source, reference, references, summary }: InputRecord): string {
  return hashOf(JSON.stringify([id, system, topic, source, reference, references, summary]));
}

/** The line of fingerprints.txt for a line of results.jsonl or, without a result, of errors.jsonl. */
export function fingerprintOf(record: string, line: string, result?: object): string {
  return `${record} ${hashOf(line)} ${result ? textsHash(result as InputRecord) : "-"}`;
}

/** Groups from which `pop` takes the items in their order. */
export const queuesOf = <Item, Key>(items: Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> =>
  groupBy(items.toReversed(), keyOf);

/** A folder's lines, each with its record, wherever it has been moved to. Of one record's, the best comes first. */
export function storedLines(folder: string, fingerprints: Iterable<string>): StoredLine[] {
  const prints = Array.from(fingerprints, (text) => {
    const [record, line, texts] = text.split(" ");
    return { record, line, texts, found: false };
  });
  const byLine = queuesOf(prints, ({ line }) => line);
  const stored: StoredLine[] = [];
  const edited: { line: StoredLine; texts: string }[] = [];
  for (const file of ["results", "setAside", "errors"] as const) {
    for (const { offset, length, text } of linesOf(join(folder, FILES[file]))) {
      const line: StoredLine = { file, offset, length, hash: hashOf(resultIn(file, text)), record: undefined };
      stored.push(line);
      const print = file === "setAside" ? undefined : byLine.get(line.hash)?.pop();
      const value = print ? undefined : parsed(text);
      if (print) [line.record, print.found] = [print.record, true];
      else if (file === "setAside" && typeof value?.recordHash === "string") line.record = value.recordHash;
      else if (file === "results" && value) edited.push({ line, texts: textsHash(value) });
    }
  }

  // Edited results with the same texts are told apart by their order, which says nothing once one of them is missing.
  const missing = prints.filter(({ found }) => !found);
  const lost = queuesOf(missing, ({ texts }) => texts);
  for (const [texts, alike] of queuesOf(edited, ({ texts }) => texts)) {
    const owners = lost.get(texts);
    if (owners?.length === alike.length) for (const [i, { line }] of alike.entries()) line.record = owners[i].record;
  }
  return stored;
}

/** A line of set-aside.jsonl. A damaged result is kept as a string. */
export function setAsideLine(record: string | undefined, result: string): string {
  return `{"recordHash":${JSON.stringify(record ?? null)},"result":${parsed(result) ? result : JSON.stringify(result)}}`;
}

/** A line as results.jsonl or errors.jsonl would have it. */
export function resultIn(file: StoredLine["file"], text: string): string {
  return file === "setAside" ? (JSON.stringify(parsed(text)?.result) ?? text) : text;
}
