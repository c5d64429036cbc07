// The summaries of a run, and the words that one of them shares with its references.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { matchesOf, type SummaryList, type SummaryRow, type Term, termFinder } from "../../summaries.ts";
import { choiceAt, indexAt } from "../address.ts";
import { count, counted, figureName, fixed } from "../format.ts";
import { type Column, ID, numberColumn, proseColumn, systemColumn } from "../parts/columns.tsx";
import { Select } from "../parts/controls.tsx";
import { bySearch, bySystem, docAt, type Listed, Stepper, useListed } from "../parts/lists.tsx";
import { Panel } from "../parts/panel.tsx";
import { Table, useOrder } from "../parts/table.tsx";
import { definition, layerOf, marked, Notices, Passage } from "../parts/texts.tsx";
import { StatisticSwitch, shownFigures } from "./figures.tsx";

export function Summaries({ list, statistic }: { list: SummaryList; statistic: string }): VNode {
  const { columns, texts, rows: all } = list;
  const filtered = useListed(all, [
    bySearch("search", "Id or summary", ({ label, summary }) => [label, texts[summary]]),
    bySystem(all),
  ]);
  const index = indexAt("doc", all.length) ?? filtered.rows[0]?.index ?? 0;
  const { label, system, replaces } = all[index];
  const shown = shownFigures(columns, statistic);

  const listed: Column<Listed<SummaryRow>>[] = [
    { ...ID, to: ({ index }) => docAt(index) },
    systemColumn(all),
    proseColumn("Summary", ({ summary }) => texts[summary], 110),
    ...columns.map((path, i) => ({
      ...numberColumn<SummaryRow>(figureName(path), ({ values }) => values[i], 3),
      hidden: !shown.includes(path),
    })),
  ];
  const { sorted } = useOrder("summaries", filtered.rows, listed);

  return (
    <>
      <Stepper noun="summary" of={replaces ? { label } : all[index]} index={index} total={all.length} listed={sorted}>
        {replaces && (
          <span>generated, in place of {system === undefined ? "the record's own" : `that by ${system}`}</span>
        )}
      </Stepper>
      <div class="stack">
        <Notices notes={[list.humanScoresLeftOut]} />
        <Matches list={list} row={all[index]} shown={shown} />
        <Table
          name="summaries"
          title="Summaries"
          help={`${count(sorted.length)} of ${counted(all.length, "summary", "summaries")}. Choose one to see its words above.`}
          controls={[filtered.controls, <StatisticSwitch paths={columns} statistic={statistic} />]}
          rows={filtered.rows}
          open={index}
          pageSize={15}
          columns={listed}
        />
      </div>
    </>
  );
}

const MATCH_CLASSES = [undefined, "match single", "match pair"];

const AS_ROUGE =
  " They are read as this run's ROUGE reads them, though it counts a repeated word only as often as both texts have it.";

function Matches({ list, row, shown }: { list: SummaryList; row: SummaryRow; shown: string[] }): VNode {
  const termsOf = useMemo(() => termFinder(list), [list]);
  const { texts, columns } = list;
  const hasReferences = row.references.length > 0;
  const others = hasReferences ? row.references : row.source === undefined ? [] : [row.source];
  const choices = ["", ...others.map((_, i) => String(i + 1))];
  const only = choiceAt("reference", choices);
  const compared = others
    .map((text, i) => ({ text, number: i + 1, terms: termsOf(text) }))
    .filter(({ number }) => !only || number === Number(only));
  const own = termsOf(row.summary);
  const theirs = compared.map(({ terms }) => terms);
  const figures = shown.map((path) => definition(figureName(path), fixed(row.values[columns.indexOf(path)], 3)));

  return (
    <Panel
      title="Matched words"
      help={`Words that the summary shares with ${hasReferences ? "its references" : "its source"}.${hasReferences && columns.some((path) => path.startsWith("scores.rouge")) ? AS_ROUGE : ""}`}
      controls={others.length > 1 && <Select name="reference" label="Reference" choices={choices} />}
      svg
    >
      <div class="columns">
        <div>
          <h3>Summary</h3>
          <Passage look="large">{withMatches(texts[row.summary], own, theirs)}</Passage>
          <p class="legend">
            <span class="match pair">in a shared pair of words</span>
            <span class="match single">shared alone</span>
          </p>
          <dl class="figures">{figures}</dl>
        </div>
        <div>
          <h3>{hasReferences ? (others.length > 1 ? "References" : "Reference") : "Source"}</h3>
          {compared.map(({ text, number, terms }) => (
            <Passage>
              {others.length > 1 && <small>{number} </small>}
              {withMatches(texts[text], terms, [own])}
            </Passage>
          ))}
          {others.length === 0 && <p class="help">The record has neither a reference nor a source.</p>}
          {hasReferences && row.source !== undefined && (
            <details class="unsaved">
              <summary>Source</summary>
              <Passage>{texts[row.source]}</Passage>
            </details>
          )}
        </div>
      </div>
    </Panel>
  );
}

function withMatches(text: string, own: Term[], others: Term[][]): ComponentChildren {
  const matched = matchesOf(own, others).flatMap((match, i) => (match ? { ...own[i], match } : []));
  return marked(text, [layerOf(matched, (word, { match }) => <span class={MATCH_CLASSES[match]}>{word}</span>)]);
}
