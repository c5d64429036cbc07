import type { VNode } from "preact";
import type { PageData } from "../../data.ts";
import type { ListedReview } from "../../reviews.ts";
import { type Changes, indexAt, link } from "../address.ts";
import { count, shortId } from "../format.ts";
import { MadeBy } from "../origin.tsx";
import { Stepper } from "../parts/controls.tsx";
import { proseColumn, Table } from "../parts/table.tsx";
import type { View } from "../shell.tsx";
import { Caveats, withCaveats } from "./caveats.tsx";
import { Overview } from "./overview.tsx";
import { figureColumns, Ranking, useListed } from "./ranking.tsx";
import { noChoice, ReviewFigures, ReviewView } from "./review.tsx";

interface ListProps {
  summaries: ListedReview[];
  /** The address of the summary at an index. */
  at(index: number): Changes;
}

export function groundViews({ run, reviewed, documents }: PageData): View[] {
  if (!reviewed?.summaries.length) return [];
  const { summaries } = reviewed;
  const view = (name: string, label: string, show: View["show"]): View => withCaveats(run.notes, { name, label, show });
  // A file may hold explanations too, whose view is the Document.
  const [name, label] = documents?.length ? ["check", "Check"] : ["document", "Document"];
  const at = (index: number): Changes => ({ view: name, doc: index + 1, "risks-page": undefined, ...noChoice() });
  const document = view(name, label, () => <RankedDocument summaries={summaries} at={at} />);
  if (summaries.length === 1 && !run.sample) return [document];
  return [
    view("ranking", "Ranking", () => <Ranking summaries={summaries} at={at} />),
    document,
    view("overview", "Overview", () => <Overview reviewed={reviewed} />),
  ];
}

/** The arrows keep to the summaries that the ranking's filters let through. */
function RankedDocument({ summaries, at }: ListProps): VNode {
  const listed = useListed(summaries).map(({ index }) => index);
  const index = indexAt("doc", summaries.length) ?? listed[0] ?? 0;
  const steps = listed.includes(index) ? listed : [...summaries.keys()];
  const review = summaries[index];
  const { label, system, origin } = review;
  return (
    <>
      <Caveats notes={origin?.notes} />
      <Stepper noun="summary" index={steps.indexOf(index)} total={steps.length} at={(to) => at(steps[to])}>
        {steps.length < summaries.length && <small>filtered from {count(summaries.length)}</small>}
        <b>{label}</b>
        {system !== undefined && <span>by {system}</span>}
        <ReviewFigures review={review} />
        <MadeBy origin={origin} />
      </Stepper>
      <ReviewView key={index} review={review} />
      <SameSource summaries={summaries} at={at} shown={review} />
    </>
  );
}

function SameSource({ summaries, at, shown }: ListProps & { shown: ListedReview }): VNode | null {
  const rows = summaries.flatMap((each, index) =>
    each.source && each.source === shown.source ? { ...each, index } : [],
  );
  if (rows.length < 2) return null;
  return (
    <div class="same-source">
      <Table<(typeof rows)[number]>
        name="same-source"
        title="Summaries of this source"
        rows={rows}
        columns={[
          {
            name: rows.some(({ system }) => system !== undefined) ? "System" : "Id",
            value: ({ system, label }) => system ?? label,
            show: ({ system, label, index }) => (
              <a href={link(at(index))} aria-current={summaries[index] === shown}>
                {system ?? shortId(label)}
              </a>
            ),
          },
          ...figureColumns(rows),
          proseColumn("Summary", ({ summary }) => summary, 160),
        ]}
      />
    </div>
  );
}
