// The systems of a scored run: their means, and their tests against the baseline.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type SystemMeans, signOf, type Verdict, verdictOn } from "../../../quality/verdict.ts";
import type { SystemTable } from "../../data.ts";
import { textAt } from "../address.ts";
import { count, exactPercent, figureName, pValue, shortNames, signed } from "../format.ts";
import { glossed, isTerm, Term } from "../glossary.tsx";
import { type Column, estimateColumns, inFull, numberColumn } from "../parts/columns.tsx";
import { Select } from "../parts/controls.tsx";
import { ErrorBars } from "../parts/plots.tsx";
import { Table } from "../parts/table.tsx";
import { isStatistic, leadingFigure, StatisticSwitch, shownFigures, withStatistic } from "./figures.tsx";

const MOST_BARS = 60;

export function Systems({ table, statistic }: { table: SystemTable; statistic: string }): VNode {
  const { systems, baseline, confidence, pooled = {} } = table;
  const paths = useMemo(() => [...new Set(systems.flatMap(({ means }) => Object.keys(means)))], [systems]);
  const shown = shownFigures(paths, statistic);
  const asked = withStatistic(textAt("figure"), statistic);
  const figure = shown.includes(asked) ? asked : leadingFigure(shown);
  const sign = signOf(figure, systems.find(({ means }) => figure in means)?.means[figure].better);
  const meanOf = ({ means }: SystemMeans): number => sign * (means[figure]?.value ?? -sign * Number.MAX_VALUE);
  const ranked = useMemo(() => systems.toSorted((a, b) => meanOf(b) - meanOf(a)), [systems, figure]);
  const metrics = paths.map((path) => /^scores\.(\w+)/.exec(path)?.[1].replace(/^rouge.*/, "ROUGE") ?? "");
  const terms = [...new Set(metrics), ...(paths.some(isStatistic) ? ["F1", "Recall", "Precision"] : [])].filter(isTerm);
  const compared = systems.length > 1;
  const tested = figureName(figure);
  const testColumns = (versus: "versusBaseline" | "versusNext", names: Pick<Column<SystemMeans>, "name">[]) => {
    const testOf = ({ means }: SystemMeans) => means[figure]?.[versus];
    if (!systems.some(testOf)) return [];
    const difference = (value: number): string => signed(value, 3);
    return [
      { ...numberColumn("", (row: SystemMeans) => testOf(row)?.difference, difference), ...names[0] },
      { ...numberColumn("", (row: SystemMeans) => testOf(row)?.p, pValue), ...names[1] },
    ];
  };
  const meanColumns = (path: string): Column<SystemMeans>[] =>
    estimateColumns<SystemMeans>(figureName(path), ({ means }) => means[path], inFull).map((column) =>
      shown.includes(path) ? column : { ...column, hidden: true },
    );
  const pooling = Object.entries(pooled).map(
    ([name, signature]) => `${name} is from pooled counts: ${signature.replaceAll("|", " | ")}. `,
  );
  const tests =
    compared && glossed`Each difference and its [p], which is uncorrected, are over the topics that two systems share.`;
  const bars = compared
    ? ranked
        .filter(({ means }) => figure in means)
        .map((row) => ({ ...row.means[figure], label: systemName(row), baseline: row.system === baseline }))
    : shown.filter(isStatistic).map((path) => ({ ...systems[0].means[path], label: figureName(path) }));

  return (
    <div class="stack">
      <div class="panel controls">
        {compared && <Select name="figure" label="Rank by" choices={shown} value={figure} show={figureName} />}
        <StatisticSwitch paths={paths} statistic={statistic} />
        <p class="help">
          {sign < 0 ? `For ${tested}, lower is better.` : "Higher scores are better."}
          {terms.map((name, i) => [i === 0 ? " See " : ", ", <Term name={name} />])}
        </p>
      </div>
      <Table<SystemMeans>
        name="systems"
        title="Systems"
        help={glossed`Means over the whole run, with ${exactPercent(confidence)} [intervals](Interval). ${pooling}${tests}`}
        rows={ranked}
        columns={[
          {
            name: "System",
            value: systemName,
            show: (row) => systemName(row) || "(unnamed)",
            to: ({ system }) => ({ view: "summaries", system: system ?? undefined, doc: undefined }),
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

const FINDINGS = {
  better: "Better at",
  worse: "Worse at",
  unclear: "Not significantly different at",
  tooFew: "Too few topics to test",
};

function Verdicts({ table, figures }: { table: SystemTable; figures: string[] }): VNode | null {
  const { systems, baseline, confidence } = table;
  const rows = systems
    .map((row) => ({ name: systemName(row), verdict: verdictOn(row.means, figures, confidence) }))
    .filter(({ verdict }) => Object.values(verdict).flat().length > 0);
  if (rows.length === 0) return null;
  const lacksTopics = rows.some(({ verdict }) => verdict.tooFew.length > 0);
  const findings = Object.entries(FINDINGS).filter(([finding]) => finding !== "tooFew" || lacksTopics);
  return (
    <Table
      name="verdicts"
      title="Against the baseline"
      help={`Compared with ${systemName({ system: baseline })} at the ${exactPercent(1 - confidence)} level, with Holm's correction over each system's metrics.`}
      rows={rows}
      columns={[
        { ...againstBaseline(table, "System, against"), value: ({ name }) => name },
        ...findings.map(([finding, name]) => ({
          name,
          value: ({ verdict }: (typeof rows)[number]) => verdict[finding as keyof Verdict].map(figureName).join(", "),
        })),
      ]}
    />
  );
}

const systemName = ({ system }: Pick<SystemMeans, "system">): string => system ?? "(no system)";

/** A column's name, which is saved whole, and its heading, in which a long baseline is shortened. */
function againstBaseline({ systems, baseline }: SystemTable, words: string): { name: string; heading: string } {
  const names = [{ system: baseline }, ...systems].map(systemName);
  return { name: `${words} ${names[0]}`, heading: `${words} ${shortNames(names, 26)[0]}` };
}
