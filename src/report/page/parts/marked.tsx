import type { ComponentChildren } from "preact";
import type { Span } from "../../../text/span.ts";

export interface Mark extends Span {
  wrap(content: ComponentChildren): ComponentChildren;
}

/** A stretch of a text with marks on it. Each layer lies inside those before it, and in one the first mark wins. */
export function marked(text: string, { start, end }: Span, [layer, ...inner]: (readonly Mark[])[]): ComponentChildren {
  if (!layer) return text.slice(start, end);
  const pieces: ComponentChildren[] = [];
  let at = start;
  for (const mark of layer.toSorted((a, b) => a.start - b.start)) {
    const own = { start: Math.max(at, mark.start), end: Math.min(end, mark.end) };
    if (own.start >= own.end) continue;
    pieces.push(marked(text, { start: at, end: own.start }, inner), mark.wrap(marked(text, own, inner)));
    at = own.end;
  }
  return [...pieces, marked(text, { start: at, end }, inner)];
}
