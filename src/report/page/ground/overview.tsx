// How risk and coverage are spread over the whole run, and over each system.
import { gridY, type PlotOptions, rectY, ruleX, ruleY } from "@observablehq/plot";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { sum } from "../../../stats/describe.ts";
import type { ReviewedRun } from "../../reviews.ts";
import { countFrom, RISK_STEPS, type Tally } from "../../tally.ts";
import { choiceAt, link } from "../address.ts";
import { count, counted, fixed, percent } from "../format.ts";
import { Chart } from "../parts/chart.tsx";
import { Switch } from "../parts/controls.tsx";
import type { Cell } from "../parts/csv.ts";
import { numberColumn, Table } from "../parts/table.tsx";
import { filledColumns } from "./ranking.tsx";
import { SupportAndCoverage } from "./support-coverage.tsx";
import { chosenThreshold, riskText, ThresholdSlider } from "./threshold.tsx";

const BARS = 20;
const UNITS = ["summaries", "words"] as const;

const ratio = (part: number, whole: number): number | undefined => (whole > 0 ? part / whole : undefined);
const meanRisk = ({ riskSum, summaries }: Tally): number | undefined => ratio(riskSum, sum(summaries));
const meanCoverage = ({ coverageSum, coverage }: Tally): number | undefined => ratio(coverageSum, sum(coverage));
/** As `score` gives it, which is only from a checker's risks. */
const meanSupport = (tally: Tally): number | undefined => (tally.claims > 0 ? 1 - Number(meanRisk(tally)) : undefined);

export function Overview({ reviewed }: { reviewed: ReviewedRun }): VNode {
  const { whole, systems } = reviewed;
  const points = systems.map((tally) => ({
    system: tally.system,
    support: Number(meanSupport(tally)),
    coverage: Number(meanCoverage(tally)),
  }));
  return (
    <div class="stack">
      {systems.length > 0 && <Systems {...reviewed} />}
      <div class="charts">
        <SupportAndCoverage systems={points} />
        {meanRisk(whole) !== undefined && <RiskSpread tally={whole} />}
        {meanCoverage(whole) !== undefined && <CoverageSpread tally={whole} />}
      </div>
    </div>
  );
}

/** Bars from the threshold on stand out. */
function histogram(
  counts: readonly number[],
  axes: { x: string; y: string },
  threshold?: number,
): { csv(): Cell[][]; draw(): PlotOptions } {
  const width = RISK_STEPS / BARS;
  const bars = Array.from({ length: BARS }, (_, bar) => ({
    from: bar / BARS,
    to: (bar + 1) / BARS,
    total: sum(counts.slice(bar * width, bar < BARS - 1 ? (bar + 1) * width : undefined)),
  }));
  const flagged = (least: number) => [
    rectY(
      bars.filter(({ to }) => to > least),
      { x1: ({ from }) => Math.max(from, least), x2: "to", y: "total", insetLeft: 1, fill: "var(--red)" },
    ),
    ruleX([least], { strokeWidth: 2, strokeDasharray: "4 3" }),
  ];
  return {
    csv: () => [["from", "to", axes.y], ...bars.map(({ from, to, total }) => [from, to, total])],
    draw: () => ({
      height: 280,
      marginTop: 28,
      marginBottom: 44,
      marginLeft: 48,
      x: { domain: [0, 1], label: axes.x, labelAnchor: "center", labelArrow: "none" },
      y: {
        label: axes.y,
        labelArrow: "none",
        // Any more would fall between whole numbers.
        ticks: Math.min(5, Math.max(...bars.map(({ total }) => total))),
        tickFormat: count,
      },
      marks: [
        gridY(),
        rectY(bars, { x1: "from", x2: "to", y: "total", insetLeft: 1, fill: "var(--grey)" }),
        threshold === undefined ? null : flagged(threshold),
        ruleY([0]),
      ],
    }),
  };
}

function RiskSpread({ tally }: { tally: Tally }): VNode {
  const [threshold, unit] = [chosenThreshold(), choiceAt("unit", UNITS)];
  const [flagged, total] = [countFrom(tally[unit], threshold), sum(tally[unit])];
  const finding = `${count(flagged)} of the run's ${count(total)} ${unit} (${percent(flagged / total)}) have a risk of ${fixed(threshold)} or more.`;
  const cut = `The model could not read all of the source for ${counted(tally.truncated, "summary", "summaries")}.`;
  return (
    <Chart
      title="Spread of risk"
      help={tally.truncated > 0 ? `${finding} ${cut}` : finding}
      controls={
        <>
          <Switch name="unit" label="Count" choices={UNITS} value={unit} />
          <ThresholdSlider />
        </>
      }
      description={`A histogram of risks. ${finding}`}
      inputs={[threshold, unit]}
      {...histogram(tally[unit], { x: "Risk", y: unit }, threshold)}
    />
  );
}

function CoverageSpread({ tally }: { tally: Tally }): VNode {
  const finding = `The mean of ${counted(sum(tally.coverage), "summary", "summaries")} is ${fixed(meanCoverage(tally))}.`;
  return (
    <Chart
      title="Spread of coverage"
      help={finding}
      description={`A histogram of coverage. ${finding}`}
      inputs={[]}
      {...histogram(tally.coverage, { x: "Coverage", y: "summaries" })}
    />
  );
}

function Systems({ systems, summaries }: ReviewedRun): VNode {
  const threshold = chosenThreshold();
  const rows = useMemo(() => {
    const listed = new Set(summaries.map(({ system }) => system));
    const concern = (tally: Tally): number => meanRisk(tally) ?? -Number(meanCoverage(tally));
    return systems.map((row) => ({ ...row, isListed: listed.has(row.system) })).sort((a, b) => concern(b) - concern(a));
  }, [systems, summaries]);
  const flagged = (counts: readonly number[]): number | undefined => ratio(countFrom(counts, threshold), sum(counts));
  const meanLength = (tally: Tally): number | undefined =>
    meanCoverage(tally) === undefined ? undefined : tally.lengthSum / tally.results;
  return (
    <Table
      name="systems"
      title="Systems"
      help="Means and shares over all the results. Systems compare fairly only if they summarized the same sources."
      rows={rows}
      columns={[
        {
          name: "System",
          value: ({ system }) => system,
          show: ({ system, isListed }) =>
            isListed ? <a href={link({ view: "ranking", system })}>{system}</a> : system,
        },
        ...filledColumns<Tally>(rows, [
          numberColumn("Support", meanSupport),
          numberColumn("Coverage", meanCoverage),
          numberColumn("Summaries", ({ results }) => results, count),
          { ...numberColumn("Mean risk", meanRisk, riskText), hidden: rows.every(({ claims }) => claims > 0) },
          numberColumn("Mean words", meanLength, (words) => count(Math.round(words))),
          numberColumn("Supported claims", ({ claims, supportedClaims }) => ratio(supportedClaims, claims), percent),
          numberColumn("Flagged summaries", ({ summaries }) => flagged(summaries), percent),
          numberColumn("Flagged words", ({ words }) => flagged(words), percent),
          numberColumn("Cut sources", (tally) => (meanRisk(tally) === undefined ? undefined : tally.truncated), count),
        ]),
      ]}
    />
  );
}
