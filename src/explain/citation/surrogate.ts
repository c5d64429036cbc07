// ContextCite (Cohen-Wang and others, 2024), with the settings and the very masks of its package.
import { numpyRandom } from "../../stats/numpy-random.ts";
import { lasso } from "../../stats/regression/lasso.ts";
import type { Designer } from "./design.ts";

const PENALTY = 0.01;
/** A 32-bit log-probability of 0 means no more than this, and would have infinite odds. */
const SUREST = -1e-7;

/** A sparse linear model of the log-odds, fitted to random halves of the source. A sentence's score is its weight. */
export const surrogate: Designer = (sentences, { ablations, seed }) => {
  const masks = Array.from({ length: ablations }, (_, i) => {
    const random = numpyRandom(seed * ablations + i);
    return sentences.map(() => (random() < 0.5 ? 0 : 1));
  });
  const columns = sentences.map((sentence) => masks.map((mask) => mask[sentence]));
  return {
    subsets: masks.map((mask) => sentences.filter((sentence) => mask[sentence])),
    // The same as dividing the target by the number of tokens, and multiplying the weights by it.
    scores: (logProbs, tokens) => lasso(columns, logProbs.map(logOdds), PENALTY * tokens),
  };
};

function logOdds(logProb: number): number {
  return logProb - Math.log(-Math.expm1(Math.min(logProb, SUREST)));
}
