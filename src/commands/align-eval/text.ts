import type { AlignmentEvaluation } from "../../align/alignment.ts";
import type { Estimate } from "../../stats/estimate.ts";
import { formatNumber, formatTable } from "../../terminal/format.ts";

export function formatEvaluation(result: AlignmentEvaluation): string {
  const { records, recordsWithGold, words, differentWords, methods, nullSteps } = result;
  const rows = Object.entries(methods).map(([method, measures]) => [
    method,
    withInterval(measures.byPosition),
    ...[measures.byType, measures.differentWords, measures.errorRate, measures.repeatedLinks].map(({ value }) =>
      percent(value),
    ),
    formatNumber(measures.spread.value, 1),
  ]);
  const header = ["method", "by position", "by type", "different", "AER", "repeated", "spread"];
  const lines = [
    formatTable([header, ...rows]),
    "",
    `${words} words with a gold link in ${records} records, ${differentWords} of them linked to a different word.`,
    "Figures are percentages, with 95% intervals, but spread is the number of words that share a row's weight.",
  ];
  if (recordsWithGold < records) {
    lines.push(
      `${records - recordsWithGold} records have no "alignment". Their gold is the words that occur once in the source, ` +
        "which string matching gets right by construction.",
    );
  }
  if (nullSteps) {
    const { onDeleted, chance, deletedCovered } = nullSteps;
    lines.push(
      `Null steps pick a deleted word ${withInterval(onDeleted)}% of the time, against ${percent(chance.value)}% by ` +
        `chance, and reach ${percent(deletedCovered.value)}% of the deleted words.`,
    );
  }
  return lines.join("\n");
}

function percent(share: number | null): string {
  return formatNumber(share === null ? null : 100 * share, 1);
}

function withInterval({ value, low, high }: Estimate): string {
  return value === null ? "n/a" : `${percent(value)} [${percent(low)}, ${percent(high)}]`;
}
