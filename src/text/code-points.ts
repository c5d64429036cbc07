// JavaScript counts a character beyond U+FFFF, such as an emoji, as two. Python, R and most others count it as one.

const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

export type Convert = (offset: number) => number;

/** For offsets into this text. One that falls between the halves of a character goes to its end. */
export function toCodePoints(text: string): Convert {
  const pairEnds = Array.from(text.matchAll(PAIR), ({ index }) => index + 2);
  return (offset) => offset - countUpTo(pairEnds, offset);
}

export function toUtf16(text: string): Convert {
  const pairEnds = Array.from(text.matchAll(PAIR), ({ index }, before) => index - before + 1);
  return (offset) => offset + countUpTo(pairEnds, offset);
}

function countUpTo(sorted: readonly number[], most: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= most) low = middle + 1;
    else high = middle;
  }
  return low;
}
