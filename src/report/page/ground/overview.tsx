// How risk is spread over the whole run, and over each system.
import { gridY, rectY, ruleX, ruleY } from "@observablehq/plot";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { sum } from "../../../stats/describe.ts";
import { countFrom, type GroundedRun, RISK_STEPS, type RiskTally } from "../../risks.ts";
import { choiceAt, link } from "../address.ts";
import { clipped, count, counted, fixed, percent } from "../format.ts";
import { Chart } from "../parts/chart.tsx";
import { Switch } from "../parts/controls.tsx";
import { numberColumn, Table } from "../parts/table.tsx";
import { chosenThreshold, riskText, ThresholdSlider } from "./threshold.tsx";

const BARS = 20;
const UNITS = ["summaries", "words"] as const;

const meanRisk = ({ riskSum, summaries }: RiskTally): number => riskSum / sum(summaries);

export function Overview({ grounded }: { grounded: GroundedRun }): VNode {
  return (
    <div class={grounded.systems.length > 0 ? "columns" : "stack"}>
      <Spread tally={grounded.whole} />
      {grounded.systems.length > 0 && <Systems {...grounded} />}
    </div>
  );
}

function Spread({ tally }: { tally: RiskTally }): VNode {
  const [threshold, unit] = [chosenThreshold(), choiceAt("unit", UNITS)];
  const width = RISK_STEPS / BARS;
  const bars = Array.from({ length: BARS }, (_, bar) => ({
    from: bar / BARS,
    to: (bar + 1) / BARS,
    total: sum(tally[unit].slice(bar * width, bar < BARS - 1 ? (bar + 1) * width : undefined)),
  }));
  const [flagged, total] = [countFrom(tally[unit], threshold), sum(tally[unit])];
  const finding = `${count(flagged)} of the run's ${count(total)} ${unit} (${percent(flagged / total)}) have a risk of ${fixed(threshold)} or more.`;
  const cut = `The model read only the start of the source for ${counted(tally.truncated, "summary", "summaries")}.`;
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
      csv={() => [["from", "to", unit], ...bars.map(({ from, to, total }) => [from, to, total])]}
      draw={() => ({
        height: 280,
        marginTop: 28,
        marginBottom: 44,
        marginLeft: 48,
        x: { domain: [0, 1], label: "Risk", labelAnchor: "center", labelArrow: "none" },
        y: {
          label: unit,
          labelArrow: "none",
          tickFormat: (tick: number) => (Number.isInteger(tick) ? count(tick) : ""),
        },
        marks: [
          gridY(),
          rectY(bars, { x1: "from", x2: "to", y: "total", insetLeft: 1, fill: "var(--grey)" }),
          rectY(
            bars.filter(({ to }) => to > threshold),
            { x1: ({ from }) => Math.max(from, threshold), x2: "to", y: "total", insetLeft: 1, fill: "var(--red)" },
          ),
          ruleY([0]),
          ruleX([threshold], { strokeWidth: 2, strokeDasharray: "4 3" }),
        ],
      })}
    />
  );
}

function Systems({ systems, summaries }: GroundedRun): VNode {
  const threshold = chosenThreshold();
  const rows = useMemo(() => {
    const listed = new Set(summaries.map(({ system }) => system));
    return systems
      .map((row) => ({ ...row, isListed: listed.has(row.system) }))
      .sort((a, b) => meanRisk(b) - meanRisk(a));
  }, [systems, summaries]);
  const flagged = (counts: readonly number[]): number => countFrom(counts, threshold) / sum(counts);
  return (
    <Table
      name="systems"
      title="Systems"
      help="Over the whole run. Systems compare fairly only if they summarized the same sources."
      rows={rows}
      columns={[
        {
          name: "System",
          value: ({ system }) => system,
          show: ({ system, isListed }) =>
            isListed ? <a href={link({ view: "ranking", system })}>{clipped(system, 40)}</a> : clipped(system, 40),
        },
        numberColumn("Summaries", ({ summaries }: RiskTally) => sum(summaries), count),
        numberColumn("Mean risk", meanRisk, riskText),
        numberColumn("Flagged summaries", ({ summaries }: RiskTally) => flagged(summaries), percent),
        numberColumn("Flagged words", ({ words }: RiskTally) => flagged(words), percent),
        numberColumn("Cut sources", ({ truncated }: RiskTally) => truncated, count),
      ]}
    />
  );
}
