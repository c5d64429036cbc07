/** A stretch of a string, indexed as JavaScript does: `text.slice(start, end)`. */
export interface Span {
  start: number;
  end: number;
}

/** The span without the white space at its ends. A blank span comes back empty. */
export function trimSpan(text: string, { start, end }: Span): Span {
  const content = text.slice(start, end);
  const first = end - content.trimStart().length;
  return { start: first, end: first + content.trim().length };
}

/** The index of the span that holds a position, or else of the next one, or else of the last. Spans are in order. */
export function spanAt(spans: readonly Span[], position: number): number {
  let low = 0;
  let high = spans.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].end > position) high = middle;
    else low = middle + 1;
  }
  return high;
}

/** Each match of a global pattern. */
export function spansOf(text: string, pattern: RegExp): Span[] {
  return Array.from(text.matchAll(pattern), ({ 0: match, index }) => ({ start: index, end: index + match.length }));
}
