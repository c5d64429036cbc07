// What a table's column is, and the kinds that several tables have.
import type { ComponentChildren, VNode } from "preact";
import type { Estimate } from "../../../stats/estimate.ts";
import { textAround } from "../../../text/around.ts";
import type { Cell } from "../../../text/csv-row.ts";
import type { Span } from "../../../text/span.ts";
import type { Named } from "../../origin.ts";
import type { Changes } from "../address.ts";
import { clipped, fixed, interval, shortId, type signed } from "../format.ts";
import { Button } from "./controls.tsx";

export interface Column<Row> {
  name: string;
  /** What is shown above it, if not the name. */
  heading?: string;
  /** What is sorted and saved. */
  value(row: Row): Cell;
  /** What is shown, if not the value. */
  show?(row: Row): ComponentChildren;
  /** Makes it a link, to this address. */
  to?(row: Row): Changes;
  /** Hears that the link is pointed at. */
  onPoint?(row: Row): void;
  /** A number is aligned right and sorted largest first. Prose takes the spare width. */
  kind?: "number" | "prose";
  /** Only in the saved file. */
  hidden?: boolean;
}

const CHARACTERS_AROUND = 24;

/** `format` is a number of decimals, or a function. */
export function numberColumn<Row>(
  name: string,
  value: (row: Row) => number | null | undefined,
  format: number | ((value: number) => string) = 2,
): Column<Row> {
  const show = (row: Row): string => {
    const number = value(row);
    if (typeof format === "number") return fixed(number, format);
    return number === null || number === undefined ? "–" : format(number);
  };
  return { name, value, show, kind: "number" };
}

export const withInterval = (estimate: Estimate, decimals = 2, format: typeof signed = fixed): VNode => (
  <>
    {estimate.value === null ? "–" : format(estimate.value, decimals)} <small>{interval(estimate, decimals)}</small>
  </>
);

export const inFull = (estimate: Estimate): VNode => withInterval(estimate, 3);

/** A figure shown with its interval, whose ends get columns of their own in the saved file. */
export function estimateColumns<Row>(
  name: string,
  of: (row: Row) => Estimate | undefined,
  show: (estimate: Estimate) => VNode = withInterval,
): Column<Row>[] {
  const shown = (estimate?: Estimate): ComponentChildren => (estimate ? show(estimate) : "–");
  return [
    { name, kind: "number", value: (row) => of(row)?.value, show: (row) => shown(of(row)) },
    { name: `${name} low`, value: (row) => of(row)?.low, hidden: true },
    { name: `${name} high`, value: (row) => of(row)?.high, hidden: true },
  ];
}

/** Users' text, of which the table shows at most so many characters. The saved file has it whole. */
export function proseColumn<Row>(name: string, value: (row: Row) => string, most: number): Column<Row> {
  return { name, value, show: (row) => <span dir="auto">{clipped(value(row), most)}</span>, kind: "prose" };
}

export const ID: Column<Named> = { name: "Id", value: ({ label }) => label, show: ({ label }) => shortId(label) };

export function systemColumn(all: readonly Named[]): Column<Named> {
  return { name: "System", value: ({ system }) => system, hidden: all.every(({ system }) => !system) };
}

export const OFFSETS: Column<Span>[] = [
  { name: "Start", value: ({ start }) => start, hidden: true },
  { name: "End", value: ({ end }) => end, hidden: true },
];

/** A word is shown among its neighbours in its summary. */
export function wordColumn<Word extends Span & { text: string }>(summaryOf: (word: Word) => string): Column<Word> {
  function show(word: Word): VNode {
    const [before, after] = textAround(summaryOf(word), word, CHARACTERS_AROUND);
    return <span class="context">{[before, <b>{word.text}</b>, after]}</span>;
  }
  return { name: "Word", value: ({ text }) => text, show, kind: "prose" };
}

/** A button on each row of a table. */
export function buttonColumn<Row>(name: string, labelOf: (row: Row) => string, run: (row: Row) => void): Column<Row> {
  const show = (row: Row): VNode => (
    <Button label={`${name} ${labelOf(row)}`} run={() => run(row)}>
      {name}
    </Button>
  );
  return { name, value: () => undefined, show };
}

/** A heading and the rows, for a CSV file. */
export function cellsOf<Row>(rows: readonly Row[], columns: readonly Column<NoInfer<Row>>[]): Cell[][] {
  return [columns.map(({ name }) => name), ...rows.map((row) => columns.map(({ value }) => value(row)))];
}
