import type { Tokenizer } from "../checkpoint/tokenizer.ts";
import { spanAt } from "../text/span.ts";
import { type TaggedWord, UNTAGGED } from "../text/words.ts";
import type { Decision, Word } from "./explanation.ts";

/** The tag of the word that a token starts in. A token of white space goes with the word after it. */
export function posAt(words: readonly TaggedWord[], start: number): string {
  return words[spanAt(words, start)]?.pos ?? UNTAGGED;
}

export function wordsOf(
  summary: string,
  words: readonly TaggedWord[],
  decisions: readonly Decision[],
  tokenizer: Tokenizer,
): Word[] {
  if (decisions.length === 0) return [];
  return words.map(({ start, end, pos }) => {
    const holder = spanAt(decisions, start);
    // Where a vocabulary has no token for a word's opening with its space, the space alone is the first token.
    const spaced =
      holder > 0 && decisions[holder].start === start && tokenizer.spell(decisions[holder - 1].token) === " ";
    const decision = spaced ? holder - 1 : holder;
    return { text: summary.slice(start, end), start, end, pos, mode: decisions[decision].mode, decision };
  });
}
