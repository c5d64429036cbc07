import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { DocumentOutline } from "../../documents.ts";
import { choiceAt, link, textAt } from "../address.ts";
import { count, counted, shortId } from "../format.ts";
import { filterChoices, Search, Select, searchFor } from "../parts/controls.tsx";
import { unpackAhead } from "../parts/packed.ts";
import { proseColumn, Table } from "../parts/table.tsx";
import { corpusOf, countsBy } from "./corpus-words.ts";
import { chosenThresholds } from "./modes.tsx";
import { documentAddress } from "./selection.ts";
import { shareColumns, tallyOf } from "./shares.tsx";

const SOURCES = ["", "cut", "whole"];

export function DocumentList({ documents }: { documents: DocumentOutline[] }): VNode {
  const thresholds = chosenThresholds();
  const all = useMemo(() => {
    const counts = countsBy(corpusOf(documents).words, ({ document }) => document, thresholds);
    return documents.map((document, index) => ({ ...document, index, ...tallyOf(counts.get(index)) }));
  }, [documents, ...Object.values(thresholds)]);
  const systems = filterChoices(documents.map(({ system }) => system));
  const [query, system, cut] = [textAt("search"), choiceAt("system", systems), choiceAt("source", SOURCES)];
  const rows = useMemo(() => {
    const matches = searchFor(query);
    return all.filter(
      (row) =>
        (!system || row.system === system) &&
        (!cut || row.truncated === (cut === "cut")) &&
        matches(row.label, row.summary, row.source),
    );
  }, [all, query, system, cut]);

  return (
    <Table<(typeof rows)[number]>
      name="documents"
      title="Documents"
      help={`${count(rows.length)} of ${counted(documents.length, "document")}, with the share of each summary's words in each mode.`}
      controls={
        <>
          <Search name="search" label="Search" hint="Id, summary or source" />
          {systems.length > 2 && <Select name="system" label="System" choices={systems} value={system} />}
          <Select name="source" label="Source" choices={SOURCES} value={cut} />
        </>
      }
      rows={rows}
      columns={[
        {
          name: "Document",
          value: ({ label }) => label,
          show: ({ label, index }) => (
            <a href={link(documentAddress(index))} onPointerEnter={() => unpackAhead(index)}>
              {shortId(label)}
            </a>
          ),
        },
        { name: "System", value: ({ system }) => system, hidden: systems.length < 2 },
        proseColumn("Summary", ({ summary }) => summary, 160),
        ...shareColumns(corpusOf(documents).words, 0),
        { name: "Source", value: ({ truncated }) => (truncated ? "cut" : "whole") },
      ]}
    />
  );
}
