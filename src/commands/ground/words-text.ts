// A grounding for a person at a terminal. Colour only repeats what the brackets say.
import { DOUBTFUL, type GroundedWord, type Grounding, isNewNumber, riskText } from "../../grounding/grounding.ts";
import { clipped, formatTable, oneLine, paint } from "../../terminal/format.ts";

const WORDS_SHOWN = 8;
const QUOTE_WIDTH = 200;

export const KEY = [
  `[Brackets] mark words with a risk of ${DOUBTFUL} or more. A summary's risk is the mean in its riskiest sentence.`,
  `The table has its ${WORDS_SHOWN} riskiest words, and any number that the source lacks. ~ marks a related word.`,
].join("\n");

const trimmed = (text: string): string => oneLine(text).trim();

export function formatGrounding({ source, risk, words }: Grounding, label: string): string {
  const riskiest = new Set(words.toSorted((a, b) => b.risk - a.risk).slice(0, WORDS_SHOWN));
  const shown = words.filter((word) => riskiest.has(word) || isNewNumber(word));
  const cited = [
    ...new Map(
      shown.flatMap(({ evidence }) => (evidence ? [[evidence.sentence.start, evidence.sentence]] : [])),
    ).values(),
  ];
  const rows = shown.map(({ text, risk, evidence, reason }) => {
    const number = evidence && `[${cited.findIndex(({ start }) => start === evidence.sentence.start) + 1}]`;
    const word = evidence && evidence.kind !== "sentence" ? source.slice(evidence.start, evidence.end) : "";
    const mark = evidence?.kind === "related" ? "~" : "";
    return [trimmed(text), riskText(risk), trimmed(`${number ?? "none"} ${mark}${word}`), reason];
  });
  return [
    `${paint("bold", trimmed(label))}: risk ${riskText(risk)}`,
    bracketed(words),
    formatTable([["Word", "Risk", "Evidence", "Reason"], ...rows], 4),
    cited
      .map(({ start, end }, i) => clipped(`[${i + 1}] ${trimmed(source.slice(start, end))}`, QUOTE_WIDTH))
      .join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n")
    .concat("\n");
}

function bracketed(words: readonly GroundedWord[]): string {
  const isDoubtful = (i: number): boolean => words[i]?.risk >= DOUBTFUL;
  return words
    .map(({ text }, i) =>
      isDoubtful(i)
        ? paint("red", `${isDoubtful(i - 1) ? "" : "["}${trimmed(text)}${isDoubtful(i + 1) ? "" : "]"}`)
        : trimmed(text),
    )
    .join(" ");
}
