// All the results that this browser holds, to be shown, saved or removed.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { modelsIn, originOf } from "../../origin.ts";
import { documentAddress } from "../explain/selection.ts";
import { counted } from "../format.ts";
import { buttonColumn, proseColumn } from "../parts/columns.tsx";
import { Button } from "../parts/controls.tsx";
import { Table } from "../parts/table.tsx";
import type { Bench } from "./bench.ts";
import { checkAddress } from "./checking.tsx";
import { OpenButton, SaveButton } from "./files.tsx";
import { NOUNS, removal, remove } from "./removed.tsx";
import type { Checked, Entry, Explained, ResultTable } from "./state/tables.ts";

interface Row extends Entry<Explained | Checked> {
  table: ResultTable;
  label: string;
  index: number;
}

const ADDRESSES = { explanations: documentAddress, checks: checkAddress };

const labelOf = ({ label }: Row): string => label;

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function modelOf(result: object): string {
  const origin = originOf(result);
  return origin ? modelsIn(origin).join(", ") : "an unknown model";
}

export function Results({ bench }: { bench: Bench }): VNode {
  const { store } = bench;
  const rowsOf = (table: ResultTable): Row[] =>
    store.entries(table).map((entry, index) => ({ ...entry, table, index, label: `${NOUNS[table]} ${index + 1}` }));
  const rows = useMemo(
    () => [...rowsOf("explanations"), ...rowsOf("checks")].sort((a, b) => b.added - a.added),
    [store.all("explanations"), store.all("checks"), store.all("removed")],
  );

  function removeRows(text: string, removed: readonly Row[]): void {
    const removals = removed.map(({ table, id }) => removal(table, id));
    remove(bench, `${text} removed.`, removals);
  }

  return (
    <Table<Row>
      name="results"
      title="Your results"
      help="They stay in this browser, for this address, until you remove them."
      controls={
        <>
          <OpenButton bench={bench} />
          <SaveButton bench={bench} table="checks" />
          <SaveButton bench={bench} table="explanations" />
          {/* The dock has this one while the browser keeps nothing. */}
          {!store.failure() && <SaveButton bench={bench} table="drafts" />}
          {rows.length > 1 && <Button run={() => removeRows(counted(rows.length, "result"), rows)}>Remove all</Button>}
        </>
      }
      rows={rows}
      pageSize={10}
      empty="There are none yet."
      columns={[
        { name: "Result", value: labelOf, to: ({ table, index }) => ADDRESSES[table](index) },
        proseColumn("Summary", ({ result }) => result.summary, 160),
        { name: "Model", value: ({ result }) => modelOf(result) },
        { name: "Made", value: ({ time }) => time, show: ({ time }) => time && TIME.format(new Date(time)) },
        { name: "Signature", value: ({ result }) => result.signature, hidden: true },
        buttonColumn("Remove", labelOf, (row) => removeRows(row.label, [row])),
      ]}
    />
  );
}
