// Alignments as text.

import { type Alignment, type Matrix, picksOf } from "../../align/alignment.ts";
import { option } from "../../errors.ts";
import { groupBy } from "../../stats/describe.ts";
import { formatTable, oneLine } from "../../terminal/format.ts";
import { printable } from "../../terminal/output.ts";

const SHADES = "·░▒▓█";
const CONTEXT_WORDS = 3;
const MOST_LEFT_OUT = 1000;

/** A record with no links still gets a line, so that the output lines up with the input. */
export function formatPharaoh({ links }: Alignment): string {
  return links.map(({ source, summary }) => `${source}-${summary}`).join(" ") || " ";
}

export function formatAlignment(alignment: Alignment, label: string): string {
  const { method, aligned, sourceWords, summaryWords, links, omitted, unreadWords = 0, matrices } = alignment;
  const spell = (from: number, to: number): string =>
    sourceWords
      .slice(Math.max(0, from), to)
      .map(({ text }) => text)
      .join(" ");
  const linksOf = groupBy(links, ({ summary }) => summary);
  const rows = summaryWords.flatMap(
    ({ text }, j) =>
      linksOf.get(j)?.map(({ source: i, score }, k) => {
        const place = `${spell(i - CONTEXT_WORDS, i)} [${sourceWords[i].text}] ${spell(i + 1, i + 1 + CONTEXT_WORDS)}`;
        return [k === 0 ? text : "", score.toFixed(2), `#${i}`, place.trim()];
      }) ?? [[text, "", "", "(no link)"]],
  );
  const leftOut = omitted.map((i, k) => `${k > 0 && omitted[k - 1] < i - 1 ? "… " : ""}${sourceWords[i].text}`);
  const listed =
    omitted.length > MOST_LEFT_OUT ? `too many to show. Use ${option("json")}.` : leftOut.join(" ") || "nothing";
  const matrix = matrices?.[method];
  const parts = [
    `${oneLine(label)} (${method})`,
    formatTable([[aligned, "score", "word", "in the source"], ...rows], 4),
    `Left out (${omitted.length} of ${sourceWords.length - unreadWords} words): ${listed}`,
    ...(unreadWords > 0 ? [`Not read, since the source was cut: its last ${unreadWords} word(s).`] : []),
    ...(matrix ? [formatMatrix(matrix)] : []),
  ];
  return printable(`${parts.join("\n")}\n`);
}

/** A heat map with a character for each source word, and each row's picks after it. */
function formatMatrix({ columns, rows }: Matrix): string {
  const ruler = columns
    .map((_, i) => (i % 10 === 0 ? String(i).padEnd(10) : ""))
    .join("")
    .trimEnd();
  const shade = (weight: number): string => SHADES[Math.round(Math.sqrt(weight) * (SHADES.length - 1))];
  const lines = rows.map((row) => [
    row.label,
    row.weights.map(shade).join(""),
    picksOf(row)
      .map((i) => columns[i])
      .join(" "),
  ]);
  return formatTable([["", ruler], ...lines], 3);
}
