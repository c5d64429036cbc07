/** Splits items into the fewest runs of at most `most`, as even in length as can be. */
export function chunks<T>(items: readonly T[], most: number): T[][] {
  const count = Math.ceil(items.length / Math.max(1, Math.floor(most)));
  const edge = (i: number): number => Math.ceil((i * items.length) / count);
  return Array.from({ length: count }, (_, i) => items.slice(edge(i), edge(i + 1)));
}

/** Splits items into runs, each as long as `fits` allows. A run of one is always allowed. */
export function runsThatFit<T>(items: readonly T[], fits: (run: readonly T[]) => boolean): T[][] {
  const runs: T[][] = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last && fits([...last, item])) last.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** The rows that padding would add to sequences of these lengths. */
export function paddingOf(lengths: readonly number[]): number {
  const longest = Math.max(...lengths);
  return lengths.reduce((total, length) => total + longest - length, 0);
}

/**
 * A call reads all of a network's weights from memory, which takes about as long as computing this many rows.
 * A batch is worth its padding up to that point.
 */
export const ROWS_PER_CALL = 32;

/** Beyond this many rows, products get no faster and the values between them fall out of the cache. */
export const MOST_ROWS = 512;

/** Sequences laid end to end pay for attention to one another's rows, which grows with the square. */
export const MOST_ROWS_END_TO_END = 320;
