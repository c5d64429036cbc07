import type { VNode } from "preact";
import type { RankingRow } from "../../data.ts";
import { choiceAt } from "../address.ts";
import { count, figureName, pValue } from "../format.ts";
import { Select } from "../parts/controls.tsx";
import { ErrorBars, estimateColumns } from "../parts/error-bars.tsx";
import { numberColumn, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";

const QUESTIONS = { human: "Human score", level: "Level", coefficient: "Coefficient" };

export function Rankings({ rows: all }: { rows: RankingRow[] }): VNode {
  let rows = all;
  const selects = (Object.keys(QUESTIONS) as (keyof typeof QUESTIONS)[]).map((name) => {
    const choices = [...new Set(rows.map((row) => row[name]))];
    const value = choiceAt(name, choices);
    rows = rows.filter((row) => row[name] === value);
    return <Select key={name} name={name} label={QUESTIONS[name]} choices={choices} value={value} />;
  });
  const [{ human, level, coefficient, size, baseline }] = rows;
  const correlation = `${coefficient[0].toUpperCase()}${coefficient.slice(1)} correlation`;
  return (
    <div class="stack">
      <div class="panel controls">{selects}</div>
      <div class="columns">
        <ErrorBars
          title={`Agreement with ${human}`}
          help={
            <>
              Each metric's <Term name="Correlation">correlation</Term> at the {level} <Term name="Level">level</Term>,
              over {count(size)} {level === "global" ? "summaries" : "systems"}, with its{" "}
              <Term name="Interval">interval</Term>. The baseline is hollow.
            </>
          }
          axis={correlation}
          bars={rows.map((row) => ({ ...row, label: figureName(row.metric), baseline: row.metric === baseline }))}
          fromZero
        />
        <Table<RankingRow>
          name="metrics"
          title="Metrics"
          help={
            <>
              Each <Term name="p" /> compares a metric with {figureName(baseline)}.
            </>
          }
          rows={rows}
          columns={[
            { name: "Metric", value: ({ metric }) => figureName(metric), kind: "prose" },
            ...estimateColumns<RankingRow>(`${correlation} with ${human}, ${level} level`, (row) => row),
            numberColumn(`p against ${figureName(baseline)}`, ({ p }) => p, pValue),
            { name: "Field", value: ({ metric }) => metric, hidden: true },
          ]}
        />
      </div>
    </div>
  );
}
