import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Cell } from "../../../text/csv-row.ts";
import { type Changes, go, indexAt, link, textAt } from "../address.ts";
import { count } from "../format.ts";
import { type Column, cellsOf } from "./columns.tsx";
import { latexTable } from "./latex-table.ts";
import { NATURAL } from "./lists.tsx";
import { Panel, type PanelProps, Scroller } from "./panel.tsx";

interface TableProps<Row> extends Pick<PanelProps, "title" | "help" | "controls"> {
  /** The key under which the address holds the order and the page. */
  name: string;
  rows: readonly Row[];
  columns: Column<NoInfer<Row>>[];
  /** The `index` of the row that the page is showing. */
  open?: number;
  pageSize?: number;
  empty?: string;
}

/** A name of more characters than this, such as a system's, wraps so as to leave room for the figures. */
const LONG = 26;

const wrapping = (text: Cell): string | undefined => (String(text).length > LONG ? "long" : undefined);

interface Order<Row> {
  sorted: readonly Row[];
  sortedBy?: Column<Row>;
  descending: boolean;
}

/** The rows in the order that the address holds for the table of this name. */
export function useOrder<Row>(name: string, rows: readonly Row[], columns: Column<NoInfer<Row>>[]): Order<Row> {
  const order = textAt(`${name}-order`);
  const descending = order.startsWith("-");
  const sortedBy = columns.find((column) => !column.hidden && column.name === order.replace(/^-/, ""));
  const sorted = useMemo(
    () => (sortedBy ? sort(rows, sortedBy, descending) : rows),
    [rows, sortedBy?.name, descending],
  );
  return { sorted, sortedBy, descending };
}

/** A table that sorts by any column, shows a page at a time, and saves all its rows. */
export function Table<Row>({ name, rows, columns, open, pageSize = 25, empty, ...panel }: TableProps<Row>): VNode {
  const key = `${name}-order`;
  const shown = columns.filter(({ hidden }) => !hidden);
  const { sorted, sortedBy, descending } = useOrder(name, rows, columns);
  const page = pageAt(name, rows.length, pageSize);
  const first = page.index * pageSize;
  const last = Math.min(first + pageSize, rows.length);

  const heading = (column: Column<Row>): VNode => {
    const order = column === sortedBy ? (descending ? "descending" : "ascending") : undefined;
    const downNext = order ? !descending : column.kind === "number";
    return (
      <th key={column.name} scope="col" class={[column.kind, wrapping(column.name)].join(" ")} aria-sort={order}>
        <button type="button" onClick={() => go({ [key]: `${downNext ? "-" : ""}${column.name}`, ...page.at(0) })}>
          {column.heading ?? column.name}
        </button>
      </th>
    );
  };
  const isOpen = (row: Row): boolean => open !== undefined && (row as { index: number }).index === open;
  const cell = (row: Row, { name, kind, value, show = value, to, onPoint }: Column<Row>): VNode => (
    <td key={name} class={kind ?? wrapping(value(row))}>
      {to ? (
        <a href={link(to(row))} dir="auto" aria-current={isOpen(row)} onPointerEnter={() => onPoint?.(row)}>
          {show(row)}
        </a>
      ) : (
        show(row)
      )}
    </td>
  );
  const pager = (label: string, to: number): VNode => (
    <button type="button" disabled={to < 0 || to * pageSize >= rows.length} onClick={() => go(page.at(to))}>
      {label}
    </button>
  );

  return (
    <Panel {...panel} csv={() => cellsOf(sorted, columns)} tex={latexTable}>
      <Scroller label={panel.title}>
        <table class="data">
          <thead>
            <tr>{shown.map(heading)}</tr>
          </thead>
          <tbody>
            {sorted.slice(first, last).map((row, i) => (
              <tr key={i}>{shown.map((column) => cell(row, column))}</tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {rows.length === 0 && <p class="empty">{empty ?? "Nothing matches. Loosen the search or the filters."}</p>}
      {rows.length > pageSize && (
        <p class="pager">
          {count(first + 1)} to {count(last)} of {count(rows.length)}
          {pager("Back", page.index - 1)}
          {pager("More", page.index + 1)}
        </p>
      )}
    </Panel>
  );
}

/** The address counts the rows beside the page, as in `words-page=3_of_120_rows`, so a filter starts at the first again. */
function pageAt(name: string, rows: number, pageSize: number): { index: number; at(index: number): Changes } {
  const [key, suffix] = [`${name}-page`, `_of_${rows}_rows`];
  return {
    index: (textAt(key).endsWith(suffix) && indexAt(key, Math.ceil(rows / pageSize))) || 0,
    at: (index) => ({ [key]: index > 0 ? `${index + 1}${suffix}` : undefined }),
  };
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
