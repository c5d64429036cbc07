import { sentencesOf, type Tokens } from "./tokens.ts";

/** What a run of consecutive matches is worth. */
export type Weigh = (length: number) => number;

/** The hits of ROUGE-W, counted as ROUGE-1.5.5 does. Each matched token spends one from its term's budget. */
export function weightedLcsHits(summary: Tokens, reference: Tokens, budgets: Int32Array, weigh: Weigh): number {
  const summarySentences = sentencesOf(summary);
  let hits = 0;
  for (const sentence of sentencesOf(reference)) {
    const marked = new Uint8Array(sentence.length + 1);
    for (const other of summarySentences) markAlignment(sentence, other, weigh, marked);
    let run = 0;
    for (const [i, term] of sentence.entries()) {
      // A token with no budget left does not close its run, which then joins the next one or is lost.
      if (!marked[i] || budgets[term] === 0) continue;
      budgets[term]--;
      run++;
      if (!marked[i + 1]) {
        hits += weigh(run);
        run = 0;
      }
    }
  }
  return hits;
}

function markAlignment(reference: number[], summary: number[], weigh: Weigh, marked: Uint8Array): void {
  const width = summary.length;
  const rowBytes = (width >> 3) + 1;
  // One bit a cell, set where the best path drops the summary's token.
  const dropsSummary = new Uint8Array(reference.length * rowBytes);
  const values = new Float64Array(width);
  const runs = new Int32Array(width);
  for (let i = 0; i < reference.length; i++) {
    let left = 0;
    let diagonal = 0;
    let diagonalRun = 0;
    for (let j = 0; j < width; j++) {
      const above = values[j];
      const run = reference[i] === summary[j] ? diagonalRun + 1 : 0;
      // Adding before subtracting keeps the script's rounding, on which its ties depend.
      if (run > 0) left = diagonal + weigh(run) - weigh(run - 1);
      else if (above >= left) left = above;
      else dropsSummary[i * rowBytes + (j >> 3)] |= 1 << (j & 7);
      diagonal = above;
      diagonalRun = runs[j];
      values[j] = left;
      runs[j] = run;
    }
  }
  for (let i = reference.length - 1, j = width - 1; i >= 0 && j >= 0; ) {
    if (reference[i] === summary[j]) {
      marked[i--] = 1;
      j--;
    } else if (dropsSummary[i * rowBytes + (j >> 3)] & (1 << (j & 7))) j--;
    else i--;
  }
}
