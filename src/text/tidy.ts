// Labelled summaries are mostly tokenized ("did n't , he said ."), and users' are not. Both are brought to one spelling.
import type { Span } from "./span.ts";

/** A changed text that knows where each of its characters came from. */
export interface Rewritten {
  text: string;
  /** For each position in `text`, a position in the text as it was given. */
  origins: number[];
}

const RULES: [RegExp, string][] = [
  [/[‘’]/g, "'"],
  [/[“”]/g, '"'],
  [/-lrb-/gi, "("],
  [/-rrb-/gi, ")"],
  [/`` ?| ?''/g, '"'],
  [/` ?/g, "'"],
  [/(?<! ) +(?=[.,;:!?%)](?!\d)|'(?!\S))/g, ""],
  [/(?<! ) +(?=(?:'(?:s|re|ve|ll|d|m)|n't)(?![\p{L}\p{N}]))/giu, ""],
  [/(?<=\() +|(?<=[$£€]) +(?=\d)/g, ""],
];

/** The text with plain quotation marks, and without the spaces that a tokenizer puts around punctuation. */
export function tidy(text: string): Rewritten {
  const given = { text, origins: Array.from({ length: text.length }, (_, i) => i) };
  return RULES.reduce((changed, [pattern, replacement]) => replaced(changed, pattern, replacement), given);
}

export function replaced({ text, origins }: Rewritten, pattern: RegExp, replacement: string): Rewritten {
  const kept: number[][] = [];
  let from = 0;
  for (const { 0: match, index } of text.matchAll(pattern)) {
    kept.push(origins.slice(from, index), Array(replacement.length).fill(origins[index]));
    from = index + match.length;
  }
  return { text: text.replace(pattern, replacement), origins: [...kept, origins.slice(from)].flat() };
}

/** The place in the given text of a stretch of the changed one, which must not be empty. */
export function originalSpan({ origins }: Rewritten, { start, end }: Span): Span {
  return { start: origins[start], end: origins[end - 1] + 1 };
}
