/** Neighbours, as many together as fit, like the words of a line. There is always one run, and none is needlessly empty. */
export function runsOf<Item>(items: readonly Item[], fit: (run: Item[]) => boolean): Item[][] {
  const runs: Item[][] = [[]];
  for (const item of items) {
    const run = runs[runs.length - 1];
    if (run.length === 0 || fit([...run, item])) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
