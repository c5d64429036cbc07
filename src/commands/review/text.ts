// A review for a person: at a terminal, or in Markdown for a pull request.
import { isCovered, omittedOf } from "../../coverage/coverage.ts";
import { isChecked } from "../../grounding/grounding.ts";
import { slicerOf } from "../../records/offsets.ts";
import type { InputRecord } from "../../records/record.ts";
import { gapsOf, MEASURES, type Row, type Scoresheet } from "../../report/review/scoresheet.ts";
import type { Standings } from "../../report/review/standings.ts";
import * as wording from "../../report/review/wording.ts";
import { toSignedDecimals } from "../../stats/decimals.ts";
import { clipped, formatNumber, formatTable, paint, paragraphs, trimmed } from "../../terminal/format.ts";

const EXAMPLES = 3;
const LONGEST_QUOTE = 160;

/** The worst thing that was found in a summary. */
export interface Fault {
  kind: string;
  text: string;
}

export interface Layout {
  /** Sets a text of the user's so that nothing in it is obeyed. */
  quote(text: string): string;
  strong(text: string): string;
  /** The first `textColumns` are aligned left. */
  table(rows: string[][], textColumns: number): string;
}

export const TERMINAL: Layout = {
  quote: (text) => clipped(trimmed(text), LONGEST_QUOTE),
  strong: (text) => paint("bold", text),
  table: formatTable,
};

export const MARKDOWN: Layout = {
  // Escaped text would still become links and mentions on GitHub. Code does not.
  quote(text) {
    const line = TERMINAL.quote(text);
    const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map(({ length }) => length)));
    return fence.length > 1 || !line ? `${fence} ${line} ${fence}` : fence + line + fence;
  },
  strong: (text) => `**${text}**`,
  table([names, ...rows], textColumns) {
    // A backslash of the user's must not take the bar's own.
    const cell = (text: string): string => text.replaceAll("\\|", "\\ |").replaceAll("|", "\\|");
    const rule = names.map((_, i) => (i < textColumns ? "---" : "--:"));
    return [names, rule, ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
  },
};

export function faultIn(result: InputRecord): Fault | undefined {
  const failed = isChecked(result) ? result.claims.filter(({ verdict }) => verdict !== "supported") : [];
  const [claim] = failed.toSorted((a, b) => b.risk - a.risk);
  if (claim) return { kind: claim.verdict, text: slicerOf(result, result.summary ?? "")(claim.start, claim.end) };
  const [fact] = isCovered(result) ? omittedOf(result.facts) : [];
  return fact && { kind: "leaves out", text: fact.text };
}

export function formatReview(
  standings: Standings,
  sheet: Scoresheet,
  faults: Map<Row, Fault | undefined>,
  { quote, strong, table }: Layout,
): string {
  const { systems, comparisons, baseline } = standings;
  const measures = wording.measuresOf(standings);
  const verdicts = comparisons.map((each) => [
    quote(each.system),
    MEASURES[each.measure].label,
    wording.VERDICT_NAMES[each.verdict],
    each.difference === null ? "" : toSignedDecimals(each.difference, 2),
    each.interval ? `[${formatNumber(each.interval.low, 2)}, ${formatNumber(each.interval.high, 2)}]` : "",
    wording.adviceOn(each),
  ]);
  const means = systems.map(({ system, summaries, means }) => [
    quote(system),
    String(summaries),
    ...measures.map((measure) => formatNumber(means[measure] ?? null, wording.decimalsOf(measure))),
  ]);
  const examples = examplesOf(sheet, sheet.systems.indexOf(baseline))
    .flatMap((row) => {
      const fault = faults.get(row);
      const where = `${quote(sheet.systems[row.system])} on ${quote(sheet.sources[row.source])}`;
      return fault ? `- ${where}, ${fault.kind}: ${quote(fault.text)}` : [];
    })
    .slice(0, EXAMPLES);

  const isCompared = comparisons.length > 0;
  return paragraphs([
    ...wording.headlinesOf(standings, quote).map(strong),
    ...wording.lossesOf(standings, quote),
    isCompared && table([["system", "measure", "verdict", "difference", "interval", ""], ...verdicts], Infinity),
    table([["system", "summaries", ...measures.map((measure) => MEASURES[measure].label)], ...means], 1),
    examples.length > 0 && [isCompared ? `Furthest behind ${quote(baseline)}:` : "The worst:", ...examples].join("\n"),
    isCompared && [wording.INTERVALS, ...wording.hintsOn(standings)].join("\n"),
  ]);
}

/** The rows that lie furthest behind the baseline or, of a lone system, those with the least support. */
function examplesOf(sheet: Scoresheet, baseline: number): Row[] {
  if (sheet.systems.length === 1)
    return sheet.rows.toSorted((a, b) => (a.figures?.support ?? 0) - (b.figures?.support ?? 0));
  const gaps = gapsOf(sheet, baseline);
  const leadOf = ({ system, source }: Row): number => gaps[system][source].lead;
  return sheet.rows.filter((row) => leadOf(row) < 0).sort((a, b) => leadOf(a) - leadOf(b));
}
