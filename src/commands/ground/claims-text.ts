// A checked summary for a person at a terminal. Colour only repeats what the brackets say.
import { type CheckedSummary, type Claim, DOUBTFUL, type GroundedWord } from "../../grounding/grounding.ts";
import { printable } from "../../terminal/output.ts";
import { clipped, oneLine, paint } from "../../terminal/styled-text.ts";

const QUOTE_WIDTH = 300;

export const CLAIMS_KEY = `A claim fails above a risk of ${DOUBTFUL}. [Brackets] mark its doubtful words.`;

export function formatChecked({ source, summary, risk, claims, words }: CheckedSummary, label: string): string {
  const failed = claims.filter(({ verdict }) => verdict !== "supported");
  const riskiest = claims.reduce((worst, claim) => (claim.risk > worst.risk ? claim : worst));
  // Several claims near the threshold can fail a summary between them.
  const shown = failed.length === 0 && risk > DOUBTFUL ? [riskiest] : failed;
  const whole = bracketed(summary, words, { start: 0, end: summary.length });

  function formatClaim(claim: Claim): string {
    const own = words.filter(({ start, end }) => start < claim.end && claim.start < end);
    const { reason } = own.reduce((worst, word) => (word.risk > worst.risk ? word : worst));
    const quotes = claim.evidence.map(({ start, end }) => clipped(oneLine(source.slice(start, end)), QUOTE_WIDTH));
    return [
      `${paint("bold", claim.verdict)}, risk ${claim.risk.toFixed(2)}: ${reason}`,
      `  claim:  ${bracketed(summary, own, claim).replace(/\s+/g, " ")}`,
      ...(quotes.length > 0 ? quotes : ["nothing resembles it"]).map((quote) => `  source: ${quote}`),
    ].join("\n");
  }
  const accepted = claims.filter(({ risk, checker }) => checker && checker.risk > DOUBTFUL && risk === 0).length;
  const heading = `${paint("bold", oneLine(label).trim())}: risk ${risk.toFixed(2)}, ${claims.length - failed.length} of ${claims.length} claims supported${accepted > 0 ? `, ${accepted} against the checker` : ""}`;
  return `${[heading, whole.trim(), ...shown.map(formatClaim)].join("\n\n")}\n`;
}

/** A stretch of the summary, safe to print, with each run of flagged words on a line in brackets. */
function bracketed(
  summary: string,
  words: readonly GroundedWord[],
  { start, end }: Pick<Claim, "start" | "end">,
): string {
  const runs: { start: number; end: number }[] = [];
  for (const word of words.filter(({ risk }) => risk > DOUBTFUL)) {
    const last = runs.at(-1);
    if (last && /^ +$/.test(summary.slice(last.end, word.start))) last.end = Math.min(end, word.end);
    else runs.push({ start: Math.max(start, word.start), end: Math.min(end, word.end) });
  }
  const marked = runs.map(
    (run, i) =>
      printable(summary.slice(runs[i - 1]?.end ?? start, run.start)) +
      paint("red", `[${printable(summary.slice(run.start, run.end))}]`),
  );
  return marked.join("") + printable(summary.slice(runs.at(-1)?.end ?? start, end));
}
