// The summaries of a run, the riskiest first or else the least complete, and the views that lead from them.
import type { ComponentChildren, VNode } from "preact";
import { lengthOf, omittedOf } from "../../../coverage/coverage.ts";
import type { PageData } from "../../data.ts";
import { type ListedReview, type Review, supportedIn } from "../../reviews.ts";
import { type Changes, indexAt } from "../address.ts";
import { clipped, count, counted } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { type Column, ID, numberColumn, systemColumn } from "../parts/columns.tsx";
import {
  byChoice,
  byCut,
  bySearch,
  bySystem,
  type Filtered,
  type Listed,
  Stepper,
  useListed,
} from "../parts/lists.tsx";
import { Table, useOrder } from "../parts/table.tsx";
import { type View, view } from "../shell.tsx";
import { riskiestOf } from "./claims.tsx";
import type { ListProps } from "./contrasts.tsx";
import { WithMarks } from "./marks.tsx";
import { noChoice, ReviewFigures, ReviewView } from "./review.tsx";
import { VerdictView } from "./verdict.tsx";
import { chosenThreshold, flaggedIn, flaggedRisk, ThresholdSlider } from "./words.tsx";

export function reviewViews({ run, reviewed, documents }: PageData): View[] {
  if (!reviewed?.summaries.length) return [];
  const { summaries, sheet, baseline, verdicts } = reviewed;
  const marking = (name: string, label: string, content: VNode): View =>
    view(name, label, <WithMarks earlier={verdicts}>{content}</WithMarks>, run.notes);
  // A file may hold explanations too, whose view is the Document.
  const [name, label] = documents?.length ? ["check", "Check"] : ["document", "Document"];
  const at = (index: number): Changes => ({ view: name, doc: index + 1, "risks-page": undefined, ...noChoice() });
  const document = marking(name, label, <RankedDocument summaries={summaries} at={at} />);
  if (summaries.length === 1 && !run.sample && !run.failures) return [document];
  const lists = [marking("ranking", "Ranking", <Ranking summaries={summaries} at={at} />), document];
  if (!sheet) return lists;
  const verdict = <VerdictView sheet={sheet} baseline={baseline} summaries={summaries} at={at} />;
  return sheet.systems.length > 1
    ? [marking("verdict", "Verdict", verdict), ...lists]
    : [...lists, marking("overview", "Overview", verdict)];
}

/** The arrows follow the ranking's filters and its order. */
function RankedDocument({ summaries, at }: ListProps): VNode {
  const { sorted } = useOrder("summaries", useRanked(summaries).rows, columnsOf({ summaries, at }));
  const index = indexAt("doc", summaries.length) ?? sorted[0]?.index ?? 0;
  const review = summaries[index];
  return (
    <>
      <Stepper noun="summary" of={review} index={index} total={summaries.length} listed={sorted} at={at}>
        <ReviewFigures review={review} />
      </Stepper>
      <ReviewView key={index} review={review} />
    </>
  );
}

const FLAGS = ["flagged summaries", "with a flagged word"];
const EXCERPT = { words: 60, before: 12, characters: 400 };

const omittedIn = ({ facts }: Review): string[] | undefined => facts && omittedOf(facts).map(({ text }) => text);

const haveRisks = (summaries: readonly Review[]): boolean => summaries.some(({ words }) => words);

/** The summaries that pass the address's filters, each with its index among all. */
function useRanked(summaries: ListedReview[]): Filtered<Listed<ListedReview>> {
  const threshold = chosenThreshold();
  const isFlagged = ({ risk = -1, words = [] }: Review, choice: string): boolean =>
    choice === FLAGS[0] ? risk >= threshold : words.some((word) => word.risk >= threshold);
  const textsOf = (row: ListedReview): string[] => [
    row.label,
    row.summary,
    row.source ?? "",
    ...(omittedIn(row) ?? []),
  ];
  const byRisk = haveRisks(summaries) ? [byCut(), byChoice("show", "Show", FLAGS, isFlagged)] : [];
  const filters = [bySearch("search", "Id or any text", textsOf), bySystem(summaries), ...byRisk];
  return useListed<ListedReview>(summaries, filters, [threshold]);
}

function Ranking({ summaries, at }: ListProps): VNode {
  const { rows, controls } = useRanked(summaries);
  const hasRisks = haveRisks(summaries);
  const rule = hasRisks ? glossed`[summary risk]. Flagged words are underlined.` : glossed`[coverage].`;
  const length =
    summaries.some(({ facts }) => facts) && " A longer summary covers more, so compare those of like length.";
  return (
    <Table
      name="summaries"
      title={`Summaries by ${hasRisks ? "risk" : "coverage"}`}
      help={[`${count(rows.length)} of ${counted(summaries.length, "summary", "summaries")}, ranked by `, rule, length]}
      controls={[controls, hasRisks && <ThresholdSlider />]}
      rows={rows}
      columns={columnsOf({ summaries, at })}
    />
  );
}

function columnsOf({ summaries, at }: ListProps): Column<Listed<ListedReview>>[] {
  const threshold = chosenThreshold();
  const flagged = ({ words }: Review): string[] | undefined =>
    words && flaggedIn(words, threshold).map(({ text }) => text);
  /** Those of the columns in which any summary has a value. */
  const filled = (columns: Column<Review>[]): Column<Review>[] =>
    columns.filter(({ value }) => summaries.some((row) => value(row) !== undefined));
  const [leading, ...figures] = filled([
    numberColumn("Risk", ({ risk }) => risk, flaggedRisk),
    numberColumn("Coverage", ({ coverage }) => coverage),
    numberColumn("Failed claims", ({ claims }) => claims && claims.length - supportedIn(claims), count),
    numberColumn("Facts left out", (review) => omittedIn(review)?.length, count),
    numberColumn("Words", ({ summary }) => lengthOf(summary), count),
  ]);
  const excerpt = (review: Review): VNode => <span class="excerpt">{excerptOf(review, threshold)}</span>;
  return [
    leading,
    { name: "Summary", value: ({ summary }) => summary, show: excerpt, to: ({ index }) => at(index), kind: "prose" },
    ID,
    systemColumn(summaries),
    ...figures,
    ...filled([
      numberColumn("Flagged words", (review) => flagged(review)?.length, count),
      { name: "Source", value: ({ words, truncated }) => words && (truncated ? "cut" : "whole") },
      { name: "Flagged text", value: (review) => flagged(review)?.join(" "), hidden: true },
      { name: "Facts from", value: ({ factsFrom }) => factsFrom, hidden: haveRisks(summaries) },
      { name: "Omitted facts", value: (review) => omittedIn(review)?.join("\n"), hidden: true },
    ]),
  ];
}

/** Of a long summary, the stretch that holds its riskiest word. */
function excerptOf({ summary, words }: Review, threshold: number): ComponentChildren {
  if (!words) return clipped(summary, EXCERPT.characters).trim() || "(empty)";
  const first = Math.max(0, Math.min(riskiestOf(words) - EXCERPT.before, words.length - EXCERPT.words));
  const shown = words.slice(first, first + EXCERPT.words).map(({ text, risk }, i) => {
    const word = clipped(text, 40);
    return [i > 0 && " ", risk >= threshold ? <mark style={{ "--risk": risk }}>{word}</mark> : word];
  });
  return [first > 0 && "… ", shown, first + EXCERPT.words < words.length && " …"];
}
