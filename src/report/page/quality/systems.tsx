import { Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { signOf } from "../../../quality/verdict.ts";
import type { SystemRow, SystemTable } from "../../data.ts";
import { link, textAt } from "../address.ts";
import { count, exactPercent, figureName, pValue, signed } from "../format.ts";
import { isTerm } from "../glossary.ts";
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
  const sign = signOf(figure, systems.find(({ means }) => figure in means)?.means[figure].better);
  const ranked = useMemo(() => {
    const meanOf = ({ means }: SystemRow): number => sign * (means[figure]?.value ?? -sign * Number.MAX_VALUE);
    return systems.toSorted((a, b) => meanOf(b) - meanOf(a));
  }, [systems, figure, sign]);
  const metrics = paths.map((path) => /^scores\.(\w+)/.exec(path)?.[1].replace(/^rouge.*/, "ROUGE") ?? "");
  const terms = [...new Set(metrics), ...(paths.some(isStatistic) ? ["F1", "Recall", "Precision"] : [])].filter(isTerm);
  const compared = systems.length > 1;
  const tested = figureName(figure);
  const testColumns = (versus: "versusBaseline" | "versusNext", names: Pick<Column<SystemRow>, "name">[]) => {
    const testOf = ({ means }: SystemRow) => means[figure]?.[versus];
    if (!systems.some(testOf)) return [];
    const difference = (value: number): string => signed(value, 3);
    return [
      { ...numberColumn("", (row: SystemRow) => testOf(row)?.difference, difference), ...names[0] },
      { ...numberColumn("", (row: SystemRow) => testOf(row)?.p, pValue), ...names[1] },
    ];
  };
  const meanColumns = (path: string): Column<SystemRow>[] =>
    estimateColumns<SystemRow>(figureName(path), ({ means }) => means[path]).map((column) => ({
      ...column,
      hidden: column.hidden || !shown.includes(path),
    }));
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
          {sign < 0 ? `For ${tested}, lower is better.` : "Higher scores are better."}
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
            Means over the whole run, with {exactPercent(confidence)} <Term name="Interval">intervals</Term>.{" "}
            {Object.entries(pooled).map(
              ([name, signature]) => `${name} is from pooled counts: ${signature.replaceAll("|", " | ")}. `,
            )}
            {compared && (
              <>
                Each difference and its <Term name="p" />, which is uncorrected, are over the topics that two systems
                share.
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
          // The tests stand beside their figure, since a table of many features is far wider than the window.
          ...(compared ? meanColumns(figure) : []),
          ...testColumns("versusBaseline", [
            againstBaseline(table, `Difference in ${tested} from`),
            againstBaseline(table, `p for ${tested} against`),
          ]),
          ...testColumns("versusNext", [
            { name: "Difference from the next best" },
            { name: "p against the next best" },
          ]),
          ...paths.filter((path) => !compared || path !== figure).flatMap(meanColumns),
        ]}
      />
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
