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
  return RULES.reduce((changed, [pattern, replacement]) => replaced(changed, pattern, replacement), stretchOf(text));
}

/** A stretch of a text as it is. Its origins index the whole text. */
export function stretchOf(text: string, { start, end }: Span = { start: 0, end: text.length }): Rewritten {
  return { text: text.slice(start, end), origins: Array.from({ length: end - start }, (_, i) => start + i) };
}

export function replaced({ text, origins }: Rewritten, pattern: RegExp, replacement: string): Rewritten {
  const kept: number[] = [];
  let from = 0;
  for (const { 0: match, index } of text.matchAll(pattern)) {
    while (from < index) kept.push(origins[from++]);
    kept.push(...Array(replacement.length).fill(origins[index]));
    from = index + match.length;
  }
  return { text: text.replace(pattern, replacement), origins: kept.concat(origins.slice(from)) };
}

/** The place in the given text of a stretch of the changed one, which must not be empty. */
export function originalSpan({ origins }: Rewritten, { start, end }: Span): Span {
  return { start: origins[start], end: origins[end - 1] + 1 };
}

/** A stretch of a text on one line, tidied. Its origins index the whole text. */
export function tidyLine(text: string, span?: Span): Rewritten {
  const line = replaced(replaced(stretchOf(text, span), /\s+/g, " "), /^ | $|[\u00ad\u200b\ufeff]/g, "");
  const { text: tidied, origins } = tidy(line.text);
  return { text: tidied, origins: origins.map((i) => line.origins[i]) };
}

export function sliced({ text, origins }: Rewritten, start: number, end?: number): Rewritten {
  return { text: text.slice(start, end), origins: origins.slice(start, end) };
}

/** Plain strings among the parts came from nowhere, which an origin of -1 marks. */
export const joined = (...parts: (Rewritten | string)[]): Rewritten => joinedAll(parts);

export function joinedAll(parts: readonly (Rewritten | string)[]): Rewritten {
  return {
    text: parts.map((part) => (typeof part === "string" ? part : part.text)).join(""),
    origins: parts.flatMap((part) => (typeof part === "string" ? Array(part.length).fill(-1) : part.origins)),
  };
}
