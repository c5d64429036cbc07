// From an encoder's states to vectors whose products are cosines.
import { dot } from "../stats/describe.ts";

/** Zeros, if there are none. */
export function meanOf(vectors: readonly Float32Array[], width: number): Float32Array {
  const mean = new Float32Array(width);
  for (const vector of vectors) for (let d = 0; d < width; d++) mean[d] += vector[d] / vectors.length;
  return mean;
}

/** In place, and of unit length. */
export function centred(vector: Float32Array, centre: Float32Array): Float32Array {
  for (let d = 0; d < vector.length; d++) vector[d] -= centre[d];
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let d = 0; d < vector.length; d++) vector[d] /= length;
  return vector;
}
