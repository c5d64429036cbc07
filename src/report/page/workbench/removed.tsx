// What is removed is kept, to be put back, until the user deletes it for good.
import type { VNode } from "preact";
import type { SentenceEdit } from "../../documents.ts";
import { counted } from "../format.ts";
import { buttonColumn, proseColumn } from "../parts/columns.tsx";
import { Button } from "../parts/controls.tsx";
import { Table } from "../parts/table.tsx";
import type { Bench } from "./bench.ts";
import { UNCHANGED, withEdit } from "./state/revisions.ts";
import type { Store } from "./state/store.ts";
import type { Change, Removal, ResultTable } from "./state/tables.ts";

export const NOUNS = { explanations: "Explanation", checks: "Check" };

export function removal(table: ResultTable, resultId: string, edits?: SentenceEdit[]): Removal {
  return { id: edits ? crypto.randomUUID() : resultId, table, resultId, edits, time: Date.now() };
}

const toKeep = (value: Removal): Change => ({ table: "removed", id: value.id, value });

/** The offer to undo it may be missed, so the list under Write can put it back too. */
export function remove({ store, requests }: Bench, text: string, removals: Removal[], afterUndo?: () => void): void {
  store.apply(...removals.map(toKeep));
  function undo(): void {
    store.apply(...removals.flatMap((each) => toPutBack(store, each)));
    afterUndo?.();
  }
  requests.say({ text, action: { label: "Undo", run: undo } });
}

/** Edits that give way to those which come back are removed in their turn. */
function toPutBack(store: Store, { id, table, resultId, edits }: Removal): Change[] {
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

function toEmpty(store: Store): Change[] {
  return [...store.all("removed").values()].flatMap(({ id, table, edits }) => {
    const tables = edits ? (["removed"] as const) : (["removed", table, "revisions", "drafts"] as const);
    return tables.map((table): Change => ({ table, id }));
  });
}

export function Removed({ bench: { store, requests } }: { bench: Bench }): VNode | null {
  const rows = [...store.all("removed").values()].sort((a, b) => b.time - a.time);
  if (rows.length === 0) return null;

  const kindOf = ({ table, edits }: Removal): string => (edits ? counted(edits.length, "edit") : NOUNS[table]);
  const textOf = ({ table, resultId, edits }: Removal): string =>
    edits?.map(({ sentence, text }) => text || `Sentence ${sentence + 1} struck out.`).join(" ") ??
    store.get(table, resultId)?.result.summary ??
    "";
  async function empty(): Promise<void> {
    requests.dismiss();
    await store.apply(...toEmpty(store));
    // There may be room now for what did not fit.
    store.saveAgain();
  }

  return (
    <Table<Removal>
      name="removed"
      title="Removed"
      help="These are kept until you delete them."
      controls={<Button run={empty}>Delete them for good</Button>}
      rows={rows}
      pageSize={10}
      columns={[
        { name: "Kind", value: kindOf },
        proseColumn("Text", textOf, 160),
        buttonColumn("Put back", kindOf, (row) => store.apply(...toPutBack(store, row))),
      ]}
    />
  );
}
