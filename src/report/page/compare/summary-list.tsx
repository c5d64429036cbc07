import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ComparedOutline } from "../../data.ts";
import { textAt } from "../address.ts";
import { count, counted, percent } from "../format.ts";
import { Search, searchFor } from "../parts/controls.tsx";
import { idColumn, numberColumn, proseColumn, Table } from "../parts/table.tsx";
import { hasChanged, isCounted, summaryAddress } from "./shared.tsx";

export function SummaryList({ summaries }: { summaries: ComparedOutline[] }): VNode {
  const query = textAt("search");
  const rows = useMemo(() => {
    const matches = searchFor(query);
    return summaries
      .map((outline, index) => {
        const words = outline.words.filter(isCounted);
        return { ...outline, index, total: words.length, changed: words.filter(hasChanged).length };
      })
      .filter(({ label, summary, source }) => matches(label, summary, source));
  }, [summaries, query]);

  return (
    <Table<(typeof rows)[number]>
      name="summaries"
      title="Summaries"
      help={`${count(rows.length)} of ${counted(summaries.length, "summary", "summaries")}. A word counts as changed if its mode did.`}
      controls={<Search name="search" label="Search" hint="Id, summary or source" />}
      rows={rows}
      columns={[
        idColumn(({ index }) => summaryAddress(index)),
        {
          name: "System",
          value: ({ system }) => system,
          hidden: summaries.every(({ system }) => system === undefined),
        },
        proseColumn("Summary", ({ summary }) => summary, 160),
        numberColumn("Words", ({ total }) => total, count),
        numberColumn("Changed", ({ changed }) => changed, count),
        numberColumn("Share", ({ changed, total }) => changed / total, percent),
        {
          name: "Source read",
          value: ({ sourceRead: { first, second } }) => (first === second ? "alike" : "unevenly"),
        },
      ]}
    />
  );
}
