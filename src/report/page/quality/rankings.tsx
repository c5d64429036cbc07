import type { VNode } from "preact";
import type { RankingRow } from "../../data.ts";
import { choiceAt } from "../address.ts";
import { capitalized, count, figureName, pValue } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { estimateColumns, inFull, numberColumn } from "../parts/columns.tsx";
import { Select } from "../parts/controls.tsx";
import { ErrorBars } from "../parts/plots.tsx";
import { Table } from "../parts/table.tsx";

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
  const correlation = `${capitalized(coefficient)} correlation`;
  return (
    <div class="stack">
      <div class="panel controls">{selects}</div>
      <div class="columns">
        <ErrorBars
          title={`Agreement with ${human}`}
          help={glossed`Each metric's [correlation] at the ${level} [level], over ${count(size)}
            ${level === "global" ? "summaries" : "systems"}, with its [interval]. The baseline is hollow.`}
          axis={correlation}
          bars={rows.map((row) => ({ ...row, label: figureName(row.metric), baseline: row.metric === baseline }))}
          fromZero
        />
        <Table<RankingRow>
          name="metrics"
          title="Metrics"
          help={glossed`Each [p] compares a metric with ${figureName(baseline)}.`}
          rows={rows}
          columns={[
            { name: "Metric", value: ({ metric }) => figureName(metric), kind: "prose" },
            ...estimateColumns<RankingRow>(`${correlation} with ${human}, ${level} level`, (row) => row, inFull),
            numberColumn(`p against ${figureName(baseline)}`, ({ p }) => p, pValue),
            { name: "Field", value: ({ metric }) => metric, hidden: true },
          ]}
        />
      </div>
    </div>
  );
}
