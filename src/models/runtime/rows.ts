// Tokens as the decoder's rows. A mask shows a row only those that it continues, so many sequences can share one cache
// and one source, and beams can branch and die without anything being copied.
import { type NDArray, rowOf, rowsOf, zeros } from "../../tensor/array.ts";
import type { Span } from "../../text/span.ts";
import { HIDDEN } from "../families/layers.ts";
import type { Ids, ModelInput } from "../frame.ts";

/** Rows are numbered from the first in the cache, and a row attends to itself too. */
export interface Row {
  token: number;
  position: number;
  /** The rows that it attends to. */
  sees: readonly Span[];
  /** Rows that it does not attend to after all. */
  hidden?: readonly number[];
}

/** One sequence. */
export function rowsInTurn(ids: Ids): Row[] {
  return ids.map((token, position) => ({ token, position, sees: [{ start: 0, end: position }] }));
}

/** A beginning of some sequences, with the longer ones by their next token. */
type Branch = Map<number, Branch>;

/** Sequences laid end to end, after `before` rows that all of them see. Those that begin alike share those rows. */
export class RowTree {
  private readonly root: Branch = new Map();
  private numbers = new Map<Branch, number>();

  constructor(private readonly before = 0) {}

  /** The rows that the sequences add, and the number of each of their tokens' rows. */
  add(sequences: readonly Ids[]): { rows: Row[]; places: number[][] } {
    const rows: Row[] = [];
    const places = sequences.map((tokens) => {
      const own: number[] = [];
      for (const [i, branch] of this.pathOf(tokens).entries()) {
        if (!this.numbers.has(branch)) {
          this.numbers.set(branch, this.before + this.numbers.size);
          const sees = [{ start: 0, end: this.before }, ...own.map((row) => ({ start: row, end: row + 1 }))];
          rows.push({ token: tokens[i], position: this.before + i, sees });
        }
        own.push(this.numbers.get(branch) as number);
      }
      return own;
    });
    return { rows, places };
  }

  /** Closes up over all rows but those that lead to the sequences' last tokens. Returns their former numbers. */
  prune(sequences: readonly Ids[]): number[] {
    const paths = sequences.map((tokens) => this.pathOf(tokens));
    const leading = new Set(paths.flat());
    for (const path of paths) leading.delete(path[path.length - 1]);
    const kept = [...this.numbers].filter(([branch]) => leading.has(branch));
    this.numbers = new Map(kept.map(([branch], i) => [branch, this.before + i]));
    return [...Array(this.before).keys(), ...kept.map(([, row]) => row)];
  }

  private pathOf(tokens: Ids): Branch[] {
    let branch = this.root;
    return tokens.map((token) => {
      if (!branch.has(token)) branch.set(token, new Map());
      branch = branch.get(token) as Branch;
      return branch;
    });
  }
}

/** Describes lists of rows that come after rows at the `past` positions. Padding goes last, and sees only itself. */
export function rowFeeds(
  batch: readonly (readonly Row[])[],
  past: readonly number[] = [],
): Record<"ids" | "mask" | "positions" | "keyPositions", NDArray> {
  const [ids, positions] = (["token", "position"] as const).map((key) =>
    batch.map((rows) => rows.map((row) => row[key])),
  );
  const time = Math.max(...batch.map(({ length }) => length));
  const mask = zeros([batch.length, 1, time, past.length + time]);
  mask.data.fill(HIDDEN);
  for (const [i, own] of rowsOf(mask).entries()) {
    const { sees = [], hidden = [] } = batch[Math.floor(i / time)][i % time] ?? {};
    own[past.length + (i % time)] = 0;
    for (const { start, end } of sees) own.fill(0, start, end);
    for (const row of hidden) own[row] = HIDDEN;
  }
  const keyPositions = positions.map((own) => [...past, ...own]);
  return { ids: padded(ids), mask, positions: padded(positions), keyPositions: padded(keyPositions) };
}

export function causalFeeds(time: number): Record<"positions" | "mask", NDArray> {
  const { positions, mask } = rowFeeds([rowsInTurn(Array(time).fill(0))]);
  return { positions, mask };
}

/** A batch's padded ids, and the mask [batch, 1, 1, source] over the padding and the hidden tokens. */
export function sourceFeeds(inputs: readonly ModelInput[], pad: number): Record<"ids" | "sourceMask", NDArray> {
  const sequences = inputs.map(({ ids }) => ids);
  const ids = padded(sequences, pad);
  const sourceMask = zeros([inputs.length, 1, 1, ids.shape[1]]);
  inputs.forEach(({ ids, hidden = [] }, i) => {
    const row = rowOf(sourceMask, i).fill(HIDDEN, ids.length);
    for (const position of hidden) row[position] = HIDDEN;
  });
  return { ids, sourceMask };
}

export function padded(sequences: readonly Ids[], filler = 0): NDArray {
  const longest = Math.max(...sequences.map(({ length }) => length));
  const data = new Int32Array(sequences.length * longest).fill(filler);
  for (const [i, ids] of sequences.entries()) data.set(ids, i * longest);
  return { data, shape: [sequences.length, longest] };
}
