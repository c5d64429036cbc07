// The summaries of a run, the riskiest first.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { GroundedSummary } from "../../risks.ts";
import { type Changes, choiceAt, link, textAt } from "../address.ts";
import { clipped, count, counted, shortId } from "../format.ts";
import { filterChoices, Search, Select, searchFor } from "../parts/controls.tsx";
import { numberColumn, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";
import { chosenThreshold, flaggedIn, flaggedRisk, ThresholdSlider } from "./threshold.tsx";

const SOURCES = ["", "cut", "whole"];
const FLAGS = ["", "flagged summaries", "with a flagged word"];
const EXCERPT = { words: 60, before: 12 };

export const summaryAddress = (index: number): Changes => ({ view: "document", doc: index + 1, word: undefined });

const systemsIn = (summaries: readonly GroundedSummary[]): string[] =>
  filterChoices(summaries.map(({ system }) => system));

/** The summaries that pass the address's filters, each with its index among all. */
export function useListed(summaries: readonly GroundedSummary[]): (GroundedSummary & { index: number })[] {
  const [query, system] = [textAt("search"), choiceAt("system", systemsIn(summaries))];
  const [cut, flags, threshold] = [choiceAt("source", SOURCES), choiceAt("show", FLAGS), chosenThreshold()];
  return useMemo(() => {
    const matches = searchFor(query);
    const isFlagged = ({ risk, words }: GroundedSummary): boolean =>
      flags === "flagged summaries" ? risk >= threshold : words.some((word) => word.risk >= threshold);
    return summaries
      .map((summary, index) => ({ ...summary, index }))
      .filter(
        (row) =>
          (!system || row.system === system) &&
          (!cut || row.truncated === (cut === "cut")) &&
          (!flags || isFlagged(row)) &&
          matches(row.label, row.summary, row.source),
      );
  }, [summaries, query, system, cut, flags, threshold]);
}

export function Ranking({ summaries }: { summaries: GroundedSummary[] }): VNode {
  const rows = useListed(summaries);
  const systems = systemsIn(summaries);
  const threshold = chosenThreshold();
  return (
    <Table
      name="summaries"
      title="Summaries by risk"
      help={
        <>
          {count(rows.length)} of {counted(summaries.length, "summary", "summaries")}, ranked by{" "}
          <Term name="Summary risk">summary risk</Term>. Flagged words are underlined.
        </>
      }
      controls={
        <>
          <Search name="search" label="Search" hint="Id, summary or source" />
          {systems.length > 2 && (
            <Select name="system" label="System" choices={systems} value={choiceAt("system", systems)} />
          )}
          <Select name="source" label="Source" choices={SOURCES} value={choiceAt("source", SOURCES)} />
          <Select name="show" label="Show" choices={FLAGS} value={choiceAt("show", FLAGS)} />
          <ThresholdSlider />
        </>
      }
      rows={rows}
      columns={[
        numberColumn("Risk", ({ risk }: GroundedSummary) => risk, flaggedRisk),
        {
          name: "Summary",
          value: ({ summary }) => summary,
          show: (row) => (
            <a class="excerpt" dir="auto" href={link(summaryAddress(row.index))}>
              {excerptOf(row, threshold)}
            </a>
          ),
          kind: "prose",
        },
        { name: "Id", value: ({ label }) => label, show: ({ label }) => shortId(label) },
        { name: "System", value: ({ system }) => system, hidden: systems.length < 2 },
        numberColumn("Flagged words", ({ words }: GroundedSummary) => flaggedIn(words, threshold).length, count),
        numberColumn("Words", ({ words }: GroundedSummary) => words.length, count),
        { name: "Source", value: ({ truncated }) => (truncated ? "cut" : "whole") },
        {
          name: "Flagged text",
          value: ({ words }) =>
            flaggedIn(words, threshold)
              .map(({ text }) => text)
              .join(" "),
          hidden: true,
        },
      ]}
    />
  );
}

/** Of a long summary, the stretch that holds its riskiest word. */
function excerptOf({ words }: GroundedSummary, threshold: number): ComponentChildren {
  const riskiest = words.reduce((best, { risk }, i) => (risk > words[best].risk ? i : best), 0);
  const first = Math.max(0, Math.min(riskiest - EXCERPT.before, words.length - EXCERPT.words));
  const shown = words.slice(first, first + EXCERPT.words).map(({ text, risk }, i) => [
    i > 0 && " ",
    risk >= threshold ? (
      <mark key={i} style={{ "--risk": risk }}>
        {clipped(text, 40)}
      </mark>
    ) : (
      clipped(text, 40)
    ),
  ]);
  return [first > 0 && "… ", shown, first + EXCERPT.words < words.length && " …"];
}
