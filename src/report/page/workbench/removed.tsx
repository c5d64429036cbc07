// What was removed, to be put back or deleted for good.
import type { VNode } from "preact";
import { counted } from "../format.ts";
import { proseColumn, Table } from "../parts/table.tsx";
import type { Bench } from "./bench.ts";
import { Button, buttonColumn } from "./button.tsx";
import { NOUNS } from "./results.tsx";
import { toEmpty, toPutBack } from "./state/removals.ts";
import type { Removal } from "./state/tables.ts";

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
