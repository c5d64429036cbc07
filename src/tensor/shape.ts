/** An axis's size: fixed, named and taken from the inputs at run time, or worked out from other sizes. */
export type Dim = number | string | { readonly op: keyof typeof SIGNS; readonly of: readonly Dim[] };

const SIGNS = { Add: "+", Mul: "*", Div: "/", Min: " min " };

export type Shape = readonly Dim[];

export function dimName(dim: Dim): string {
  return typeof dim === "object" ? `(${dim.of.map(dimName).join(SIGNS[dim.op])})` : String(dim);
}

export function shapeName(shape: Shape): string {
  return `[${shape.map(dimName).join(", ")}]`;
}

export function sameDim(a: Dim, b: Dim): boolean {
  return dimName(a) === dimName(b);
}

export function sameShape(a: Shape, b: Shape): boolean {
  return shapeName(a) === shapeName(b);
}

export function sumOf(dims: Shape): Dim {
  return combine("Add", dims, 0, (a, b) => a + b);
}

export function productOf(dims: Shape): Dim {
  return combine("Mul", dims, 1, (a, b) => a * b);
}

export function leastOf(dims: Shape): Dim {
  return combine("Min", dims, Infinity, (a, b) => Math.min(a, b));
}

/** Rounded up. */
export function quotientOf(a: Dim, b: Dim): Dim {
  return typeof a === "number" && typeof b === "number" ? Math.ceil(a / b) : { op: "Div", of: [sumOf([a, b, -1]), b] };
}

/** Sorted and flattened, so that equal sizes get equal names. */
function combine(
  op: "Add" | "Mul" | "Min",
  dims: Shape,
  neutral: number,
  apply: (a: number, b: number) => number,
): Dim {
  const terms = dims.flatMap((dim) => (typeof dim === "object" && dim.op === op ? dim.of : [dim]));
  const fixed = terms.filter((dim) => typeof dim === "number").reduce(apply, neutral);
  const open = terms.filter((dim) => typeof dim !== "number").sort((a, b) => dimName(a).localeCompare(dimName(b)));
  const all: Dim[] = fixed === neutral ? open : [...open, fixed];
  return all.length > 1 ? { op, of: all } : (all[0] ?? neutral);
}

/** NumPy's broadcasting, except that only a fixed 1 stretches. Gradients rely on knowing which axes did. */
export function broadcastShapes(a: Shape, b: Shape): Shape {
  const rank = Math.max(a.length, b.length);
  return Array.from({ length: rank }, (_, i) => {
    const [left, right] = [a.at(i - rank) ?? 1, b.at(i - rank) ?? 1];
    if (left === 1) return right;
    if (right === 1 || sameDim(left, right)) return left;
    throw new ShapeError(`${shapeName(a)} and ${shapeName(b)} do not broadcast`);
  });
}

/** The dimension at an axis, which counts from the end: -1 is the last. */
export function dimAt(shape: Shape, axis: number): Dim {
  const dim = axis < 0 ? shape.at(axis) : undefined;
  if (dim === undefined) throw new ShapeError(`${shapeName(shape)} has no axis ${axis}; axes count from the end`);
  return dim;
}

export class ShapeError extends Error {
  override name = "ShapeError";
}
