export function sum(values: readonly number[]): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function sumOver<Item>(items: readonly Item[], value: (item: Item) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** The values that are not NaN, which marks a missing one throughout this folder. */
export function present(values: number[]): number[] {
  return Number.isNaN(sum(values)) ? values.filter((value) => !Number.isNaN(value)) : values;
}

/** The population's standard deviation. It is exactly 0 if the values differ only by rounding error. */
export function standardDeviation(values: readonly number[], centre = mean(values)): number {
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] - centre) * (values[i] - centre);
  const deviation = Math.sqrt(squares / values.length);
  return deviation > 1e-13 * Math.abs(centre) ? deviation : 0;
}

export function dot<Vector extends ArrayLike<number>>(a: Vector, b: Vector): number {
  const { length } = a;
  // Four running sums let the processor add in parallel.
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let i = 0;
  for (; i + 3 < length; i += 4) {
    first += a[i] * b[i];
    second += a[i + 1] * b[i + 1];
    third += a[i + 2] * b[i + 2];
    fourth += a[i + 3] * b[i + 3];
  }
  for (; i < length; i++) first += a[i] * b[i];
  return first + second + third + fourth;
}

/** Groups items by a key, in order of first appearance. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The indices of the highest values, highest first. A closure in the loop would cost an allocation for each value. */
export function topIndices(values: ArrayLike<number>, count: number): number[] {
  const top: number[] = [];
  let toBeat = Number.NaN;
  for (let index = 0; index < values.length; index++) {
    if (values[index] <= toBeat) continue;
    let place = top.length;
    while (place > 0 && !(values[top[place - 1]] >= values[index])) place--;
    top.splice(place, 0, index);
    if (top.length > count) top.pop();
    if (top.length === count) toBeat = values[top[count - 1]];
  }
  return top;
}
