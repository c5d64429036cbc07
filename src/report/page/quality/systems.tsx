import { Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { SystemRow, SystemTable } from "../../data.ts";
import { link, textAt } from "../address.ts";
import { count, figureName, percent, pValue, signed } from "../format.ts";
import { isTerm } from "../glossary.ts";
import { SupportAndCoverage, scoredPoints } from "../ground/support-coverage.tsx";
import { Select, Switch } from "../parts/controls.tsx";
import { ErrorBars, estimateColumns } from "../parts/error-bars.tsx";
import { type Column, numberColumn, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";
import {
  againstBaseline,
  isStatistic,
  leadingFigure,
  STATISTICS,
  shownFigures,
  systemName,
  withStatistic,
} from "./figures.ts";
import { Verdicts } from "./verdicts.tsx";

const MOST_BARS = 60;

export function Systems({ table, statistic }: { table: SystemTable; statistic: string }): VNode {
  const { systems, baseline, confidence, pooled = {} } = table;
  const paths = useMemo(() => [...new Set(systems.flatMap(({ means }) => Object.keys(means)))], [systems]);
  const shown = shownFigures(paths, statistic);
  const asked = withStatistic(textAt("figure"), statistic);
  const figure = shown.includes(asked) ? asked : leadingFigure(shown);
  const ranked = useMemo(() => {
    const meanOf = ({ means }: SystemRow): number => means[figure]?.value ?? -Number.MAX_VALUE;
    return systems.toSorted((a, b) => meanOf(b) - meanOf(a));
  }, [systems, figure]);
  const metrics = paths.map((path) => /^scores\.(\w+)/.exec(path)?.[1].replace(/^rouge.*/, "ROUGE") ?? "");
  const terms = [...new Set(metrics), ...(paths.some(isStatistic) ? ["F1", "Recall", "Precision"] : [])].filter(isTerm);
  const compared = systems.length > 1;
  const tested = figureName(figure);
  const testOf = ({ means }: SystemRow) => means[figure]?.versusBaseline;
  const tests: Column<SystemRow>[] = [
    {
      ...numberColumn(
        "",
        (row: SystemRow) => testOf(row)?.difference,
        (value) => signed(value, 3),
      ),
      ...againstBaseline(table, `Difference in ${tested} from`),
    },
    {
      ...numberColumn("", (row: SystemRow) => testOf(row)?.p, pValue),
      ...againstBaseline(table, `p for ${tested} against`),
    },
  ];
  const bars = compared
    ? ranked
        .filter(({ means }) => figure in means)
        .map((row) => ({ ...row.means[figure], label: systemName(row), baseline: row.system === baseline }))
    : shown.filter(isStatistic).map((path) => ({ ...systems[0].means[path], label: figureName(path) }));

  return (
    <div class="stack">
      <div class="panel controls">
        {compared && <Select name="figure" label="Rank by" choices={shown} value={figure} show={figureName} />}
        {paths.some(isStatistic) && (
          <Switch name="statistic" label="Statistic" choices={STATISTICS} value={statistic} />
        )}
        <p class="help">
          Higher scores are better.
          {terms.map((name, i) => (
            <Fragment key={name}>
              {i === 0 ? " See " : ", "}
              <Term name={name} />
            </Fragment>
          ))}
        </p>
      </div>
      <Table<SystemRow>
        name="systems"
        title="Systems"
        help={
          <>
            Means over the whole run, with {percent(confidence)} <Term name="Interval">intervals</Term>.{" "}
            {Object.entries(pooled).map(
              ([name, signature]) => `${name} is from pooled counts: ${signature.replaceAll("|", " | ")}. `,
            )}
            {compared && (
              <>
                The difference and its <Term name="p" /> are over the topics that a system shares with{" "}
                {systemName({ system: baseline })}.
              </>
            )}
          </>
        }
        rows={ranked}
        columns={[
          {
            name: "System",
            value: systemName,
            show: (row) => (
              <a href={link({ view: "summaries", system: row.system ?? undefined, doc: undefined })}>
                {systemName(row) || "(unnamed)"}
              </a>
            ),
          },
          numberColumn("Summaries", ({ summaries }) => summaries, count),
          ...paths.flatMap((path) =>
            estimateColumns<SystemRow>(figureName(path), ({ means }) => means[path]).map((column) => ({
              ...column,
              hidden: column.hidden || !shown.includes(path),
            })),
          ),
          ...(compared ? tests : []),
        ]}
      />
      <SupportAndCoverage systems={scoredPoints(table)} />
      <Verdicts table={table} figures={shown} />
      {bars.length > 0 && (
        <ErrorBars
          title={compared ? `Systems by ${tested}` : "Mean scores"}
          help={
            compared && `The baseline is hollow.${bars.length > MOST_BARS ? ` The best ${MOST_BARS} are drawn.` : ""}`
          }
          axis={`Mean${compared ? ` ${tested}` : ""}`}
          bars={bars.slice(0, MOST_BARS)}
          fromZero={!compared}
        />
      )}
    </div>
  );
}
