// The summaries of a run: the riskiest first or, where there are no risks, the least complete.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { lengthOf, omittedOf } from "../../../coverage/coverage.ts";
import { type ListedReview, type Review, supportedIn } from "../../reviews.ts";
import { type Changes, choiceAt, link, textAt } from "../address.ts";
import { clipped, count, counted, shortId } from "../format.ts";
import { filterChoices, Search, Select, searchFor } from "../parts/controls.tsx";
import { type Column, numberColumn, Table, useOrder } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";
import { chosenThreshold, flaggedIn, flaggedRisk, ThresholdSlider } from "./threshold.tsx";

const SOURCES = ["", "cut", "whole"];
const FLAGS = ["", "flagged summaries", "with a flagged word"];
const EXCERPT = { words: 60, before: 12, characters: 400 };

const systemsIn = (summaries: readonly ListedReview[]): string[] =>
  filterChoices(summaries.map(({ system }) => system));

const omittedIn = ({ facts }: Review): string[] | undefined => facts && omittedOf(facts).map(({ text }) => text);

export interface ListProps {
  summaries: ListedReview[];
  /** The address of the summary at an index. */
  at(index: number): Changes;
}

type Listed = ListedReview & { index: number };

/** The indices of the summaries that the ranking lists, in its order. */
export function useRanked(list: ListProps): number[] {
  return useOrder("summaries", useListed(list.summaries), columnsOf(list)).sorted.map(({ index }) => index);
}

/** The summaries that pass the address's filters, each with its index among all. */
function useListed(summaries: readonly ListedReview[]): Listed[] {
  const [query, system] = [textAt("search"), choiceAt("system", systemsIn(summaries))];
  const [cut, flags, threshold] = [choiceAt("source", SOURCES), choiceAt("show", FLAGS), chosenThreshold()];
  return useMemo(() => {
    const matches = searchFor(query);
    const isFlagged = ({ risk = -1, words = [] }: Review): boolean =>
      flags === "flagged summaries" ? risk >= threshold : words.some((word) => word.risk >= threshold);
    return summaries
      .map((summary, index) => ({ ...summary, index }))
      .filter(
        (row) =>
          (!system || row.system === system) &&
          (!cut || row.truncated === (cut === "cut")) &&
          (!flags || isFlagged(row)) &&
          matches(row.label, row.summary, row.source, omittedIn(row)?.join("\n")),
      );
  }, [summaries, query, system, cut, flags, threshold]);
}

/** Those of the columns in which any of the rows has a value. */
const filledColumns = <Row,>(rows: readonly Row[], columns: Column<Row>[]): Column<Row>[] =>
  columns.filter(({ value }) => rows.some((row) => value(row) !== undefined));

const figureColumns = (reviews: readonly Review[]): Column<Review>[] =>
  filledColumns(reviews, [
    numberColumn("Risk", ({ risk }) => risk, flaggedRisk),
    numberColumn("Coverage", ({ coverage }) => coverage),
    numberColumn("Failed claims", ({ claims }) => claims && claims.length - supportedIn(claims), count),
    numberColumn("Facts left out", (review) => omittedIn(review)?.length, count),
    numberColumn("Words", ({ summary }) => lengthOf(summary), count),
  ]);

export function Ranking({ summaries, at }: ListProps): VNode {
  const rows = useListed(summaries);
  const systems = systemsIn(summaries);
  const hasRisks = summaries.some(({ words }) => words);
  return (
    <Table
      name="summaries"
      title={`Summaries by ${hasRisks ? "risk" : "coverage"}`}
      help={
        <>
          {count(rows.length)} of {counted(summaries.length, "summary", "summaries")}, ranked by{" "}
          {hasRisks ? <Term name="Summary risk">summary risk</Term> : <Term name="coverage" />}.
          {hasRisks && " Flagged words are underlined."}
          {summaries.some(({ facts }) => facts) && " A longer summary covers more, so compare those of like length."}
        </>
      }
      controls={
        <>
          <Search name="search" label="Search" hint="Id or any text" />
          {systems.length > 2 && (
            <Select name="system" label="System" choices={systems} value={choiceAt("system", systems)} />
          )}
          {hasRisks && (
            <>
              <Select name="source" label="Source" choices={SOURCES} value={choiceAt("source", SOURCES)} />
              <Select name="show" label="Show" choices={FLAGS} value={choiceAt("show", FLAGS)} />
              <ThresholdSlider />
            </>
          )}
        </>
      }
      rows={rows}
      columns={columnsOf({ summaries, at })}
    />
  );
}

function columnsOf({ summaries, at }: ListProps): Column<Listed>[] {
  const threshold = chosenThreshold();
  const hasRisks = summaries.some(({ words }) => words);
  const flagged = ({ words }: Review): string[] | undefined =>
    words && flaggedIn(words, threshold).map(({ text }) => text);
  const [leading, ...figures] = figureColumns(summaries);
  return [
    leading,
    {
      name: "Summary",
      value: ({ summary }) => summary,
      show: (row) => (
        <a class="excerpt" dir="auto" href={link(at(row.index))}>
          {excerptOf(row, threshold)}
        </a>
      ),
      kind: "prose",
    },
    { name: "Id", value: ({ label }) => label, show: ({ label }) => shortId(label) },
    { name: "System", value: ({ system }) => system, hidden: systemsIn(summaries).length < 2 },
    ...figures,
    ...filledColumns<Review>(summaries, [
      numberColumn("Flagged words", (review) => flagged(review)?.length, count),
      { name: "Source", value: ({ words, truncated }) => words && (truncated ? "cut" : "whole") },
      { name: "Flagged text", value: (review) => flagged(review)?.join(" "), hidden: true },
      { name: "Facts from", value: ({ factsFrom }) => factsFrom, hidden: hasRisks },
      { name: "Omitted facts", value: (review) => omittedIn(review)?.join("\n"), hidden: true },
    ]),
  ];
}

/** Of a long summary, the stretch that holds its riskiest word. */
function excerptOf({ summary, words }: Review, threshold: number): ComponentChildren {
  if (!words) return clipped(summary, EXCERPT.characters).trim() || "(empty)";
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
