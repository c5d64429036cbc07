import { gridX, gridY } from "@observablehq/plot";
import type { VNode } from "preact";
import type { SystemTable } from "../../data.ts";
import { fixed } from "../format.ts";
import { Chart } from "../parts/chart.tsx";
import { markers, seriesLook } from "../parts/markers.ts";
import { Term } from "../parts/term.tsx";

/** Each has a look of its own, and a line of the legend. */
const MOST_SYSTEMS = 49;

interface SystemPoint {
  system: string;
  support: number;
  coverage: number;
}

export const scoredPoints = ({ systems }: SystemTable): SystemPoint[] =>
  systems.map(({ system, means }) => ({
    system: system ?? "(no system)",
    support: means["scores.support.value"]?.value ?? Number.NaN,
    coverage: means["scores.coverage.value"]?.value ?? Number.NaN,
  }));

/** A system can gain either by giving up the other, so they are read together. */
export function SupportAndCoverage({ systems }: { systems: readonly SystemPoint[] }): VNode | null {
  const points = systems.filter(({ support, coverage }) => Number.isFinite(support + coverage));
  if (points.length < 2 || points.length > MOST_SYSTEMS) return null;
  const looks = points.map(({ system }, i) => seriesLook(system, i));
  const axis = { domain: [0, 1], labelAnchor: "center", labelArrow: "none", inset: 8, ticks: 5 } as const;
  return (
    <Chart
      title="Support and coverage"
      help={
        <>
          Each system's mean <Term name="support" /> and <Term name="coverage" />. The top right is best. Longer
          summaries cover more, so compare systems of like length.
        </>
      }
      description={points
        .map(({ system, support, coverage }) => `${system}: support ${fixed(support)}, coverage ${fixed(coverage)}.`)
        .join(" ")}
      inputs={[JSON.stringify(points)]}
      legend={looks}
      csv={() => [
        ["system", "support", "coverage"],
        ...points.map(({ system, support, coverage }) => [system, support, coverage]),
      ]}
      draw={() => ({
        height: 300,
        marginLeft: 52,
        marginBottom: 44,
        x: { ...axis, label: "Coverage" },
        y: { ...axis, label: "Support" },
        marks: [
          gridX({ ticks: 5 }),
          gridY({ ticks: 5 }),
          ...points.map(({ support, coverage }, i) => markers([{ x: coverage, y: support, radius: 6 }], looks[i])),
        ],
      })}
    />
  );
}
