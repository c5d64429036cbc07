// The TAC 2010 slides of Conroy, Rankel, Schlesinger and O'Leary name these features but give no formulas. These
// are our reading of them.
import { createRequire } from "node:module";
import { option, SumscopeError } from "../errors.ts";
import { groupBy, sum } from "../stats/describe.ts";

export const LINGUISTIC_FEATURES = ["Lo1", "Lo2", "Lr1", "Lr2", "Lsl", "Lte", "Lse"] as const;

/** The time grows with the cube of their number. */
const MOST_SENTENCES = 1000;

type LinguisticFeatures = Record<(typeof LINGUISTIC_FEATURES)[number], number>;

/** `sentences` holds the terms of each sentence that has any. */
export function linguisticFeatures(sentences: readonly (readonly number[])[]): LinguisticFeatures {
  if (sentences.length > MOST_SENTENCES) {
    throw new SumscopeError(
      `The summary has ${sentences.length} sentences, and the linguistic features take ${MOST_SENTENCES}. ` +
        `Cut it with ${option("maxWords")}.`,
    );
  }
  const distinct = sentences.map((terms) => new Set(terms));
  const overlap = distinct.map((a) => {
    const terms = [...a];
    return distinct.map((b) => terms.filter((term) => b.has(term)).length);
  });
  const cosine = overlap.map((row, j) => row.map((shared, k) => shared / Math.sqrt(overlap[j][j] * overlap[k][k])));
  const ofNeighbours = (matrix: number[][]): number => sum(matrix.slice(1).map((row, j) => row[j]));
  const spectrum = eigenvalues(cosine);
  const distanceToRank = (rank: number): number => sum(spectrum.slice(rank).map((value) => value ** 2));
  return {
    Lo1: Math.log2(1 + ofNeighbours(overlap)),
    Lo2: ofNeighbours(cosine),
    Lr1: distanceToRank(1),
    Lr2: distanceToRank(2),
    Lsl: Math.log2(1 / Math.max(1, sentences.length)),
    Lte: entropy([...groupBy(sentences.flat(), (term) => term).values()].map(({ length }) => length)),
    Lse: entropy(sentences.map(({ length }) => length)),
  };
}

let matrices: typeof import("ml-matrix") | undefined;

/** Of a symmetric matrix, largest first. */
function eigenvalues(matrix: number[][]): number[] {
  if (matrix.length === 0) return [];
  // Loaded on first use, so that plain ROUGE starts without it.
  matrices ??= createRequire(import.meta.url)("ml-matrix") as typeof import("ml-matrix");
  const { realEigenvalues } = new matrices.EigenvalueDecomposition(matrix, { assumeSymmetric: true });
  return realEigenvalues.sort((a, b) => b - a);
}

function entropy(counts: number[]): number {
  const total = sum(counts);
  return sum(counts.map((count) => (count / total) * Math.log2(total / count)));
}
