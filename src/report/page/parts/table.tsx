import type { ComponentChildren, VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { go, textAt } from "../address.ts";
import { count, fixed } from "../format.ts";
import { NATURAL } from "./controls.tsx";
import type { Cell } from "./csv.ts";
import { latexTable } from "./latex.ts";
import { Panel, type PanelProps, Scroller } from "./panel.tsx";

export interface Column<Row> {
  name: string;
  /** What is sorted and saved. */
  value(row: Row): Cell;
  /** What is shown, if not the value. */
  show?(row: Row): ComponentChildren;
  /** A number is aligned right and sorted largest first. Prose takes the spare width. */
  kind?: "number" | "prose";
  /** Only in the saved file. */
  hidden?: boolean;
}

interface TableProps<Row> extends Pick<PanelProps, "title" | "help" | "controls"> {
  /** The key under which the address holds the order. */
  name: string;
  rows: readonly Row[];
  columns: Column<NoInfer<Row>>[];
  pageSize?: number;
  empty?: string;
}

export function numberColumn<Row>(
  name: string,
  value: (row: Row) => number | null | undefined,
  format: (value: number) => string = fixed,
): Column<Row> {
  const show = (row: Row): string => {
    const number = value(row);
    return number === null || number === undefined ? "–" : format(number);
  };
  return { name, value, show, kind: "number" };
}

/** A table that sorts by any column, shows a page at a time, and saves all its rows. */
export function Table<Row>({ name, rows, columns, pageSize = 25, empty, ...panel }: TableProps<Row>): VNode {
  const key = `${name}-order`;
  const descending = textAt(key).startsWith("-");
  const sortedBy = columns.find((column) => column.name === textAt(key).replace(/^-/, ""));
  const sorted = useMemo(
    () => (sortedBy ? sort(rows, sortedBy, descending) : rows),
    [rows, sortedBy?.name, descending],
  );
  const [turned, turn] = useState({ of: sorted, first: 0 });
  const first = turned.of === sorted ? turned.first : 0;
  const last = Math.min(first + pageSize, rows.length);
  const shown = columns.filter(({ hidden }) => !hidden);

  const heading = (column: Column<Row>): VNode => {
    const order = column === sortedBy ? (descending ? "descending" : "ascending") : undefined;
    const downNext = order ? !descending : column.kind === "number";
    return (
      <th key={column.name} scope="col" class={column.kind} aria-sort={order}>
        <button type="button" onClick={() => go({ [key]: `${downNext ? "-" : ""}${column.name}` })}>
          {column.name}
        </button>
      </th>
    );
  };
  const pager = (label: string, to: number): VNode => (
    <button type="button" disabled={to < 0 || to >= rows.length} onClick={() => turn({ of: sorted, first: to })}>
      {label}
    </button>
  );
  const csv = (): Cell[][] => [
    columns.map(({ name }) => name),
    ...sorted.map((row) => columns.map(({ value }) => value(row))),
  ];

  return (
    <Panel {...panel} csv={csv} tex={latexTable}>
      <Scroller label={panel.title}>
        <table class="data">
          <thead>
            <tr>{shown.map(heading)}</tr>
          </thead>
          <tbody>
            {sorted.slice(first, last).map((row, i) => (
              <tr key={i}>
                {shown.map(({ name, kind, value, show = value }) => (
                  <td key={name} class={kind}>
                    {show(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {rows.length === 0 && <p class="empty">{empty ?? "Nothing matches. Loosen the search or the filters."}</p>}
      {rows.length > pageSize && (
        <p class="pager">
          {count(first + 1)} to {count(last)} of {count(rows.length)}
          {pager("Back", first - pageSize)}
          {pager("More", first + pageSize)}
        </p>
      )}
    </Panel>
  );
}

/** Missing values go last either way. Only distinct values are compared, since a long table has few of most. */
function sort<Row>(rows: readonly Row[], { value }: Column<Row>, descending: boolean): Row[] {
  const values = rows.map(value);
  const texts = [...new Set(values.filter((each) => typeof each === "string"))].sort(NATURAL.compare);
  const ranks = new Map(texts.map((text, rank) => [text, rank]));
  const keys = Float64Array.from(values, (each) => {
    const rank = Number(typeof each === "string" ? ranks.get(each) : (each ?? Number.NaN));
    return Number.isNaN(rank) ? Number.MAX_VALUE : descending ? -rank : rank;
  });
  return [...rows.keys()].sort((a, b) => keys[a] - keys[b]).map((i) => rows[i]);
}
