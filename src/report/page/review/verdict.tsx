// Which system to ship: the verdict, the means behind it, and then the sources that make the difference.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Estimate } from "../../../stats/estimate.ts";
import { MEASURES, type Measure, type Scoresheet } from "../../review/scoresheet.ts";
import { type Standings, type SystemComparison, type SystemStanding, standingsOf } from "../../review/standings.ts";
import * as wording from "../../review/wording.ts";
import { choiceAt } from "../address.ts";
import { capitalized, count, counted, signed } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { type Column, estimateColumns, numberColumn, withInterval } from "../parts/columns.tsx";
import { Select } from "../parts/controls.tsx";
import { Table } from "../parts/table.tsx";
import { Badge, Notices } from "../parts/texts.tsx";
import { Contrasts, type ListProps } from "./contrasts.tsx";

const LOOKS: Record<SystemComparison["verdict"], { sign: string; colour: string }> = {
  better: { sign: "▲", colour: "var(--green)" },
  worse: { sign: "▼", colour: "var(--rust)" },
  unclear: { sign: "≈", colour: "var(--grey)" },
  "too-few": { sign: "?", colour: "var(--orange)" },
};

export function VerdictView({ sheet, baseline, ...list }: ListProps & { sheet: Scoresheet; baseline?: string }): VNode {
  const { systems } = sheet;
  const chosen = choiceAt("baseline", systems, systems.includes(baseline ?? "") ? baseline : undefined);
  const standings = useMemo(() => standingsOf(sheet, systems.indexOf(chosen)), [sheet, chosen]);
  const isCompared = standings.comparisons.length > 0;
  return (
    <div class="stack">
      {systems.length > 1 && (
        <div class="headlines">
          <div>
            {wording.headlinesOf(standings).map((headline) => (
              <p key={headline}>{headline}</p>
            ))}
          </div>
          <Select name="baseline" label="Baseline" choices={systems} value={chosen} />
        </div>
      )}
      <Notices notes={wording.lossesOf(standings)} />
      <div class={isCompared ? "columns wide-first" : "stack"}>
        {isCompared && <Comparisons standings={standings} />}
        <Means standings={standings} />
      </div>
      {systems.length > 1 && <Contrasts sheet={sheet} baseline={systems.indexOf(chosen)} {...list} />}
    </div>
  );
}

function badgeOf({ verdict }: SystemComparison): VNode {
  return <Badge colour={LOOKS[verdict].colour}>{`${LOOKS[verdict].sign} ${wording.VERDICT_NAMES[verdict]}`}</Badge>;
}

function differenceIn({ difference, interval }: SystemComparison): Estimate {
  return { value: difference, low: null, high: null, ...interval };
}

function Comparisons({ standings: { comparisons, systems, sources } }: { standings: Standings }): VNode {
  return (
    <Table<SystemComparison>
      name="comparisons"
      title="Against the baseline"
      help={`Paired over ${counted(sources, "source")}. ${wording.INTERVALS}`}
      rows={comparisons}
      columns={[
        { name: "System", value: ({ system }) => system, hidden: systems.length < 3 },
        { name: "Baseline", value: ({ baseline }) => baseline, hidden: true },
        { name: "Measure", value: ({ measure }) => MEASURES[measure].label },
        { name: "Verdict", value: ({ verdict }) => wording.VERDICT_NAMES[verdict], show: badgeOf },
        ...estimateColumns("Difference", differenceIn, (estimate) => withInterval(estimate, 2, signed)),
        {
          ...numberColumn("Sources", (each: SystemComparison) => each.sources, count),
          hidden: comparisons.every((each) => each.sources === sources),
        },
        { name: "Note", value: wording.adviceOn, kind: "prose" },
      ]}
    />
  );
}

function Means({ standings }: { standings: Standings }): VNode {
  const { systems } = standings;
  const meanColumn = (measure: Measure): Column<SystemStanding> =>
    numberColumn(capitalized(MEASURES[measure].label), ({ means }) => means[measure], wording.decimalsOf(measure));
  const hints = systems.length > 1 ? wording.hintsOn(standings) : [];
  return (
    <Table<SystemStanding>
      name="systems"
      title="Systems"
      help={glossed`Higher [support] and [coverage] are better. ${hints.join(" ")}`}
      rows={systems}
      columns={[
        { name: "System", value: ({ system }) => system },
        ...wording.measuresOf(standings).map(meanColumn),
        ...(["summaries", "empty", "failed", "missing"] as const).map((kind) => ({
          ...numberColumn(capitalized(kind), (standing: SystemStanding) => standing[kind], count),
          hidden: kind !== "summaries",
        })),
      ]}
    />
  );
}
