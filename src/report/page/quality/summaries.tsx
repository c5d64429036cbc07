import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { SummaryList, SummaryRow } from "../../summaries.ts";
import { choiceAt, indexAt, textAt } from "../address.ts";
import { count, counted, figureName, fixed } from "../format.ts";
import { filterChoices, Search, Select, Stepper, Switch, searchFor } from "../parts/controls.tsx";
import { type Column, idColumn, numberColumn, proseColumn, Table, useOrder } from "../parts/table.tsx";
import { isStatistic, STATISTICS, shownFigures } from "./figures.ts";
import { Matches } from "./matches.tsx";

type Listed = SummaryRow & { index: number };

export function Summaries({ list, statistic }: { list: SummaryList; statistic: string }): VNode {
  const { columns, texts } = list;
  const all = useMemo(() => list.rows.map((row, index): Listed => ({ ...row, index })), [list]);
  const systems = useMemo(() => filterChoices(all.map(({ system }) => system)), [all]);
  const [query, system] = [textAt("search"), choiceAt("system", systems)];
  const rows = useMemo(() => {
    const matches = searchFor(query);
    return all.filter((row) => (!system || row.system === system) && matches(row.label, texts[row.summary]));
  }, [all, query, system]);
  const open = all[indexAt("doc", all.length) ?? rows[0]?.index ?? 0];
  const shown = shownFigures(columns, statistic);
  const listed: Column<Listed>[] = [
    idColumn(
      ({ index }) => ({ doc: index + 1 }),
      (row) => row === open,
    ),
    { name: "System", value: ({ system }) => system, hidden: systems.length < 2 },
    proseColumn("Summary", ({ summary }) => texts[summary], 110),
    ...columns.map((path, i) => ({
      ...numberColumn<Listed>(
        figureName(path),
        ({ values }) => values[i],
        (value) => fixed(value, 3),
      ),
      hidden: !shown.includes(path),
    })),
  ];
  const walked = useOrder("summaries", rows.includes(open) ? rows : all, listed).sorted;

  return (
    <>
      <Stepper
        noun="summary"
        index={walked.indexOf(open)}
        total={walked.length}
        at={(i) => ({ doc: walked[i].index + 1 })}
      >
        <b>{open.label}</b>
        {open.replaces ? (
          <span>
            generated, in place of {open.system === undefined ? "the record's own" : `that by ${open.system}`}
          </span>
        ) : (
          open.system !== undefined && <span>by {open.system}</span>
        )}
      </Stepper>
      <div class="stack">
        {list.humanScoresLeftOut && <p class="notice">{list.humanScoresLeftOut}</p>}
        <Matches list={list} row={open} shown={shown} />
        <Table<Listed>
          name="summaries"
          title="Summaries"
          help={`${count(rows.length)} of ${counted(all.length, "summary", "summaries")}. Choose one to see its words above.`}
          controls={
            <>
              <Search name="search" label="Search" hint="Id or summary" />
              {systems.length > 2 && <Select name="system" label="System" choices={systems} value={system} />}
              {columns.some(isStatistic) && (
                <Switch name="statistic" label="Statistic" choices={STATISTICS} value={statistic} />
              )}
            </>
          }
          rows={rows}
          pageSize={15}
          columns={listed}
        />
      </div>
    </>
  );
}
