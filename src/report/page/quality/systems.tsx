import { Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { SystemRow, SystemTable } from "../../data.ts";
import { choiceAt, link } from "../address.ts";
import { clipped, count, figureName, percent, pValue, signed } from "../format.ts";
import { isTerm } from "../glossary.ts";
import { Select, Switch } from "../parts/controls.tsx";
import { ErrorBars, estimateColumns } from "../parts/error-bars.tsx";
import { type Column, numberColumn, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";
import { isStatistic, leadingFigure, STATISTICS, shownFigures, systemName } from "./figures.ts";
import { Verdicts } from "./verdicts.tsx";

const MOST_BARS = 60;

export function Systems({ table }: { table: SystemTable }): VNode {
  const { systems, baseline, confidence, pooled = {} } = table;
  const paths = useMemo(() => [...new Set(systems.flatMap(({ means }) => Object.keys(means)))], [systems]);
  const shown = shownFigures(paths);
  const figure = choiceAt("figure", shown, leadingFigure(shown));
  const ranked = useMemo(() => {
    const meanOf = ({ means }: SystemRow): number => means[figure]?.value ?? -Number.MAX_VALUE;
    return systems.toSorted((a, b) => meanOf(b) - meanOf(a));
  }, [systems, figure]);
  const metrics = paths.map((path) => /^scores\.(\w+)/.exec(path)?.[1].replace(/^rouge.*/, "ROUGE") ?? "");
  const terms = [...new Set(metrics), ...(paths.some(isStatistic) ? ["F1", "Recall", "Precision"] : [])].filter(isTerm);
  const compared = systems.length > 1;
  const tests: Column<SystemRow>[] = [
    numberColumn(
      "Difference",
      ({ means }) => means[figure]?.versusBaseline?.difference,
      (value) => signed(value, 3),
    ),
    numberColumn("p", ({ means }) => means[figure]?.versusBaseline?.p, pValue),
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
          <Switch name="statistic" label="Statistic" choices={STATISTICS} value={choiceAt("statistic", STATISTICS)} />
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
                The difference and <Term name="p" /> compare a system's {figureName(figure)} with that of{" "}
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
                {clipped(systemName(row), 40) || "(unnamed)"}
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
      <Verdicts table={table} figures={shown} />
      {bars.length > 0 && (
        <ErrorBars
          title={compared ? `Systems by ${figureName(figure)}` : "Mean scores"}
          help={
            compared && `The baseline is hollow.${bars.length > MOST_BARS ? ` The best ${MOST_BARS} are drawn.` : ""}`
          }
          axis={`Mean${compared ? ` ${figureName(figure)}` : ""}`}
          bars={bars.slice(0, MOST_BARS)}
          fromZero={!compared}
        />
      )}
    </div>
  );
}
