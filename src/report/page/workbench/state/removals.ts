// What is removed is kept until the user empties it. Each function gives the changes to apply.
import type { SentenceEdit } from "../../../documents.ts";
import type { Change } from "./database.ts";
import { UNCHANGED, withEdit } from "./revisions.ts";
import type { Store } from "./store.ts";
import type { Removal, ResultTable } from "./tables.ts";

export function removal(table: ResultTable, resultId: string, edits?: SentenceEdit[]): Removal {
  return { id: edits ? crypto.randomUUID() : resultId, table, resultId, edits, time: Date.now() };
}

export const toKeep = (value: Removal): Change => ({ table: "removed", id: value.id, value });

/** Edits that give way to those which come back are removed in their turn. */
export function toPutBack(store: Store, { id, table, resultId, edits }: Removal): Change[] {
  if (!edits || !store.get("removed", id)) return [{ table: "removed", id }];
  const before = store.get("revisions", resultId) ?? UNCHANGED;
  const after = edits.reduce((revision, { sentence, text }) => withEdit(revision, sentence, text), before);
  const displaced = before.edits.filter((edit) => edit.text && !after.edits.includes(edit));
  return [
    { table: "removed", id },
    { table: "revisions", id: resultId, value: after },
    ...(displaced.length > 0 ? [toKeep(removal(table, resultId, displaced))] : []),
  ];
}

export function toEmpty(store: Store): Change[] {
  return [...store.all("removed").values()].flatMap(({ id, table, edits }) => {
    const tables = edits ? (["removed"] as const) : (["removed", table, "revisions", "drafts"] as const);
    return tables.map((table): Change => ({ table, id }));
  });
}
