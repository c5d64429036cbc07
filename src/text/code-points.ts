// JavaScript counts a character beyond U+FFFF, such as an emoji, as two. Python, R and most others count it as one.
import { type Span, spanAt, spansOf } from "./span.ts";

const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

/** Each such character, and then the text's end. So `spanAt` counts the characters that end at or before an offset. */
const pairsIn = (text: string): Span[] => [...spansOf(text, PAIR), { start: text.length, end: Infinity }];

export type Convert = (offset: number) => number;

/** For offsets into this text. One that falls between the halves of a character goes to its end. */
export function toCodePoints(text: string): Convert {
  const pairs = pairsIn(text);
  return (offset) => offset - spanAt(pairs, offset);
}

export function toUtf16(text: string): Convert {
  const pairs = pairsIn(text).map(({ start, end }, before) => ({ start: start - before, end: end - before - 1 }));
  return (offset) => offset + spanAt(pairs, offset);
}
