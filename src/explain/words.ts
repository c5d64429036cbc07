import { spanAt } from "../text/span.ts";
import { type TaggedWord, UNTAGGED } from "../text/words.ts";
import type { Decision, Word } from "./explanation.ts";

/** The tag of the word that a token starts in. A token of white space goes with the word after it. */
export function posAt(words: readonly TaggedWord[], start: number): string {
  return words[spanAt(words, start)]?.pos ?? UNTAGGED;
}

export function wordsOf(summary: string, words: readonly TaggedWord[], decisions: readonly Decision[]): Word[] {
  if (decisions.length === 0) return [];
  return words.map(({ start, end, pos }) => {
    // A name or a number often begins with a token of a space alone, which says nothing of why the word was chosen.
    const decision = spanAt(decisions, start);
    return { text: summary.slice(start, end), start, end, pos, mode: decisions[decision].mode, decision };
  });
}
