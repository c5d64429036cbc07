import type { MatrixRow } from "./alignment.ts";

/** All the columns that a row links to, in order. */
export function picksOf({ pick, otherPicks = [] }: Pick<MatrixRow, "pick" | "otherPicks">): number[] {
  return pick === null ? [] : [pick, ...otherPicks].sort((a, b) => a - b);
}
