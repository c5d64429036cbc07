// How much of a summary is copied, by the extractive fragments of Grusky, Naaman and Artzi (2018).

/** A run of words that the summary shares with the source. */
export interface Fragment {
  /** Where it starts on each side. */
  summary: number;
  source: number;
  length: number;
}

/** From left to right, the longest run of the source that goes on as the summary does. The first wins a tie. */
export function fragmentsOf(summary: readonly string[], source: readonly string[]): Fragment[] {
  const fragments: Fragment[] = [];
  for (let at = 0; at < summary.length; ) {
    let best = { summary: at, source: 0, length: 0 };
    for (let from = source.indexOf(summary[at]); from >= 0; from = source.indexOf(summary[at], from + 1)) {
      let length = 1;
      while (at + length < summary.length && summary[at + length] === source[from + length]) length++;
      if (length > best.length) best = { summary: at, source: from, length };
    }
    if (best.length > 0) fragments.push(best);
    at += best.length || 1;
  }
  return fragments;
}

/** The share of the summary's words that lie in a fragment, and the mean length of the fragment that a word lies in. */
export function coverageAndDensity(
  fragments: readonly Fragment[],
  words: number,
): { coverage: number; density: number } {
  const total = (power: number): number => fragments.reduce((sum, { length }) => sum + length ** power, 0);
  return { coverage: total(1) / (words || 1), density: total(2) / (words || 1) };
}
