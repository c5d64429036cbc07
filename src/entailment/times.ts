// When each part of a recording or a log was said, so that a summary's timestamps can be told from its claims.
import type { Span } from "../text/span.ts";

/** A stretch of a text, and the seconds between which it was said. */
export interface Moment extends Span {
  from: number;
  to: number;
}

export const CLOCK = String.raw`\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,3})?`;
/** At the start of a line, or after no more than a speaker's name. */
const STAMP = new RegExp(String.raw`^[ *[(-]*(${CLOCK})|^\p{Lu}[^\n:]{0,40}[ [(](${CLOCK})[\])]?(?::| *$)`, "gmu");

export function secondsOf(clock: string): number {
  return clock.split(":").reduce((total, part) => total * 60 + Number.parseInt(part, 10), 0);
}

/** Each lasts until the next one's time. */
export function findMoments(text: string): Moment[] {
  const stamps = Array.from(text.matchAll(STAMP), (match) => ({
    start: match.index,
    from: secondsOf(match[1] ?? match[2]),
  }));
  return stamps.map(({ start, from }, i) => ({
    start,
    end: stamps[i + 1]?.start ?? text.length,
    from,
    to: Math.max(from, (stamps[i + 1]?.from ?? 0) - 1),
  }));
}
