import { printable } from "./output.ts";
import { displayWidth } from "./styled-text.ts";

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
