import { option } from "../../errors.ts";
import type { Estimate } from "../../stats/estimate.ts";
import { formatEstimate, formatP, formatTable, oneLine } from "../../terminal/format.ts";
import type { Ranking } from "./correlate.ts";

const BAR_WIDTH = 31;

export function caveatOn(level: string, interval: string): string | undefined {
  if (level !== "summary" || interval !== "fisher") return undefined;
  return `At the summary level, Fisher's intervals ignore the number of topics, and are too wide. Use ${option("interval", "bootstrap")}, which resamples the topics.`;
}

export function formatRanking(
  { human, level, coefficient, size, baseline, metrics }: Ranking,
  interval: string,
): string {
  const from = metrics.some(({ value, low }) => Math.min(value ?? 0, low ?? 0) < 0) ? -1 : 0;
  const axis = `${String(from).padEnd(BAR_WIDTH - 1)}1`;
  const rows = metrics.map((each) => [
    each.metric,
    errorBar(each, from),
    formatEstimate(each, 3),
    each.metric === baseline ? "baseline" : formatP(each.p),
  ]);
  const title = `${human}, ${level} level (${size} ${level === "global" ? "summaries" : "systems"})`;
  const table = formatTable([["metric", axis, coefficient, "p"], ...rows], 2);
  return [oneLine(title), table, caveatOn(level, interval)].filter(Boolean).join("\n");
}

/** Draws an estimate on an axis that ends at 1. */
function errorBar({ value, low, high }: Estimate, from: number): string {
  if (value === null) return "";
  const column = (point: number): number => Math.round(((point - from) / (1 - from)) * (BAR_WIDTH - 1));
  const cells = Array.from({ length: BAR_WIDTH }, (_, i): string => (i === column(0) ? "|" : " "));
  if (low !== null && high !== null) cells.fill("─", column(low), column(high) + 1);
  cells[column(value)] = "●";
  return cells.join("");
}
