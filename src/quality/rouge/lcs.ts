// Longest common subsequences, 31 reference tokens at a time (the bit-vector method of Crochemore et al., 2001).
//
// A column of the usual table is kept as one integer per block of the reference. Its bit i is 0 where the LCS grows
// at the block's token i, and 1 where it stays level. A block hands the next one a carry for each summary token.
import { scratchArray } from "./scratch.ts";
import type { Tokens } from "./tokens.ts";

const BLOCK = 31;
const LEVEL = 0x7fffffff;

/** For each term, the positions that it holds in the current block. All zeros between calls. */
const positionsByTerm = scratchArray();
const columnsByToken = scratchArray();
const cursorsBySentence = scratchArray();
/** The carry into block b at summary token j is bit b % 32 of entry (b >> 5) * tokens + j. */
const carryBits = scratchArray();

/**
 * The hits of summary-level ROUGE-L: reference tokens that lie on the LCS with any sentence of the summary. Each hit
 * spends one from its term's budget. Only the carries are stored on the way up a reference's sentence, and each block's
 * columns are worked out again on the way back: 20,000 words against 20,000 then need under 2 MB.
 */
export function unionLcsHits(summary: Tokens, reference: Tokens, budgets: Int32Array, termCount: number): number {
  const { terms, sentenceEnds } = summary;
  const positions = positionsByTerm(termCount);
  const columns = columnsByToken(terms.length);
  const cursors = cursorsBySentence(sentenceEnds.length);
  let hits = 0;
  for (let r = 0, start = 0; r < reference.sentenceEnds.length; start = reference.sentenceEnds[r++]) {
    const end = reference.sentenceEnds[r];
    const lastBlock = ((end - start - 1) / BLOCK) | 0;
    const size = (((lastBlock + 1) >> 5) + 1) * terms.length;
    const carries = carryBits(size).fill(0, 0, size);

    for (let block = 0, from = start; block < lastBlock; block++, from += BLOCK) {
      toggleBlock(positions, reference.terms, from, from + BLOCK);
      findColumns(summary, positions, block, carries, columns);
      toggleBlock(positions, reference.terms, from, from + BLOCK);
    }

    cursors.set(sentenceEnds);
    for (let block = lastBlock, to = end; block >= 0; to = start + BLOCK * block--) {
      const from = start + block * BLOCK;
      toggleBlock(positions, reference.terms, from, to);
      findColumns(summary, positions, block, carries, columns);
      for (let left = traceBack(summary, positions, columns, cursors); left !== 0; left &= left - 1) {
        const term = reference.terms[from + 31 - Math.clz32(left & -left)];
        if (budgets[term] === 0) continue;
        budgets[term]--;
        hits++;
      }
      toggleBlock(positions, reference.terms, from, to);
    }
  }
  return hits;
}

/** Runs one block past every summary sentence, and records what it carries into the next block. */
function findColumns(
  summary: Tokens,
  positions: Int32Array,
  block: number,
  carries: Int32Array,
  columns: Int32Array,
): void {
  const { terms, sentenceEnds } = summary;
  const row = (block >> 5) * terms.length;
  const nextRow = ((block + 1) >> 5) * terms.length;
  for (let s = 0, j = 0; s < sentenceEnds.length; s++) {
    for (let column = LEVEL, end = sentenceEnds[s]; j < end; j++) {
      const matches = positions[terms[j]];
      const sum = (column + (column & matches) + ((carries[row + j] >>> block) & 1)) | 0;
      carries[nextRow + j] |= (sum >>> BLOCK) << (block + 1);
      column = (sum | (column & ~matches)) & LEVEL;
      columns[j] = column;
    }
  }
}

/** Marks a block's tokens that lie on any sentence's LCS, a bit each. A cursor is where a sentence's trace stands. */
function traceBack(summary: Tokens, positions: Int32Array, columns: Int32Array, cursors: Int32Array): number {
  const { terms, sentenceEnds } = summary;
  let marked = 0;
  for (let s = 0, first = 0; s < sentenceEnds.length; first = sentenceEnds[s++]) {
    let j = cursors[s];
    // Equal tokens always match and a tie drops the reference token, so the trace slides to a match or a step.
    for (let open = LEVEL; j > first; j--) {
      const matches = positions[terms[j - 1]];
      const stops = (matches | ~columns[j - 1]) & open;
      if (stops === 0) break;
      const stop = 1 << (31 - Math.clz32(stops));
      marked |= stop & matches;
      open = (stop - 1) | (stop & ~matches);
    }
    cursors[s] = j;
  }
  return marked;
}

/** Sets the bits of a block's tokens, or clears them when called again. */
function toggleBlock(positions: Int32Array, reference: readonly number[], from: number, to: number): void {
  for (let i = from; i < to; i++) positions[reference[i]] ^= 1 << (i - from);
}
