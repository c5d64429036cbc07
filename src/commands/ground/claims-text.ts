// A checked summary for a person at a terminal. Colour only repeats what the brackets say.
import { readSubtitles } from "../../entailment/subtitles.ts";
import { type CheckedSummary, type Claim, DOUBTFUL, type GroundedWord, riskText } from "../../grounding/grounding.ts";
import { clipped, oneLine, paint } from "../../terminal/format.ts";
import { printable } from "../../terminal/output.ts";
import type { Span } from "../../text/span.ts";

const QUOTE_WIDTH = 300;

export const CLAIMS_KEY = `A claim fails above a risk of ${DOUBTFUL}. [Brackets] mark its doubtful words, and ‹angles› what was not checked.`;

export function formatChecked(
  { source, summary, risk, claims, words, skipped }: CheckedSummary,
  label: string,
): string {
  const failed = claims.filter(({ verdict }) => verdict !== "supported");
  const riskiest = claims.reduce((worst, claim) => (claim.risk > worst.risk ? claim : worst));
  // Several claims near the threshold can fail a summary between them.
  const shown = failed.length === 0 && risk > DOUBTFUL ? [riskiest] : failed;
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
  const heading = `${paint("bold", oneLine(label).trim())}: risk ${riskText(risk)}, ${claims.length - failed.length} of ${claims.length} claims supported${accepted > 0 ? `, ${accepted} against the checker` : ""}`;
  return `${[heading, whole.trim(), ...shown.map(formatClaim)].join("\n\n")}\n`;
}

/** Without the timings and the voice tags of the cues that a sentence runs over. */
function quoted(sentence: string): string {
  const speech = readSubtitles(sentence)?.speech.text ?? sentence;
  const untagged = speech
    .trim()
    .replace(/^<v\S* ([^>]+)>/, "$1: ")
    .replace(/<v[ .][^>]+>|<\/v>/g, "");
  return clipped(oneLine(untagged).trim(), QUOTE_WIDTH);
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
