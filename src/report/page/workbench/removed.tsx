// What is removed is kept, to be put back, until the user deletes it for good.
import type { VNode } from "preact";
import { counted } from "../format.ts";
import { buttonColumn, proseColumn } from "../parts/columns.tsx";
import { Button } from "../parts/controls.tsx";
import { Table } from "../parts/table.tsx";
import type { Bench } from "./bench.ts";
import { openDraft, TYPED_FIELDS, withSetAside } from "./state/drafts.ts";
import { UNCHANGED, withEdit } from "./state/revisions.ts";
import type { Store } from "./state/store.ts";
import type { Change, Removal } from "./state/tables.ts";

export const NOUNS = { explanations: "Explanation", checks: "Check", drafts: "Draft" };

export function removal(table: Removal["table"], resultId: string, part?: Pick<Removal, "edits" | "texts">): Removal {
  return { id: part ? crypto.randomUUID() : resultId, table, resultId, ...part, time: Date.now() };
}

const toKeep = (value: Removal): Change => ({ table: "removed", id: value.id, value });

/** The offer to undo it may be missed, so the list under Write can put it back too. */
export function remove(bench: Bench, text: string, removals: Removal[], afterUndo?: () => void): void {
  const { store, requests } = bench;
  store.apply(...removals.map(toKeep));
  function undo(): void {
    store.apply(...removals.flatMap((each) => toPutBack(bench, each)));
    afterUndo?.();
  }
  requests.say({ text, action: { label: "Undo", run: undo } });
}

/** Edits that give way to those which come back are removed in their turn. */
function toPutBack({ store, tab }: Bench, { id, table, resultId, edits, texts }: Removal): Change[] {
  if (texts && store.get("removed", id)) {
    // The draft that they came from may be gone.
    const home = openDraft(store, store.get("drafts", resultId) && !store.get("removed", resultId) ? resultId : tab);
    const value = texts.reduceRight(withSetAside, home.draft);
    return [
      { table: "removed", id },
      { table: "drafts", id: home.id, value },
    ];
  }
  if (!edits || !store.get("removed", id)) return [{ table: "removed", id }];
  const before = store.get("revisions", resultId) ?? UNCHANGED;
  const after = edits.reduce((revision, { sentence, text }) => withEdit(revision, sentence, text), before);
  const displaced = before.edits.filter((edit) => edit.text && !after.edits.includes(edit));
  return [
    { table: "removed", id },
    { table: "revisions", id: resultId, value: after },
    ...(displaced.length > 0 ? [toKeep(removal(table, resultId, { edits: displaced }))] : []),
  ];
}

function toEmpty(store: Store): Change[] {
  return [...store.all("removed").values()].flatMap(({ id, table, resultId }) => {
    const tables = id === resultId ? (["removed", table, "revisions", "drafts"] as const) : (["removed"] as const);
    return tables.map((table): Change => ({ table, id }));
  });
}

export function Removed({ bench }: { bench: Bench }): VNode | null {
  const { store, requests } = bench;
  const rows = [...store.all("removed").values()].sort((a, b) => b.time - a.time);
  if (rows.length === 0) return null;

  const kindOf = ({ table, edits }: Removal): string => (edits ? counted(edits.length, "edit") : NOUNS[table]);
  function textOf({ table, resultId, edits, texts = [] }: Removal): string {
    if (table === "drafts")
      return texts.flatMap((each) => TYPED_FIELDS.flatMap((field) => each[field] || [])).join(" ");
    const edited = edits?.map(({ sentence, text }) => text || `Sentence ${sentence + 1} struck out.`).join(" ");
    return edited ?? store.get(table, resultId)?.result.summary ?? "";
  }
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
        buttonColumn("Put back", kindOf, (row) => store.apply(...toPutBack(bench, row))),
      ]}
    />
  );
}
