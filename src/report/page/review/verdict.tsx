// Which system to ship: the verdict, the means behind it, and then the sources that make the difference.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { MEASURES, type Scoresheet } from "../../review/scoresheet.ts";
import { type Standings, type SystemComparison, type SystemStanding, standingsOf } from "../../review/standings.ts";
import * as wording from "../../review/wording.ts";
import { choiceAt } from "../address.ts";
import { count, counted, fixed, signed } from "../format.ts";
import type { ListProps } from "../ground/ranking.tsx";
import { Select } from "../parts/controls.tsx";
import { numberColumn, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";
import { SideBySide } from "./side-by-side.tsx";

const LOOKS: Record<SystemComparison["verdict"], { sign: string; colour: string }> = {
  better: { sign: "▲", colour: "var(--green)" },
  worse: { sign: "▼", colour: "var(--rust)" },
  unclear: { sign: "≈", colour: "var(--grey)" },
  "too-few": { sign: "?", colour: "var(--orange)" },
};

const capitalized = (text: string): string => text[0].toUpperCase() + text.slice(1);

export function VerdictView({ sheet, baseline, ...list }: ListProps & { sheet: Scoresheet; baseline?: string }): VNode {
  const { systems } = sheet;
  const chosen = choiceAt(
    "baseline",
    systems,
    systems.find((system) => system === baseline),
  );
  const standings = useMemo(() => standingsOf(sheet, systems.indexOf(chosen)), [sheet, chosen]);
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
      {wording.lossesOf(standings).map((losses) => (
        <p key={losses} class="notice">
          {losses}
        </p>
      ))}
      {standings.comparisons.length === 0 ? (
        <Means standings={standings} />
      ) : (
        <div class="columns wide-first">
          <Comparisons standings={standings} />
          <Means standings={standings} />
        </div>
      )}
      {systems.length > 1 && <SideBySide sheet={sheet} baseline={systems.indexOf(chosen)} {...list} />}
    </div>
  );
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
        {
          name: "Verdict",
          value: ({ verdict }) => wording.VERDICT_NAMES[verdict],
          show: ({ verdict }) => (
            <span class="badge" style={{ "--mode": LOOKS[verdict].colour }}>
              {LOOKS[verdict].sign} {wording.VERDICT_NAMES[verdict]}
            </span>
          ),
        },
        {
          ...numberColumn("Difference", ({ difference }: SystemComparison) => difference),
          show: ({ difference, interval }) => (
            <>
              {signed(difference ?? Number.NaN)}{" "}
              <small>{interval && `[${fixed(interval.low)}, ${fixed(interval.high)}]`}</small>
            </>
          ),
        },
        { name: "Difference low", value: ({ interval }) => interval?.low, hidden: true },
        { name: "Difference high", value: ({ interval }) => interval?.high, hidden: true },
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
  return (
    <Table<SystemStanding>
      name="systems"
      title="Systems"
      help={
        <>
          Higher <Term name="support" /> and <Term name="coverage" /> are better.{" "}
          {systems.length > 1 && wording.hintsOn(standings).join(" ")}
        </>
      }
      rows={systems}
      columns={[
        { name: "System", value: ({ system }) => system },
        ...wording.measuresOf(standings).map((measure) =>
          numberColumn(
            capitalized(MEASURES[measure].label),
            ({ means }: SystemStanding) => means[measure],
            (value) => fixed(value, wording.decimalsOf(measure)),
          ),
        ),
        ...(["summaries", "empty", "failed", "missing"] as const).map((kind) => ({
          ...numberColumn(capitalized(kind), (standing: SystemStanding) => standing[kind], count),
          hidden: kind !== "summaries",
        })),
      ]}
    />
  );
}
