import {
  anyProbability,
  type Comparison,
  inPercent,
  type ModeChange,
  SIDES,
} from "../../explain/comparison/comparison.ts";
import { MODES } from "../../explain/modes.ts";
import { sum } from "../../stats/describe.ts";
import type { Estimate } from "../../stats/estimate.ts";
import { formatEstimate, formatTable, intervalsNote, paragraphs } from "../../terminal/format.ts";

const percent = (share: Estimate): string => formatEstimate(inPercent(share), 1);

export function formatComparison(comparison: Comparison, top: number): string {
  const { runs, words, changes, shares, signature } = comparison;
  const named = formatTable(
    SIDES.map((side) => [side, runs[side].model, `in ${runs[side].folder}`]),
    3,
  );
  if (words === 0) return `${named}\n\nThe summaries that the runs share have no words.`;
  const shareRows = shares.map(({ mode, first, second, difference }) => [
    mode,
    ...[first, second, difference].map(percent),
  ]);
  return paragraphs([
    named,
    formatHeadline(comparison),
    formatCounts(changes),
    formatChanges(changes),
    formatTable([["% of words", "first", "second", "difference"], ...shareRows]),
    formatMoved(comparison, top),
    `Signature: ${signature}`,
  ]);
}

function formatHeadline(comparison: Comparison): string {
  const { summaries, documents, words, confidence, changed, sameFirstToken, logProbability } = comparison;
  const intervals = intervalsNote(documents, confidence);
  const alike = [`  of the ${sameFirstToken.words} with the same first token`, percent(sameFirstToken.changed)];
  const figures = [
    ["% of words that change mode", percent(changed)],
    ...(sameFirstToken.words < words ? [alike] : []),
    ["Log-probability per word, first", formatEstimate(logProbability.first, 2)],
    ["  second", formatEstimate(logProbability.second, 2)],
    ["  difference", formatEstimate(logProbability.difference, 2)],
  ];
  return `${words} words, in ${summaries} summaries of ${documents} document(s). ${intervals}\n\n${formatTable(figures)}`;
}

function formatCounts(changes: readonly ModeChange[]): string {
  const labels = [...MODES, "all"];
  const wordsIn = (row: string, column: string): number =>
    sum(
      changes
        .filter(({ from, to }) => [from, "all"].includes(row) && [to, "all"].includes(column))
        .map(({ words }) => words),
    );
  const rows = labels.map((row) => [row, ...labels.map((column) => String(wordsIn(row, column)))]);
  return formatTable([["first \\ second", ...labels], ...rows]);
}

function formatChanges(changes: readonly ModeChange[]): string {
  const rows = changes
    .filter(({ from, to, words }) => from !== to && words > 0)
    .sort((a, b) => b.words - a.words)
    .map(({ from, to, words, share, shareOfMode }) => [
      `${from} to ${to}`,
      String(words),
      percent(share),
      percent(shareOfMode),
    ]);
  return rows.length === 0 ? "" : formatTable([["Change", "words", "% of all words", "% of its first mode"], ...rows]);
}

function formatMoved({ movedMost }: Comparison, top: number): string {
  const rows = movedMost
    .slice(0, top)
    .map(({ context, label, first, second }) => [
      context,
      label,
      `${first.mode} to ${second.mode}`,
      anyProbability(first.p.full),
      anyProbability(second.p.full),
    ]);
  return rows.length === 0 ? "" : formatTable([["Changed most", "summary", "mode", "first p", "second p"], ...rows], 3);
}
