// How much of a summary is copied, by the extractive fragments of Grusky, Naaman and Artzi (2018).
import { sum } from "../stats/describe.ts";

/** The share of the summary's words that lie in a fragment, and the mean length of the fragment that a word lies in. */
export function coverageAndDensity(
  summary: readonly string[],
  source: readonly string[],
): { coverage: number; density: number } {
  const [lengths, words] = [fragmentLengths(summary, source), summary.length || 1];
  return { coverage: sum(lengths) / words, density: sum(lengths.map((length) => length ** 2)) / words };
}

/** From left to right, a fragment is the longest run of the source that goes on as the summary does. */
function fragmentLengths(summary: readonly string[], source: readonly string[]): number[] {
  const lengths: number[] = [];
  for (let at = 0; at < summary.length; ) {
    let longest = 0;
    for (let from = source.indexOf(summary[at]); from >= 0; from = source.indexOf(summary[at], from + 1)) {
      let length = 1;
      while (at + length < summary.length && summary[at + length] === source[from + length]) length++;
      longest = Math.max(longest, length);
    }
    if (longest > 0) lengths.push(longest);
    at += longest || 1;
  }
  return lengths;
}
