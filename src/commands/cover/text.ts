// A summary's coverage for a person at a terminal, the omitted facts first.
import { type Coverage, type Fact, lengthOf, omittedOf, PRESENT } from "../../coverage/coverage.ts";
import { riskText } from "../../grounding/grounding.ts";
import { byWhom } from "../../judging/overrule.ts";
import { clipped, paint, trimmed } from "../../terminal/format.ts";

const LINE_WIDTH = 300;

export const KEY =
  `Each fact has its presence, and is omitted below ${PRESENT}. Coverage is their mean, by the weights (×) if they differ.\n` +
  "A longer summary covers more, so compare summaries of like length.";

export function formatCoverage(result: Coverage & { summary?: string }, label: string): string {
  const { summary = "", coverage, factsFrom, facts } = result;
  const quoted = (text: string): string => clipped(trimmed(text), LINE_WIDTH);
  const isWeighted = facts.some(({ weight }) => weight !== facts[0].weight);
  const decimals = facts.every(({ weight }) => Number.isInteger(weight)) ? 0 : 1;
  const cited = [...new Map(facts.flatMap(({ evidence }) => evidence.map((span) => [span.start, span]))).values()];
  cited.sort((a, b) => a.start - b.start);

  function lineOf(fact: Fact): string {
    const { text, weight, presence, evidence } = fact;
    const numbers = evidence.map(({ start }) => ` [${cited.findIndex((span) => span.start === start) + 1}]`);
    const times = isWeighted ? ` ${`×${weight.toFixed(decimals)}`.padEnd(2 + 3 * decimals)}` : "";
    return `  ${riskText(presence)}${times}  ${quoted(text)}${numbers.join("")}${byWhom(fact)}`;
  }
  const section = (title: string, lines: string[]): string[] => (lines.length > 0 ? [title, ...lines] : []);
  const held = facts.filter(({ presence }) => presence >= PRESENT);
  const quotes = cited.map(({ start, end }, i) => `  [${i + 1}] ${quoted(summary.slice(start, end))}`);
  const words = lengthOf(summary);
  return [
    `${paint("bold", trimmed(label))}: coverage ${coverage.toFixed(2)} in ${words} ${words === 1 ? "word" : "words"}, ` +
      `${held.length} of ${facts.length} facts from the ${factsFrom}`,
    ...section(paint("red", "Omitted"), omittedOf(facts).map(lineOf)),
    ...section("Covered", held.map(lineOf)),
    ...section("In the summary", quotes),
    "",
  ].join("\n");
}
