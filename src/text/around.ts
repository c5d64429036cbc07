import type { Span } from "./span.ts";

/** Up to `reach` characters on each side of a span, in whole words. */
export function textAround(text: string, { start, end }: Span, reach: number): [before: string, after: string] {
  const [before, after] = [text.slice(Math.max(0, start - reach), start), text.slice(end, end + reach)];
  return [
    start > reach ? before.replace(/^\S*\s*/, "…") : before,
    end + reach < text.length ? after.replace(/\s*\S*$/, "…") : after,
  ];
}
