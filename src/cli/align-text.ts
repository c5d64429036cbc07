// Alignments as text.
import type { Alignment, Matrix } from "../align/alignment.ts";
import { oneLine } from "./styled-text.ts";
import { formatTable } from "./table.ts";
import { printable } from "./terminal.ts";

const SHADES = "·░▒▓█";
const CONTEXT_WORDS = 3;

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
  const rows = summaryWords.map(({ text }, j) => {
    const link = links.find(({ summary }) => summary === j);
    if (!link) return [text, "", "", "(no link)"];
    const { source: i, score } = link;
    const place = `${spell(i - CONTEXT_WORDS, i)} [${sourceWords[i].text}] ${spell(i + 1, i + 1 + CONTEXT_WORDS)}`;
    return [text, score.toFixed(2), `#${i}`, place.trim()];
  });
  const leftOut = omitted.map((i, k) => `${k > 0 && omitted[k - 1] < i - 1 ? "… " : ""}${sourceWords[i].text}`);
  const matrix = matrices?.[method];
  const parts = [
    `${oneLine(label)} (${method})`,
    formatTable([[aligned, "score", "word", "in the source"], ...rows], 4),
    `Left out (${omitted.length} of ${sourceWords.length - unreadWords} words): ${leftOut.join(" ") || "nothing"}`,
    ...(unreadWords > 0 ? [`Not read, since the source was cut: its last ${unreadWords} word(s).`] : []),
    ...(matrix ? [formatMatrix(matrix)] : []),
  ];
  return printable(`${parts.join("\n")}\n`);
}

/** A heat map with a character for each source word, and each row's pick after it. */
function formatMatrix({ columns, rows }: Matrix): string {
  const ruler = columns
    .map((_, i) => (i % 10 === 0 ? String(i).padEnd(10) : ""))
    .join("")
    .trimEnd();
  const shade = (weight: number): string => SHADES[Math.round(Math.sqrt(weight) * (SHADES.length - 1))];
  const lines = rows.map(({ label, weights, pick }) => [label, weights.map(shade).join(""), columns[pick ?? -1] ?? ""]);
  return formatTable([["", ruler], ...lines], 3);
}
