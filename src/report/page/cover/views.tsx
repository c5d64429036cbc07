import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { CoveredOutline, PageData } from "../../data.ts";
import { textAt } from "../address.ts";
import { clipped, count, counted, shortId } from "../format.ts";
import { Search, searchFor } from "../parts/controls.tsx";
import { numberColumn, Table } from "../parts/table.tsx";
import type { View } from "../shell.tsx";

const OMITTED_SHOWN = 5;

export function coverViews({ covered }: PageData): View[] {
  return covered?.length
    ? [{ name: "coverage", label: "Coverage", show: () => <Summaries summaries={covered} /> }]
    : [];
}

function Summaries({ summaries }: { summaries: CoveredOutline[] }): VNode {
  const query = textAt("search");
  const rows = useMemo(() => {
    const matches = searchFor(query);
    return summaries.filter(({ label, system = "", summary, omitted }) =>
      matches(label, system, summary, omitted.join("\n")),
    );
  }, [summaries, query]);

  return (
    <Table<CoveredOutline>
      name="summaries"
      title="Summaries by coverage"
      help={
        `${count(rows.length)} of ${counted(summaries.length, "summary", "summaries")}. Coverage is the weighted share ` +
        "of the facts that a summary holds. A longer summary holds more, so read it beside the number of words."
      }
      controls={<Search name="search" label="Search" hint="Id, system, summary or omitted fact" />}
      rows={rows}
      columns={[
        numberColumn("Coverage", ({ coverage }) => coverage),
        numberColumn("Words", ({ words }) => words, count),
        { name: "Id", value: ({ label }) => label, show: ({ label }) => shortId(label) },
        {
          name: "System",
          value: ({ system }) => system,
          hidden: summaries.every(({ system }) => system === undefined),
        },
        {
          name: "Summary",
          value: ({ summary }) => summary,
          show: ({ summary }) => <span dir="auto">{clipped(summary, 1200)}</span>,
          kind: "prose",
        },
        { name: "Omitted facts", value: ({ omitted }) => omitted.join("\n"), show: omittedFacts, kind: "prose" },
        numberColumn("Facts", ({ facts }) => facts, count),
        { name: "Facts from", value: ({ factsFrom }) => factsFrom },
      ]}
    />
  );
}

function omittedFacts({ omitted }: CoveredOutline): VNode {
  const list = (facts: string[]): VNode => (
    <ul class="facts" dir="auto">
      {facts.map((fact, i) => (
        <li key={i}>{fact}</li>
      ))}
    </ul>
  );
  const rest = omitted.slice(OMITTED_SHOWN);
  return (
    <>
      {omitted.length > 0 ? list(omitted.slice(0, OMITTED_SHOWN)) : "None"}
      {rest.length > 0 && (
        <details>
          <summary>{count(rest.length)} more</summary>
          {list(rest)}
        </details>
      )}
    </>
  );
}
