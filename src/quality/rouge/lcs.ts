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
const marksByBlock = scratchArray();
const carryBits = scratchArray();

/**
 * The hits of summary-level ROUGE-L: reference tokens that lie on the LCS with any sentence of the summary. Each hit
 * spends one from its term's budget.
 */
export function unionLcsHits(summary: Tokens, reference: Tokens, budgets: Int32Array, termCount: number): number {
  const positions = positionsByTerm(termCount);
  let hits = 0;
  let start = 0;
  for (const end of reference.sentenceEnds) {
    const marks = markSentence(summary, reference.terms, start, end, positions, budgets);
    for (let block = 0, from = start; from < end; block++, from += BLOCK) {
      for (let left = marks[block]; left !== 0; left &= left - 1) {
        const term = reference.terms[from + 31 - Math.clz32(left & -left)];
        if (budgets[term] === 0) continue;
        budgets[term]--;
        hits++;
      }
    }
    start = end;
  }
  return hits;
}

/**
 * Marks the tokens of one reference sentence, a bit each. Only the carries are stored on the way up, and each block's
 * columns are worked out again on the way back: 20,000 words against 20,000 then need under 2 MB.
 */
function markSentence(
  summary: Tokens,
  reference: readonly number[],
  start: number,
  end: number,
  positions: Int32Array,
  budgets: Int32Array,
): Int32Array {
  const { terms, sentenceEnds } = summary;
  const lastBlock = ((end - start - 1) / BLOCK) | 0;
  const marks = marksByBlock(lastBlock + 1);
  const columns = columnsByToken(terms.length);
  const cursors = cursorsBySentence(sentenceEnds.length);
  // The carry into block b at summary token j is bit b % 32 of carries[(b >> 5) * terms.length + j].
  const carries = carryBits(((lastBlock >> 5) + 1) * terms.length);
  if (lastBlock > 0) carries.fill(0, 0, ((lastBlock >> 5) + 1) * terms.length);

  for (let block = 0, from = start; block < lastBlock; block++, from += BLOCK) {
    toggleBlock(positions, reference, from, from + BLOCK);
    carryOn(summary, positions, carries, block);
    toggleBlock(positions, reference, from, from + BLOCK);
  }

  for (let block = lastBlock; block >= 0; block--) {
    const from = start + block * BLOCK;
    const to = Math.min(from + BLOCK, end);
    const row = (block >> 5) * terms.length;
    const takesCarry = block > 0 ? 1 : 0;
    let wanted = 0;
    for (let i = from; i < to; i++) wanted |= (-budgets[reference[i]] >>> 31) << (i - from);
    let marked = 0;
    toggleBlock(positions, reference, from, to);
    // No trace goes on from the first block, so it is done once every token that could be a hit is marked.
    for (let s = 0, first = 0; s < sentenceEnds.length && (block > 0 || wanted & ~marked); first = sentenceEnds[s++]) {
      let j = block === lastBlock ? sentenceEnds[s] : cursors[s];
      for (let k = first, column = LEVEL; k < j; k++) {
        const matches = positions[terms[k]];
        const sum = (column + (column & matches) + ((carries[row + k] >>> block) & takesCarry)) | 0;
        column = (sum | (column & ~matches)) & LEVEL;
        columns[k] = column;
      }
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
    toggleBlock(positions, reference, from, to);
    marks[block] = marked;
  }
  return marks;
}

/** Runs one block past every summary sentence, to record what it carries into the next block. */
function carryOn({ terms, sentenceEnds }: Tokens, positions: Int32Array, carries: Int32Array, block: number): void {
  const row = (block >> 5) * terms.length;
  const nextRow = ((block + 1) >> 5) * terms.length;
  let j = 0;
  for (const end of sentenceEnds) {
    for (let column = LEVEL; j < end; j++) {
      const matches = positions[terms[j]];
      const sum = (column + (column & matches) + ((carries[row + j] >>> block) & 1)) | 0;
      carries[nextRow + j] |= (sum >>> BLOCK) << (block + 1);
      column = (sum | (column & ~matches)) & LEVEL;
    }
  }
}

/** Sets the bits of a block's tokens, or clears them when called again. */
function toggleBlock(positions: Int32Array, reference: readonly number[], from: number, to: number): void {
  for (let i = from; i < to; i++) positions[reference[i]] ^= 1 << (i - from);
}
