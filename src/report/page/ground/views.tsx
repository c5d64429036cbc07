import type { VNode } from "preact";
import type { PageData } from "../../data.ts";
import { type Changes, indexAt } from "../address.ts";
import { count } from "../format.ts";
import { MadeBy } from "../origin.tsx";
import { Stepper } from "../parts/controls.tsx";
import { WithMarks } from "../review/marks.tsx";
import { VerdictView } from "../review/verdict.tsx";
import type { View } from "../shell.tsx";
import { Caveats, withCaveats } from "./caveats.tsx";
import { type ListProps, Ranking, useRanked } from "./ranking.tsx";
import { noChoice, ReviewFigures, ReviewView } from "./review.tsx";

export function groundViews({ run, reviewed, documents }: PageData): View[] {
  if (!reviewed?.summaries.length) return [];
  const { summaries, sheet, baseline, verdicts } = reviewed;
  const view = (name: string, label: string, content: VNode): View =>
    withCaveats(run.notes, { name, label, show: () => <WithMarks earlier={verdicts}>{content}</WithMarks> });
  // A file may hold explanations too, whose view is the Document.
  const [name, label] = documents?.length ? ["check", "Check"] : ["document", "Document"];
  const at = (index: number): Changes => ({ view: name, doc: index + 1, "risks-page": undefined, ...noChoice() });
  const document = view(name, label, <RankedDocument summaries={summaries} at={at} />);
  if (summaries.length === 1 && !run.sample && !run.failures) return [document];
  const lists = [view("ranking", "Ranking", <Ranking summaries={summaries} at={at} />), document];
  if (!sheet) return lists;
  const verdict = <VerdictView sheet={sheet} baseline={baseline} summaries={summaries} at={at} />;
  return sheet.systems.length > 1
    ? [view("verdict", "Verdict", verdict), ...lists]
    : [...lists, view("overview", "Overview", verdict)];
}

/** The arrows follow the ranking's filters and its order. */
function RankedDocument({ summaries, at }: ListProps): VNode {
  const listed = useRanked({ summaries, at });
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
    </>
  );
}
