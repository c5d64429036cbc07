import type { VNode } from "preact";
import { isChecked } from "../../../grounding/grounding.ts";
import type { PageData } from "../../data.ts";
import type { GroundedSummary } from "../../risks.ts";
import { indexAt } from "../address.ts";
import { count } from "../format.ts";
import { Stepper } from "../parts/controls.tsx";
import type { View } from "../shell.tsx";
import { Caveats } from "./caveats.tsx";
import { Claims } from "./claims.tsx";
import { RiskDocument, SummaryRisk } from "./document.tsx";
import { Overview } from "./overview.tsx";
import { Ranking, summaryAddress, useListed } from "./ranking.tsx";

export function groundViews({ run, grounded }: PageData): View[] {
  if (!grounded?.summaries.length) return [];
  const { summaries } = grounded;
  const view = (name: string, label: string, content: View["show"]): View => ({
    name,
    label,
    show: () => (
      <>
        <Caveats notes={run.notes} />
        {content()}
      </>
    ),
  });
  const document = view("document", "Document", () => <RankedDocument summaries={summaries} />);
  if (summaries.length === 1 && !run.sample) return [document];
  return [
    view("ranking", "Ranking", () => <Ranking summaries={summaries} />),
    document,
    view("overview", "Overview", () => <Overview grounded={grounded} />),
  ];
}

/** The arrows keep to the summaries that the ranking's filters let through. */
function RankedDocument({ summaries }: { summaries: GroundedSummary[] }): VNode {
  const listed = useListed(summaries).map(({ index }) => index);
  const index = indexAt("doc", summaries.length) ?? listed[0] ?? 0;
  const steps = listed.includes(index) ? listed : [...summaries.keys()];
  const grounding = summaries[index];
  const { label, system, risk, truncated } = grounding;
  return (
    <>
      <Stepper noun="summary" index={steps.indexOf(index)} total={steps.length} at={(to) => summaryAddress(steps[to])}>
        {steps.length < summaries.length && <small>filtered from {count(summaries.length)}</small>}
        <b>{label}</b>
        {system !== undefined && <span>by {system}</span>}
        <SummaryRisk risk={risk} />
      </Stepper>
      <Caveats truncated={truncated} />
      <div key={index} class="stack">
        {isChecked(grounding) && <Claims checked={grounding} name="word" />}
        <RiskDocument grounding={grounding} name="word" />
      </div>
    </>
  );
}
