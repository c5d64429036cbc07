// Keeps the words whose probability changed most.
import { textAround } from "../../text/around.ts";
import type { Span } from "../../text/span.ts";
import type { ComparedSummary, MovedWord } from "./comparison.ts";

export const MOST_MOVED = 200;
const CHARACTERS_AROUND = 30;

/** Adds a summary's words to a list that stays sorted and short. Joined words enter once, and punctuation never. */
export function keepMoved(moved: MovedWord[], { summary, words }: ComparedSummary, label: string): void {
  let listedUpTo = 0;
  for (const word of words) {
    if (word.pos === "PUNCT" || word.start < listedUpTo) continue;
    const span = word.joined ?? word;
    listedUpTo = span.end;
    const size = Math.abs(word.logRatio);
    if (size <= Math.abs(moved[MOST_MOVED - 1]?.logRatio ?? 0)) continue;
    const place = moved.findLastIndex(({ logRatio }) => Math.abs(logRatio) >= size) + 1;
    moved.splice(place, 0, { label, context: contextOf(summary, span), ...word });
    moved.splice(MOST_MOVED);
  }
}

function contextOf(summary: string, span: Span): string {
  const [before, after] = textAround(summary, span, CHARACTERS_AROUND);
  return `${before}[${summary.slice(span.start, span.end)}]${after}`.replace(/\s+/g, " ");
}
