// Linear systems whose matrix is a covariance. A subset search solves up to a million, so they are solved in place.

/** A square matrix as its rows. Only the lower triangle is used. */
export type Square = number[][];

/** A column is redundant once the earlier ones explain all but this share of its variance. */
const REDUNDANT = 1e-9;

/** The lower triangle of the rows and columns that a subset names. */
export function gather(from: Square, subset: readonly number[]): Square {
  return subset.map((i, place) => {
    const row: number[] = [];
    for (let k = 0; k <= place; k++) row.push(from[i][subset[k]]);
    return row;
  });
}

/**
 * Replaces a covariance matrix by L, where L Lᵀ is the matrix. The diagonal is stored inverted, and as 0 for a
 * redundant column, which thereby gets a weight of 0 in every solution.
 */
export function factor(matrix: Square): Square {
  for (let i = 0; i < matrix.length; i++) {
    const row = solveLower(matrix, matrix[i], i);
    let unexplained = row[i];
    for (let k = 0; k < i; k++) unexplained -= row[k] * row[k];
    row[i] = unexplained > REDUNDANT * row[i] ? 1 / Math.sqrt(unexplained) : 0;
  }
  return matrix;
}

/** Replaces b by the x for which L x = b. */
export function solveLower<Vector extends number[] | Float64Array>(
  lower: Square,
  vector: Vector,
  size = lower.length,
): Vector {
  for (let i = 0; i < size; i++) {
    const row = lower[i];
    let rest = vector[i];
    for (let k = 0; k < i; k++) rest -= row[k] * vector[k];
    vector[i] = rest * row[i];
  }
  return vector;
}

/** Replaces b by the x for which Lᵀ x = b. */
export function solveUpper(lower: Square, vector: number[]): number[] {
  for (let i = lower.length - 1; i >= 0; i--) {
    const row = lower[i];
    vector[i] *= row[i];
    for (let k = 0; k < i; k++) vector[k] -= row[k] * vector[i];
  }
  return vector;
}

/** Replaces b by the x for which L Lᵀ x = b. */
export const solve = (lower: Square, vector: number[]): number[] => solveUpper(lower, solveLower(lower, vector));
