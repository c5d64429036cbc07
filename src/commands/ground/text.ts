// A grounding for a person at a terminal: by its claims, or by its words. Colour only repeats what the brackets say.
import { readSubtitles } from "../../entailment/subtitles.ts";
import {
  type CheckedSummary,
  type Claim,
  DOUBTFUL,
  type GroundedWord,
  type Grounding,
  isNewNumber,
  riskText,
} from "../../grounding/grounding.ts";
import { clipped, formatTable, paint, paragraphs, trimmed } from "../../terminal/format.ts";
import { printable } from "../../terminal/output.ts";
import type { Span } from "../../text/span.ts";

const QUOTE_WIDTH = { claims: 300, words: 200 };
const WORDS_SHOWN = 8;

export const CLAIMS_KEY = `A claim fails above a risk of ${DOUBTFUL}. [Brackets] mark its doubtful words, and ‹angles› what was not checked.`;

export function formatChecked(
  { source, summary, risk, claims, words, skipped }: CheckedSummary,
  label: string,
): string {
  const failed = claims.filter(({ verdict }) => verdict !== "supported");
  const setAside = skipped.filter(({ kind }) => kind !== "markup");
  const whole = bracketed(summary, words, { start: 0, end: summary.length }, setAside);

  function formatClaim(claim: Claim): string {
    const own = words.filter(({ start, end }) => start < claim.end && claim.start < end);
    const { reason } = own.reduce((worst, word) => (word.risk > worst.risk ? word : worst));
    const quotes = claim.evidence.map(({ start, end }) => quoted(source.slice(start, end)));
    return [
      `${paint("bold", claim.verdict)}, risk ${riskText(claim.risk)}: ${reason}`,
      `  claim:  ${bracketed(summary, own, claim).replace(/\s+/g, " ")}`,
      ...(quotes.length > 0 ? quotes : ["nothing resembles it"]).map((quote) => `  source: ${quote}`),
    ].join("\n");
  }
  const accepted = claims.filter(({ risk, checker }) => checker && checker.risk > DOUBTFUL && risk === 0).length;
  const heading = `${paint("bold", trimmed(label))}: risk ${riskText(risk)}, ${claims.length - failed.length} of ${claims.length} claims supported${accepted > 0 ? `, ${accepted} against the checker` : ""}`;
  return `${[heading, whole.trim(), ...failed.map(formatClaim)].join("\n\n")}\n`;
}

/** Without the timings and the voice tags of the cues that a sentence runs over. */
function quoted(sentence: string): string {
  const speech = readSubtitles(sentence)?.speech.text ?? sentence;
  const untagged = speech
    .trim()
    .replace(/^<v\S* ([^>]+)>/, "$1: ")
    .replace(/<v[ .][^>]+>|<\/v>/g, "");
  return clipped(trimmed(untagged), QUOTE_WIDTH.claims);
}

/** A stretch of the summary, safe to print, with each run of flagged words on a line in brackets. */
function bracketed(summary: string, words: readonly GroundedWord[], stretch: Span, setAside: Span[] = []): string {
  const marks = [
    ...words.filter(({ risk }) => risk > DOUBTFUL).map(({ start, end }) => ({ start, end, isFlagged: true })),
    ...setAside.map(({ start, end }) => ({ start, end, isFlagged: false })),
  ].sort((a, b) => a.start - b.start);
  const runs: typeof marks = [];
  for (const mark of marks) {
    const last = runs.at(-1);
    const [start, end] = [Math.max(last?.end ?? stretch.start, mark.start), Math.min(stretch.end, mark.end)];
    if (end <= start) continue;
    if (last?.isFlagged === mark.isFlagged && /^ *$/.test(summary.slice(last.end, start))) last.end = end;
    else runs.push({ ...mark, start, end });
  }
  const marked = runs.map(({ start, end, isFlagged }, i) => {
    const own = printable(summary.slice(start, end));
    const before = printable(summary.slice(runs[i - 1]?.end ?? stretch.start, start));
    return before + (isFlagged ? paint("red", `[${own}]`) : paint("dim", `‹${own}›`));
  });
  return marked.join("") + printable(summary.slice(runs.at(-1)?.end ?? stretch.start, stretch.end));
}

export const KEY = [
  `[Brackets] mark words with a risk of ${DOUBTFUL} or more. A summary's risk is the mean in its riskiest sentence.`,
  `The table has its ${WORDS_SHOWN} riskiest words, and any number that the source lacks. ~ marks a related word.`,
].join("\n");

export function formatGrounding({ source, risk, words }: Grounding, label: string): string {
  const riskiest = new Set(words.toSorted((a, b) => b.risk - a.risk).slice(0, WORDS_SHOWN));
  const shown = words.filter((word) => riskiest.has(word) || isNewNumber(word));
  const sentences = shown.flatMap(({ evidence }) => evidence?.sentence ?? []);
  const cited = [...new Map(sentences.map((span) => [span.start, span])).values()];
  const rows = shown.map(({ text, risk, evidence, reason }) => {
    const number = evidence && `[${cited.findIndex(({ start }) => start === evidence.sentence.start) + 1}]`;
    const word = evidence && evidence.kind !== "sentence" ? source.slice(evidence.start, evidence.end) : "";
    const mark = evidence?.kind === "related" ? "~" : "";
    return [trimmed(text), riskText(risk), trimmed(`${number ?? "none"} ${mark}${word}`), reason];
  });
  const quotes = cited.map(({ start, end }, i) => `[${i + 1}] ${trimmed(source.slice(start, end))}`);
  return `${paragraphs([
    `${paint("bold", trimmed(label))}: risk ${riskText(risk)}`,
    bracketedWords(words),
    formatTable([["Word", "Risk", "Evidence", "Reason"], ...rows], 4),
    quotes.map((quote) => clipped(quote, QUOTE_WIDTH.words)).join("\n"),
  ])}\n`;
}

function bracketedWords(words: readonly GroundedWord[]): string {
  const isDoubtful = (i: number): boolean => words[i]?.risk >= DOUBTFUL;
  return words
    .map(({ text }, i) =>
      isDoubtful(i)
        ? paint("red", `${isDoubtful(i - 1) ? "" : "["}${trimmed(text)}${isDoubtful(i + 1) ? "" : "]"}`)
        : trimmed(text),
    )
    .join(" ");
}
