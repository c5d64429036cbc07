// Divides a summary into lines to show: one for each claim, and one for each stretch between them that was not checked.
import { type Span, trimSpan } from "../../../text/span.ts";

export interface ClaimLine extends Span {
  /** Its index among the claims. */
  claim?: number;
}

/** A claim takes along what shares its line, such as a bullet before it or a citation after. No text is left out. */
export function claimLines(summary: string, claims: readonly Span[]): ClaimLine[] {
  const lines: ClaimLine[] = [];
  for (let i = 0; i <= claims.length; i++) {
    const [from, to] = [claims[i - 1]?.end ?? 0, claims[i]?.start ?? summary.length];
    const gap = summary.slice(from, to);
    const [isFirst, isLast] = [i === 0, i === claims.length];
    const lead = isLast ? "" : (isFirst || gap.includes("\n") ? /[^\n]*$/ : /\S*$/).exec(gap)?.[0];
    const start = to - (lead ?? "").length;
    const tail = isFirst ? "" : summary.slice(from, start).split("\n", 1)[0];
    if (!isFirst) lines[lines.length - 1].end = from + tail.trimEnd().length;
    const between = trimSpan(summary, { start: from + tail.length, end: start });
    if (between.start < between.end) lines.push(between);
    if (!isLast) lines.push({ start, end: claims[i].end, claim: i });
  }
  return lines;
}
