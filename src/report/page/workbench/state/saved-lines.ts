// Results and drafts as JSON Lines: what `--json` prints, with the signature and a field "workbench". See docs/report.md.
import { messageOf } from "../../../../errors.ts";
import { fieldsThatDiffer, textsIn, typedFor } from "./drafts.ts";
import { UNCHANGED, withTypingApplied } from "./revisions.ts";
import { checkDraft, checkSaved, SAVED_VERSION, type Saved } from "./saved-schema.ts";
import { newEntry, type Store } from "./store.ts";
import type { Change, Checked, Explained, ResultTable, Typed } from "./tables.ts";

export interface Opened {
  /** For each new result, the changes that add it. */
  added: Change[][];
  drafts: Partial<Typed>[];
  /** How many were here already, whole. */
  known: number;
  faults: { line: number; reason: string }[];
}

export function savedLines(store: Store, table: ResultTable | "drafts"): string[] {
  const lines =
    table === "drafts"
      ? draftsIn(store).map((texts) => ({ ...texts, workbench: { version: SAVED_VERSION, draft: true } }))
      : resultsIn(store, table);
  return lines.map((line) => JSON.stringify(line));
}

function resultsIn(store: Store, table: ResultTable) {
  return store.entries(table).map(({ id, result, time, sent }) => {
    const { edits, scored } = withTypingApplied(store.get("revisions", id) ?? UNCHANGED, result as Explained);
    return { ...result, workbench: { version: SAVED_VERSION, time, sent, ...(edits.length > 0 && { edits, scored }) } };
  });
}

/** Every tab's texts, and those beside a check that differ from its own. */
export function draftsIn(store: Store): Partial<Typed>[] {
  return [...store.all("drafts")].flatMap(([id, draft]) => {
    if (store.get("removed", id)) return [];
    const checked = store.get("checks", id)?.result;
    return checked && fieldsThatDiffer(draft.typed, typedFor(checked)).length === 0 ? draft.setAside : textsIn(draft);
  });
}

/** A result that is here may have gained scores, citations or edits since it was saved, and is still the same one. */
function holds(whole: unknown, part: unknown): boolean {
  if (typeof part !== "object" || part === null) return part === undefined || part === whole;
  const fields = Object(whole);
  return Object.entries(part).every(([key, value]) => holds(fields[key], value));
}

/** A line that cannot be read leaves the others as they are. */
export function openLines(store: Store, lines: readonly string[]): Opened {
  const present = [...resultsIn(store, "explanations"), ...resultsIn(store, "checks")];
  const opened: Opened = { added: [], drafts: [], known: 0, faults: [] };

  function open(line: unknown): void {
    const draft = checkDraft(line);
    if (draft && draftsIn(store).some((texts) => holds(texts, draft))) opened.known++;
    else if (draft) opened.drafts.push(draft);
    else openResult(checkSaved(line));
  }

  function openResult({ table, result, workbench: { time, sent, edits = [], scored } = {} }: Saved): void {
    const isSame = (here: (typeof present)[number]): boolean =>
      holds(here, { ...result, workbench: { time } }) &&
      edits.every((edit) => here.workbench.edits?.some((own) => holds(own, edit)));
    if (present.some(isSame)) return void opened.known++;
    const entry = newEntry({ result: result as Explained & Checked, time, sent });
    const changes: Change[] = [{ table, id: entry.id, value: entry }];
    if (edits.length > 0) changes.push({ table: "revisions", id: entry.id, value: { edits, scored } });
    opened.added.push(changes);
  }

  for (const [i, line] of lines.entries()) {
    if (!line.trim()) continue;
    try {
      open(parsed(line));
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
