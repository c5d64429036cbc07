import { option } from "../../errors.ts";
import type { RankingRow } from "../../report/data.ts";
import type { Estimate } from "../../stats/estimate.ts";
import { formatEstimate, formatP, formatPercent, formatTable, oneLine } from "../../terminal/format.ts";
import { note } from "../../terminal/output.ts";
import { VERSION } from "../../version.ts";
import { INPUT_ARGUMENT, wholeCommand } from "../command.ts";
import { INPUT, OUTPUT } from "../common-options.ts";
import { settingsOf } from "../options.ts";
import { deliver, readWholeInput } from "../output.ts";
import { wholeResults } from "../report/content.ts";
import { correlate, OPTIONS, type Ranking } from "./correlate.ts";

export const command = wholeCommand({
  about: "rank metrics by their correlation with human scores",
  arguments: INPUT_ARGUMENT,
  options: { ...OPTIONS, ...INPUT, ...OUTPUT },
  writes: { isResult: (line) => "coefficient" in line && "metric" in line },
  report: async () => ({
    async gather(run) {
      const { items, ...counts } = await wholeResults<RankingRow>(run, ["human", "level", "coefficient", "metric"]);
      return { ...counts, views: { rankings: items } };
    },
  }),
  async run(options, input = "-") {
    const records = await readWholeInput(input, { ...options, humanColumns: options.human ?? [] });
    const rankings = correlate(records, options);

    const { levels, interval, test, confidence, resample, resamples, seed } = options;
    const draws = interval === "bootstrap" || test === "permutation" ? `|${resample}:${resamples}|seed:${seed}` : "";
    const signature = `interval:${interval}|confidence:${confidence}|test:${test}${draws}|sumscope:${VERSION}`;
    const legend = `Intervals are ${formatPercent(confidence)}. Each p is two-sided and uncorrected.`;
    const notes = levels.flatMap((level) => caveatOn(level, interval) ?? []);
    if (options.json || options.csv) for (const caveat of notes) note(caveat);
    const description = { command: "correlate", settings: settingsOf(OPTIONS, options), signature, notes };
    const results = rankings.flatMap(({ metrics, ...ranking }) => metrics.map((metric) => ({ ...ranking, ...metric })));
    const parts = [...rankings.map((each) => formatRanking(each, interval)), `${legend}\nSignature: ${signature}`];
    await deliver({ input, records, description, results }, options, parts.join("\n\n"));
  },
});

const BAR_WIDTH = 31;

function caveatOn(level: string, interval: string): string | undefined {
  if (level !== "summary" || interval !== "fisher") return undefined;
  return `At the summary level, Fisher's intervals ignore the number of topics, and are too wide. Use ${option("interval", "bootstrap")}, which resamples the topics.`;
}

function formatRanking({ human, level, coefficient, size, baseline, metrics }: Ranking, interval: string): string {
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
