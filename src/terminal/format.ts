// Users' text, figures and tables as a terminal shows them.
import { styleText } from "node:util";
import stringWidth from "fast-string-width";
import { findLabel, type InputRecord } from "../records/record.ts";
import { toDecimals } from "../stats/decimals.ts";
import type { Estimate } from "../stats/estimate.ts";
import { printable } from "./output.ts";

export type Style = Parameters<typeof styleText>[0];

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ");
}

export const trimmed = (text: string): string => oneLine(text).trim();

/** The columns that a terminal gives a text: none to a mark, and two to an emoji or an East Asian letter. */
export function displayWidth(text: string): number {
  return stringWidth(text.normalize());
}

export function clipped(line: string, width: number): string {
  const characters = [...line];
  return characters.length > width ? `${characters.slice(0, width - 1).join("")}…` : line;
}

/** Node leaves the text plain if stdout takes no colour, minding NO_COLOR and FORCE_COLOR. */
export function paint(style: Style, text: string): string {
  return styleText(style, text, { stream: process.stdout });
}

export function formatNumber(value: number | null, decimals: number): string {
  return value === null ? "n/a" : toDecimals(value, decimals);
}

export function formatEstimate({ value, low, high }: Estimate, decimals: number): string {
  const interval = low === null ? "" : ` [${formatNumber(low, decimals)}, ${formatNumber(high, decimals)}]`;
  return formatNumber(value, decimals) + interval;
}

export function formatP(p: number | null): string {
  return p !== null && p < 0.001 ? "<0.001" : formatNumber(p, 3);
}

export function formatPercent(share: number): string {
  return `${Number((100 * share).toFixed(6))}%`;
}

/** Lines up cells of plain text, which may be a user's: the first `textColumns` to the left, the rest to the right. */
export function formatTable(rows: readonly (readonly string[])[], textColumns = 1): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replaceAll("\n", " ")));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, displayWidth(cell));
  }
  function pad(cell: string, column: number): string {
    const spaces = " ".repeat(widths[column] - displayWidth(cell));
    return column < textColumns ? cell + spaces : spaces + cell;
  }
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

export function formatWeights({ intercept, weights }: { intercept: number; weights: Record<string, number> }): string {
  const terms = [...Object.entries(weights), ["(intercept)", intercept] as const];
  return formatTable([["feature", "weight"], ...terms.map(([name, weight]) => [name, weight.toPrecision(4)])]);
}

/** The parts that there are, with a blank line between them. */
export const paragraphs = (parts: readonly (string | false | undefined)[]): string =>
  parts.filter(Boolean).join("\n\n");

/** For figures whose intervals come from resampling this many documents. */
export const intervalsNote = (documents: number, confidence: number): string =>
  documents > 1
    ? `Intervals are ${formatPercent(confidence)}, from resampling documents.`
    : "Intervals need several documents.";

/** What results come to for each system, after the last of them. `countsOf` gives what one adds to each column. */
export function totalsOf<Result extends object>(
  countsOf: (result: Result) => Record<string, number>,
): { add(result: Result): void; format(): string } {
  const bySystem = new Map<string, Record<string, number>>();
  return {
    add(result) {
      const system = findLabel(result as InputRecord, "system") ?? "all";
      const totals = bySystem.get(system) ?? {};
      for (const [name, count] of Object.entries({ summaries: 1, ...countsOf(result) })) {
        totals[name] = (totals[name] ?? 0) + count;
      }
      bySystem.set(system, totals);
    },
    format() {
      const [first] = bySystem.values();
      const rows = [...bySystem].map(([system, totals]) => [system, ...Object.values(totals).map(String)]);
      return formatTable([["Totals", ...Object.keys(first)], ...rows]);
    },
  };
}
