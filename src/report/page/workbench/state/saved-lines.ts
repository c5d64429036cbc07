// Results as JSON Lines: what `--json` prints, with the signature and a field "workbench". docs/report.md has the format.
import { messageOf } from "../../../../errors.ts";
import type { Change } from "./database.ts";
import { withTypingApplied } from "./revisions.ts";
import { checkSaved, SAVED_VERSION } from "./saved-schema.ts";
import { entriesIn, type Store } from "./store.ts";
import { type Checked, type Entry, type Explained, newEntry, type ResultTable, type Revision } from "./tables.ts";

export interface Opened {
  /** For each new result, the changes that add it. */
  added: Change[][];
  /** How many were here already, with the same edits. */
  known: number;
  faults: { line: number; reason: string }[];
}

export function savedLines(store: Store, table: ResultTable): string[] {
  return entriesIn(store, table).map((entry) => {
    const revision = store.get("revisions", entry.id);
    return lineOf(entry, revision && withTypingApplied(revision, entry.result as Explained));
  });
}

function lineOf({ result, time, sent }: Entry<object>, revision?: Revision): string {
  const edited = revision?.edits.length ? { edits: revision.edits, scored: revision.scored } : {};
  return JSON.stringify({ ...result, workbench: { version: SAVED_VERSION, time, sent, ...edited } });
}

/** A line that cannot be read leaves the others as they are. */
export function openLines(store: Store, lines: readonly string[]): Opened {
  const present = new Set([...savedLines(store, "explanations"), ...savedLines(store, "checks")]);
  const opened: Opened = { added: [], known: 0, faults: [] };
  for (const [i, line] of lines.entries()) {
    if (!line.trim()) continue;
    try {
      const { table, result, workbench = {} } = checkSaved(parsed(line));
      const { time, sent, edits = [], scored } = workbench;
      const [entry, revision] = [newEntry({ result: result as Explained & Checked, time, sent }), { edits, scored }];
      const changes: Change[] = [{ table, id: entry.id, value: entry }];
      if (edits.length > 0) changes.push({ table: "revisions", id: entry.id, value: revision });
      if (present.has(lineOf(entry, revision))) opened.known++;
      else opened.added.push(changes);
    } catch (error) {
      opened.faults.push({ line: i + 1, reason: messageOf(error) });
    }
  }
  return opened;
}

function parsed(line: string): unknown {
  try {
    // Trimming also takes off the byte-order mark of a file that was joined to another.
    return JSON.parse(line.trim());
  } catch {
    throw new Error("it is not a whole JSON object on one line");
  }
}
