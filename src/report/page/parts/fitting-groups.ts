/** Neighbours, as many together as fit, like the words of a line. No items make one empty group. */
export function fittingGroups<Item>(items: readonly Item[], fit: (group: Item[]) => boolean): Item[][] {
  const groups: Item[][] = [[]];
  for (const item of items) {
    const group = groups[groups.length - 1];
    if (group.length === 0 || fit([...group, item])) group.push(item);
    else groups.push([item]);
  }
  return groups;
}
